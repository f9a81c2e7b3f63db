package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.List;

/**
 * A PodDisruptionBudget that has no status, so that its allowance is worked out from the pods.
 *
 * @param amount a number of pods, or a percentage of them
 * @param ofUnavailable whether the amount bounds the pods that are down, not those that are up
 */
record BudgetRule(
    String namespace,
    String name,
    LabelSelector selector,
    int amount,
    boolean percent,
    boolean ofUnavailable)
    implements ClusterObject {
  static final Kind KIND =
      Kind.of(
          "policy/v1",
          "PodDisruptionBudget",
          "poddisruptionbudgets",
          "metadata{generation} status{disruptionsAllowed observedGeneration expectedPods}"
              + " spec!{minAvailable maxUnavailable -unhealthyPodEvictionPolicy"
              + (" selector" + SelectorDecoder.LABELS + "}"),
          BudgetRule::decode);

  private static void decode(Value budget, Decoded into) {
    Value spec = budget.get("spec");
    LabelSelector selector = SelectorDecoder.labels(spec.get("selector"));
    if (hasStatus(budget)) {
      int allowed = Math.max(0, budget.get("status").get("disruptionsAllowed").integer(0));
      into.add(new DisruptionBudget(budget.namespace(), budget.name(), selector, allowed));
      return;
    }
    boolean ofUnavailable = spec.has("maxUnavailable");
    if (ofUnavailable && spec.has("minAvailable")) {
      throw spec.error("cannot have both minAvailable and maxUnavailable");
    }
    Value written = spec.get(ofUnavailable ? "maxUnavailable" : "minAvailable");
    String text = written.text();
    boolean percent = text.matches("(100|\\d\\d?)%");
    int amount =
        percent
            ? Integer.parseInt(text.substring(0, text.length() - 1))
            : written.integer(0, 0, Integer.MAX_VALUE);
    into.add(
        new BudgetRule(
            budget.namespace(), budget.name(), selector, amount, percent, ofUnavailable));
  }

  /**
   * The API server and {@code kubectl create} write a status of zeros before any controller has.
   */
  private static boolean hasStatus(Value budget) {
    Value status = budget.get("status");
    return status.has("disruptionsAllowed")
        && (status.has("observedGeneration")
            || status.get("disruptionsAllowed").integer(0) > 0
            || !status.has("expectedPods")
            || status.get("expectedPods").integer(0) > 0);
  }

  /**
   * Counts bound pods and added replicas as healthy, and all that have not ended as expected.
   * Percentages round up.
   */
  DisruptionBudget among(PodsByLabel pods, List<Workload> added) {
    long expected = 0;
    long healthy = 0;
    for (Pod pod : pods.candidates(namespace, selector)) {
      PodStatus status = pod.status();
      if (!status.isFinished() && !status.terminating() && selector.matches(pod.labels())) {
        expected++;
        healthy += pod.nodeName().isEmpty() ? 0 : 1;
      }
    }
    for (Workload workload : added) {
      Pod pod = workload.template();
      if (pod.namespace().equals(namespace) && selector.matches(pod.labels())) {
        expected += workload.replicas();
        healthy += workload.replicas();
      }
    }
    long count = percent ? (expected * amount + 99) / 100 : amount;
    long desired = ofUnavailable ? Math.max(0, expected - count) : count;
    long allowed = Math.min(Integer.MAX_VALUE, Math.max(0, healthy - desired));
    return new DisruptionBudget(namespace, name, selector, (int) allowed);
  }
}
