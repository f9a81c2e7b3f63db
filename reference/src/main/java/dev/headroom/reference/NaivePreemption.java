package dev.headroom.reference;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Pod;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.NodeInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The definition of whom a pod preempts: every node in turn, with the filters run afresh for each
 * pod that is put back. It tells what preemption can cure by the refusal's text.
 */
public final class NaivePreemption {
  /** A node, its victims with the most important first, and how many of them a budget protects. */
  public record Choice(String node, List<Pod> victims, int violations) {}

  private static final Pattern INCURABLE =
      Pattern.compile(
          "unschedulable|taint|node name|node affinity|satisfy plugin|missing required label"
              + "|match pod affinity|volume zone|persistentvolumeclaim \"");

  private static final Comparator<Pod> BY_IMPORTANCE =
      Comparator.comparingInt((Pod pod) -> pod.spec().priority())
          .reversed()
          .thenComparing(NaivePreemption::start);

  private static final Comparator<Choice> CHEAPEST =
      Comparator.comparingInt(Choice::violations)
          .thenComparingInt(choice -> choice.victims().get(0).spec().priority())
          .thenComparingLong(
              choice ->
                  choice.victims().stream()
                      .mapToLong(pod -> pod.spec().priority() + (1L << 31))
                      .sum())
          .thenComparingInt(choice -> choice.victims().size())
          .thenComparing(choice -> start(choice.victims().get(0)), Comparator.reverseOrder());

  private final PredicateChecker checker;

  /** Takes the plugins to ask. */
  public NaivePreemption(PredicateChecker checker) {
    this.checker = checker;
  }

  private static Instant start(Pod pod) {
    return Objects.requireNonNullElse(pod.status().startedAt(), Instant.MAX);
  }

  /**
   * Returns the cheapest node for a pod that fits nowhere, the first of equals.
   *
   * @param gone earlier victims, which their budgets have counted
   */
  public Optional<Choice> choose(ClusterSnapshot snapshot, Pod pod, List<Pod> gone) {
    return List.copyOf(snapshot.nodes()).stream()
        .filter(node -> pod.spec().preempts() && isCurable(snapshot, pod, node))
        .flatMap(node -> on(snapshot, pod, node, gone).stream())
        .reduce((best, other) -> CHEAPEST.compare(other, best) < 0 ? other : best);
  }

  private boolean isCurable(ClusterSnapshot snapshot, Pod pod, NodeInfo node) {
    return checker.check(snapshot, pod, node.name()).orElseThrow().reasons().stream()
        .noneMatch(reason -> INCURABLE.matcher(reason).find());
  }

  private Optional<Choice> on(ClusterSnapshot snapshot, Pod pod, NodeInfo node, List<Pod> gone) {
    List<Pod> lower =
        node.pods().stream()
            .filter(other -> other.spec().priority() < pod.spec().priority() && !other.isMirror())
            .sorted(BY_IMPORTANCE)
            .toList();
    List<Pod> violating = new ArrayList<>();
    for (DisruptionBudget budget : snapshot.objects().list(DisruptionBudget.class)) {
      long left =
          budget.disruptionsAllowed() - gone.stream().filter(each -> selects(budget, each)).count();
      lower.stream()
          .filter(each -> selects(budget, each))
          .skip(Math.max(0, left))
          .forEach(violating::add);
    }
    try (Fork unused = snapshot.openFork()) {
      lower.forEach(other -> snapshot.removePod(other.namespace(), other.name()));
      if (checker.check(snapshot, pod, node.name()).isPresent()) {
        return Optional.empty();
      }
      List<Pod> victims = new ArrayList<>(lower);
      for (Pod other :
          lower.stream().sorted(Comparator.comparing(each -> !violating.contains(each))).toList()) {
        snapshot.forceAddPod(other, node.name());
        if (checker.check(snapshot, pod, node.name()).isEmpty()) {
          victims.remove(other);
        } else {
          snapshot.removePod(other.namespace(), other.name());
        }
      }
      int violations = (int) victims.stream().filter(violating::contains).count();
      return Optional.of(new Choice(node.name(), victims, violations));
    }
  }

  private static boolean selects(DisruptionBudget budget, Pod pod) {
    return budget.namespace().equals(pod.namespace())
        && !budget.selector().requirements().isEmpty()
        && !pod.labels().isEmpty()
        && budget.selector().matches(pod.labels())
        && !budget.disruptedPods().contains(pod.name());
  }
}
