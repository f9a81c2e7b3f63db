package dev.headroom.cli.internal.report;

import dev.headroom.core.Pod;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.quota.QuotaLimit;
import dev.headroom.estimator.scaleup.SetAsidePod;
import dev.headroom.predicates.Reasons;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Ways to show why no more fits: refusals, each with its number of nodes, a quota or a limit. */
public final class Refusals {

  private Refusals() {}

  /** Returns the refusals without which some node would take the pod. */
  public static String binding(Map<String, Integer> counts) {
    Reasons reasons = Reasons.of(counts);
    if (reasons.binding().size() != 1) {
      return reasons.isEmpty()
          ? "no node to try"
          : String.join(", together with ", reasons.binding());
    }
    String reason = reasons.binding().get(0);
    StringJoiner where = new StringJoiner(", ", reason + " (", ")");
    Optional.ofNullable(reasons.onNodes().get(reason))
        .ifPresent(nodes -> where.add(Words.count(nodes, "node")));
    Optional.ofNullable(reasons.onGroups().get(reason))
        .ifPresent(groups -> where.add(Words.count(groups, "node group")));
    return where.toString();
  }

  /** Returns what ended a count: a limit on the simulation, a quota, or else the nodes. */
  public static String binding(
      @Nullable String limit, Optional<QuotaLimit> quota, Map<String, Integer> reasons) {
    return limit != null
        ? "not reached; the count stopped at " + limit
        : quota.map(QuotaLimit::reason).orElseGet(() -> binding(reasons));
  }

  /** Returns the constraint that keeps out the most of some pods, of which there must be one. */
  public static String binding(List<Unplaced> pods) {
    Unplaced first = grouped(pods).get(0).get(0);
    return binding(first.reasons()) + ", for " + first.pod().id();
  }

  /** Returns a limit as a sentence names it, such as {@code the time limit}. */
  public static String describe(StopReason reason) {
    return "the " + Words.of(reason).replace('-', ' ');
  }

  /** Returns the sentence that follows an answer. */
  public static String note(String constraint) {
    return "Binding constraint: " + constraint + ".";
  }

  /** Returns a bar for each reason, as a share of some number of nodes. */
  public static Table table(String title, Map<String, Integer> reasons, int nodes) {
    return Table.of(
        title,
        List.of("Nodes", "Reason"),
        List.copyOf(reasons.entrySet()),
        reason -> List.of(new Cell.Share(reason.getValue(), nodes), Cell.text(reason.getKey())));
  }

  /**
   * Returns a bar for each workload and its reasons, with the pods that they keep out; most pods
   * first.
   */
  public static Table byReason(String title, List<Unplaced> pods) {
    return Table.of(
        title,
        List.of("Pods", "First of them", "Reason"),
        grouped(pods),
        group ->
            List.of(
                new Cell.Share(group.size(), pods.size()),
                Cell.text(group.get(0).pod().id()),
                Cell.text(all(group.get(0).reasons()))));
  }

  public static Fields fields(Unplaced unplaced) {
    Reasons reasons = Reasons.of(unplaced.reasons());
    return new Fields()
        .put("pod", unplaced.pod().id())
        .put("reasons", reasons.onNodes())
        .put("groupReasons", reasons.onGroups().isEmpty() ? null : reasons.onGroups())
        .put("binding", reasons.binding());
  }

  public static Fields fields(SetAsidePod aside) {
    return new Fields().put("pod", aside.pod().id()).put("reason", Words.of(aside.reason()));
  }

  public static Table setAside(String title, List<SetAsidePod> pods) {
    return Table.of(
        title,
        List.of("Pod", "Reason"),
        pods,
        aside -> List.of(Cell.text(aside.pod().id()), Cell.text(Words.of(aside.reason()))));
  }

  /** Returns what tells a pod's workload from others: its controller, or else its name's stem. */
  public static List<Object> workloadOf(Pod pod) {
    return List.of(
        pod.namespace(),
        pod.controller() != null ? pod.controller() : pod.name().replaceFirst("-\\d+$", ""));
  }

  public static Fields fields(QuotaLimit quota) {
    return new Fields()
        .put("name", quota.quota())
        .put("resource", quota.resource())
        .put("reason", quota.reason());
  }

  private static List<List<Unplaced>> grouped(List<Unplaced> pods) {
    Map<List<Object>, List<Unplaced>> groups = new LinkedHashMap<>();
    for (Unplaced pod : pods) {
      groups
          .computeIfAbsent(
              List.of(workloadOf(pod.pod()), pod.reasons()), unused -> new ArrayList<>())
          .add(pod);
    }
    return groups.values().stream()
        .sorted(Comparator.comparingInt(group -> -group.size()))
        .toList();
  }

  /** Returns every reason, as a scheduling event lists them. */
  private static String all(Map<String, Integer> counts) {
    Reasons reasons = Reasons.of(counts);
    StringJoiner all = new StringJoiner(", ").setEmptyValue(binding(counts));
    reasons.onNodes().forEach((reason, nodes) -> all.add(nodes + " " + reason));
    reasons
        .onGroups()
        .forEach((reason, groups) -> all.add(reason + " in " + Words.count(groups, "node group")));
    return all.toString();
  }
}
