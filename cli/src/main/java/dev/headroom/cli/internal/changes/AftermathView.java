package dev.headroom.cli.internal.changes;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Growths;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Victims;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Labels;
import dev.headroom.core.NodePool;
import dev.headroom.core.Pod;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.timeline.Aftermath;
import dev.headroom.estimator.timeline.Orders;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a rollout's and a drain's reports have in common. */
record AftermathView(Aftermath aftermath, Orders orders) {
  Fields fields() {
    return new Fields()
        .list("pending", aftermath.pending(), Refusals::fields)
        .list("alreadyPending", aftermath.alreadyPending(), Pod::id)
        .list(
            "uncreated",
            aftermath.uncreated(),
            each -> new Fields().put("pod", each.pod().id()).put("reason", each.reason()))
        .putAll(Victims.list(aftermath.preemptions()))
        .put("newNodes", aftermath.newNodes().size())
        .put("costPerHour", cost(aftermath.newNodes()))
        .list("nodes", aftermath.newNodes(), Growths::fields)
        .put("hangsOnTie", orders.hangsOnTie())
        .put(
            "orders",
            new Fields()
                .put("played", orders.played())
                .put("passed", orders.passed())
                .put("agreeing", orders.agreeing()))
        .put("stoppedBy", aftermath.stoppedBy().map(Refusals::describe).orElse(null));
  }

  private static OptionalDouble cost(List<NewNode> nodes) {
    List<Double> prices =
        nodes.stream().flatMap(node -> Stream.ofNullable(node.group().pricePerHour())).toList();
    return prices.isEmpty() || prices.size() < nodes.size()
        ? OptionalDouble.empty()
        : OptionalDouble.of(
            prices.stream()
                .map(BigDecimal::valueOf)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue());
  }

  /** Returns how an answer ends: with the pods that are left pending, if any. */
  String ending() {
    int pending = aftermath.pending().size();
    return pending == 0 ? "." : "; " + Words.count(pending, "pod", "is", "are") + " left pending.";
  }

  List<String> notes(Money money) {
    List<String> notes = new ArrayList<>();
    if (orders.hangsOnTie()) {
      notes.add(
          "The outcome hangs on a tie: of %s orders in which Kubernetes might act, %s end this way, and %s pass."
              .formatted(
                  orders.played(),
                  orders.agreeing(),
                  orders.passed() == 0 ? "none" : orders.passed()));
    }
    aftermath
        .stoppedBy()
        .ifPresent(
            limit ->
                notes.add(
                    "The answer is partial: it stopped at " + Refusals.describe(limit) + "."));
    if (!aftermath.preemptions().isEmpty()) {
      notes.add("It preempts " + Victims.describe(aftermath.preemptions()) + ".");
    }
    if (!aftermath.newNodes().isEmpty()) {
      OptionalDouble cost = cost(aftermath.newNodes());
      notes.add(
          "The autoscaler must add "
              + Words.count(aftermath.newNodes().size(), "node")
              + (cost.isPresent() ? ", at " + money.per(cost.getAsDouble()) + "." : "."));
    }
    if (!aftermath.alreadyPending().isEmpty()) {
      notes.add(
          Words.count(aftermath.alreadyPending().size(), "pod", "was", "were")
              + " pending before, and not by this change.");
    }
    return notes;
  }

  List<Table> tables() {
    Map<String, List<NewNode>> byGroup =
        aftermath.newNodes().stream()
            .collect(
                Collectors.groupingBy(
                    node -> node.group().name(), TreeMap::new, Collectors.toList()));
    return List.of(
        Refusals.byReason("Left pending", aftermath.pending()),
        Table.of(
            "Not created",
            List.of("Pod", "Reason"),
            aftermath.uncreated(),
            each -> List.of(Cell.text(each.pod().id()), Cell.text(each.reason()))),
        Victims.table("Preempted", aftermath.preemptions()),
        Table.of(
            "New nodes",
            List.of("Group", "Instance type", "Zone", "Add"),
            List.copyOf(byGroup.values()),
            nodes -> {
              Labels labels = nodes.get(0).node().labels();
              return List.of(
                  Cell.text(nodes.get(0).group().displayName()),
                  Cell.text(labels.getOrDefault(NodePool.INSTANCE_TYPE, "-")),
                  Cell.text(labels.getOrDefault(Labels.ZONE, "-")),
                  Cell.count(nodes.size()));
            }));
  }
}
