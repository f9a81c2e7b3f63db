package dev.headroom.kubernetes.internal.decode.policy;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.DisruptionRule;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Share;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.SelectorDecoder;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.List;
import java.util.Set;

/**
 * A PodDisruptionBudget that has no status, so that its allowance is worked out from the pods.
 *
 * @param alwaysEvictsUnready see {@link DisruptionBudget}
 */
public record BudgetRule(DisruptionRule rule, LabelSelector selector, boolean alwaysEvictsUnready)
    implements ClusterObject {
  public static final Kind KIND =
      Kind.of(
          "policy/v1",
          "PodDisruptionBudget",
          "poddisruptionbudgets",
          "metadata{generation} status{disruptionsAllowed observedGeneration expectedPods"
              + " currentHealthy desiredHealthy disruptedPods}"
              + " spec!{minAvailable maxUnavailable unhealthyPodEvictionPolicy"
              + (" selector" + SelectorDecoder.LABELS + "}"),
          BudgetRule::decode);

  private static void decode(Value budget, Decoded into) {
    Value spec = budget.get("spec");
    LabelSelector selector = SelectorDecoder.labels(spec.get("selector"));
    boolean always =
        spec.get("unhealthyPodEvictionPolicy")
            .oneOf("", "IfHealthyBudget", "AlwaysAllow")
            .equals("AlwaysAllow");
    DisruptionRule rule = rule(budget);
    if (spec.has("minAvailable") || spec.has("maxUnavailable")) {
      into.add(rule);
    }
    if (hasStatus(budget)) {
      Value status = budget.get("status");
      int allowed = Math.max(0, status.get("disruptionsAllowed").integer(0));
      long generation = budget.get("metadata").get("generation").longInteger(0);
      boolean counted = status.has("currentHealthy") && status.has("desiredHealthy");
      into.add(
          new DisruptionBudget(
              budget.namespace(),
              budget.name(),
              selector,
              allowed,
              counted ? status.get("currentHealthy").integer(0) : allowed,
              counted ? status.get("desiredHealthy").integer(0) : 0,
              always,
              status.get("observedGeneration").longInteger(generation) < generation,
              status.get("disruptedPods").labels().keySet()));
      return;
    }
    into.add(new BudgetRule(rule, selector, always));
  }

  private static DisruptionRule rule(Value budget) {
    Value spec = budget.get("spec");
    boolean ofUnavailable = spec.has("maxUnavailable");
    if (ofUnavailable && spec.has("minAvailable")) {
      throw spec.error("cannot have both minAvailable and maxUnavailable");
    }
    Value written = spec.get(ofUnavailable ? "maxUnavailable" : "minAvailable");
    Share amount = written.share(Share.NONE);
    if (amount.percent() && amount.amount() > 100) {
      throw written.error("must be at most 100%, but is " + amount);
    }
    return new DisruptionRule(budget.namespace(), budget.name(), amount, ofUnavailable);
  }

  @Override
  public String namespace() {
    return rule.namespace();
  }

  @Override
  public String name() {
    return rule.name();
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
   * Counts ready pods and added replicas as healthy, and all that have not ended as expected.
   * Percentages round up.
   */
  public DisruptionBudget among(PodsByLabel pods, List<Workload> added) {
    long expected = 0;
    long healthy = 0;
    for (Pod pod : pods.candidates(namespace(), selector)) {
      PodStatus status = pod.status();
      if (!status.isFinished() && !status.terminating() && selector.matches(pod.labels())) {
        expected++;
        healthy += pod.nodeName().isEmpty() || status.unready() ? 0 : 1;
      }
    }
    for (Workload workload : added) {
      Pod pod = workload.template();
      if (pod.namespace().equals(namespace()) && selector.matches(pod.labels())) {
        expected += workload.replicas();
        healthy += workload.replicas();
      }
    }
    long desired = rule.desiredHealthy(clamped(expected));
    return new DisruptionBudget(
        namespace(),
        name(),
        selector,
        clamped(healthy - desired),
        clamped(healthy),
        clamped(desired),
        alwaysEvictsUnready,
        false,
        Set.of());
  }

  private static int clamped(long count) {
    return (int) Math.min(Integer.MAX_VALUE, Math.max(0, count));
  }
}
