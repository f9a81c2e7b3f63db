package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.kubernetes.internal.syntax.Value;

/** Decodes taints and tolerations. */
final class Taints {
  static final String TAINTS = "taints!{key value effect -timeAdded}";
  static final String TOLERATIONS = "tolerations!{key operator value effect -tolerationSeconds}";

  private Taints() {}

  static Taint taint(Value taint) {
    return taint.intern(
        new Taint(
            taint.get("key").required().text(),
            taint.get("value").text(),
            effect(taint.get("effect").required())));
  }

  static Toleration toleration(Value toleration) {
    boolean exists = toleration.get("operator").oneOf("Equal", "Equal", "Exists").equals("Exists");
    String key = toleration.get("key").text();
    Value value = toleration.get("value");
    if (exists && !value.text().isEmpty()) {
      throw value.error("must be empty when the operator is Exists");
    }
    if (!exists && key.isEmpty()) {
      throw toleration.error("needs a key, or the operator Exists to tolerate every key");
    }
    Value effect = toleration.get("effect");
    return toleration.intern(
        new Toleration(
            key, exists ? null : value.text(), effect.text().isEmpty() ? null : effect(effect)));
  }

  private static Taint.Effect effect(Value effect) {
    return switch (effect.oneOf("", "NoSchedule", "PreferNoSchedule", "NoExecute")) {
      case "NoSchedule" -> Taint.Effect.NO_SCHEDULE;
      case "PreferNoSchedule" -> Taint.Effect.PREFER_NO_SCHEDULE;
      default -> Taint.Effect.NO_EXECUTE;
    };
  }
}
