package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.quota.QuotaLimit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Ways to show why no more fits: refusals, each with its number of nodes, a quota or a limit. */
final class Refusals {
  /** Parts of the reasons that say that a node was never meant for the pod, in filter order. */
  private static final List<String> EXCLUSIONS =
      List.of(
          "didn't satisfy plugin",
          "were unschedulable",
          "requested node name",
          "untolerated taint",
          "Pod's node affinity/selector");

  private Refusals() {}

  /** Returns the most common reason among the nodes that the pod may use, if it has any. */
  static String binding(Map<String, Integer> reasons) {
    return reasons.entrySet().stream()
        .max(
            Comparator.comparingLong((Map.Entry<String, Integer> reason) -> stage(reason.getKey()))
                .thenComparing(Map.Entry::getValue))
        .map(reason -> reason.getKey() + " (" + Words.count(reason.getValue(), "node") + ")")
        .orElse("no node to try");
  }

  /** Returns what ended a count: a limit on the simulation, a quota, or else the nodes. */
  static String binding(
      @Nullable String limit, Optional<QuotaLimit> quota, Map<String, Integer> reasons) {
    return limit != null
        ? "not reached; the count stopped at " + limit
        : quota.map(QuotaLimit::reason).orElseGet(() -> binding(reasons));
  }

  /** Returns the constraint that keeps out the most of some pods, of which there must be one. */
  static String binding(List<Unplaced> pods) {
    Unplaced first = grouped(pods).get(0).get(0);
    return binding(first.reasons()) + ", for " + first.pod().id();
  }

  /** Returns a limit as a sentence names it, such as {@code the time limit}. */
  static String describe(StopReason reason) {
    return "the " + Words.of(reason).replace('-', ' ');
  }

  /** Returns the sentence that follows an answer. */
  static String note(String constraint) {
    return "Binding constraint: " + constraint + ".";
  }

  /** Returns a bar for each reason, as a share of some number of nodes. */
  static Table table(String title, Map<String, Integer> reasons, int nodes) {
    return Table.of(
        title,
        List.of("Nodes", "Reason"),
        List.copyOf(reasons.entrySet()),
        reason -> List.of(new Cell.Share(reason.getValue(), nodes), Cell.text(reason.getKey())));
  }

  /** Returns a bar for each binding reason, with the pods that it keeps out; most pods first. */
  static Table byReason(String title, List<Unplaced> pods) {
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

  static Fields fields(Unplaced unplaced) {
    return new Fields().put("pod", unplaced.pod().id()).put("reasons", unplaced.reasons());
  }

  static Fields fields(QuotaLimit quota) {
    return new Fields()
        .put("name", quota.quota())
        .put("resource", quota.resource())
        .put("reason", quota.reason());
  }

  /** Returns how many of the exclusions a node with this reason has passed. */
  private static long stage(String reason) {
    return EXCLUSIONS.stream().takeWhile(exclusion -> !reason.contains(exclusion)).count();
  }

  private static List<List<Unplaced>> grouped(List<Unplaced> pods) {
    Map<Map<String, Integer>, List<Unplaced>> groups = new LinkedHashMap<>();
    for (Unplaced pod : pods) {
      groups.computeIfAbsent(pod.reasons(), unused -> new ArrayList<>()).add(pod);
    }
    return groups.values().stream()
        .sorted(Comparator.comparingInt(group -> -group.size()))
        .toList();
  }

  /** Returns every reason, as a scheduling event lists them. */
  private static String all(Map<String, Integer> reasons) {
    return reasons.isEmpty()
        ? binding(reasons)
        : reasons.entrySet().stream()
            .map(reason -> reason.getValue() + " " + reason.getKey())
            .collect(Collectors.joining(", "));
  }
}
