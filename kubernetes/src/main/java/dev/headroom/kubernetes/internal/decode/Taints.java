package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.kubernetes.internal.syntax.Value;

/** Decodes taints and tolerations. */
public final class Taints {
  public static final String TAINTS = "taints!{key value effect -timeAdded}";
  public static final String TOLERATIONS =
      "tolerations!{key operator value effect -tolerationSeconds}";

  private Taints() {}

  public static Taint taint(Value taint) {
    return taint.intern(
        new Taint(
            taint.get("key").required().text(),
            taint.get("value").text(),
            effect(taint.get("effect").required())));
  }

  public static Toleration toleration(Value toleration) {
    Value operator = toleration.get("operator");
    String written = operator.oneOf("Equal", "Equal", "Exists", "Gt", "Lt");
    boolean exists = written.equals("Exists");
    String key = toleration.get("key").text();
    Value value = toleration.get("value");
    if (exists && !value.text().isEmpty()) {
      throw value.error("must be empty when the operator is Exists");
    }
    if (!exists && key.isEmpty()) {
      throw toleration.error("needs a key, or the operator Exists to tolerate every key");
    }
    Toleration.Comparison comparison =
        switch (written) {
          case "Gt" -> Toleration.Comparison.GT;
          case "Lt" -> Toleration.Comparison.LT;
          default -> Toleration.Comparison.EQUAL;
        };
    Value effect = toleration.get("effect");
    return toleration.intern(
        new Toleration(
            key,
            exists ? null : value.text(),
            effect.text().isEmpty() ? null : effect(effect),
            comparison));
  }

  private static Taint.Effect effect(Value effect) {
    return switch (effect.oneOf("", "NoSchedule", "PreferNoSchedule", "NoExecute")) {
      case "NoSchedule" -> Taint.Effect.NO_SCHEDULE;
      case "PreferNoSchedule" -> Taint.Effect.PREFER_NO_SCHEDULE;
      default -> Taint.Effect.NO_EXECUTE;
    };
  }
}
