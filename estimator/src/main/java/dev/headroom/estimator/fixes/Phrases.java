package dev.headroom.estimator.fixes;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.headroom.core.DeviceClaim;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import dev.headroom.core.Taint;
import java.util.List;
import java.util.stream.Collectors;

/** Parts of manifests, in words and in YAML. */
final class Phrases {
  static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

  private static final int LISTED = 3;

  private Phrases() {}

  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** Returns the first few names, and how many more there are. */
  static String some(List<String> names) {
    return String.join(", ", names.subList(0, Math.min(LISTED, names.size())))
        + (names.size() > LISTED ? " and " + (names.size() - LISTED) + " more" : "");
  }

  static String pods(List<Pod> pods) {
    return some(pods.stream().map(Pod::id).toList());
  }

  /** Returns a YAML string, so that neither {@code true} nor {@code 2} turns into another type. */
  static String quoted(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  /** Returns what a node has for a label. */
  static String label(Node node, String key) {
    String value = node.labels().get(key);
    return value == null ? "no label " + key : key + "=" + value;
  }

  /** Returns a condition as kubectl's {@code -l} takes it. */
  static String of(Requirement each) {
    boolean one = each.values().size() == 1;
    String values = one ? each.values().get(0) : "(" + some(each.values()) + ")";
    return switch (each.operator()) {
      case IN -> each.key() + (one ? "=" : " in ") + values;
      case NOT_IN -> each.key() + (one ? "!=" : " notin ") + values;
      case EXISTS -> each.key();
      case DOES_NOT_EXIST -> "!" + each.key();
      case GT -> each.key() + ">" + values;
      case LT -> each.key() + "<" + values;
    };
  }

  static String of(LabelSelector selector) {
    return selector.requirements().isEmpty()
        ? selector.equals(LabelSelector.NOTHING) ? "no selector" : "any labels"
        : selector.requirements().stream().map(Phrases::of).collect(Collectors.joining(","));
  }

  /** Returns a taint as {@code kubectl taint} takes it. */
  static String of(Taint taint) {
    return taint.key() + (taint.value().isEmpty() ? "" : "=" + taint.value()) + ":" + effect(taint);
  }

  static String effect(Taint taint) {
    return taint.effect() == Taint.Effect.NO_EXECUTE ? "NoExecute" : "NoSchedule";
  }

  static String of(List<Fix.Step> steps) {
    return steps.stream().map(Fix.Step::description).collect(Collectors.joining(", and "));
  }

  static String of(DeviceClaim.Alternative each) {
    return (each.count() == DeviceClaim.Alternative.ALL
            ? "all devices"
            : count(each.count(), "device"))
        + (" of class " + each.deviceClass())
        + (each.selectors().isEmpty() ? "" : " where " + String.join(" && ", each.selectors()));
  }
}
