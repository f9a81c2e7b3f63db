package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageReport.Scenario;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.snapshot.ClusterView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * What each outage strands.
 *
 * @param deployed whether all the added workloads fit
 * @param all whether to list the stranded pods of every scenario
 */
record OutagesReport(OutageReport outcome, boolean deployed, ClusterView cluster, boolean all)
    implements Report {
  private static final int DETAILED_SCENARIOS = 10;

  @Override
  public boolean passes() {
    return deployed && outcome.survivesAll();
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("stoppedBy", outcome.stoppedBy().map(Refusals::describe).orElse(null))
        .list(
            "scenarios",
            outcome.scenarios(),
            scenario ->
                new Fields()
                    .put("name", scenario.name())
                    .put("lostNodes", scenario.lostNodes())
                    .put("displaced", scenario.displaced())
                    .list("stranded", scenario.stranded(), Refusals::fields)
                    .put("recovery", scenario.recovery().map(OutagesReport::fields).orElse(null)));
  }

  private static Fields fields(ScaleUpPlan recovery) {
    return new Fields()
        .put("newNodes", recovery.newNodes().size())
        .put("costPerHour", recovery.costPerHour())
        .put("stoppedBy", Growths.describe(recovery.stoppedBy()))
        .list("groups", recovery.groups(), Growths::fields)
        .list("unschedulable", recovery.unschedulable(), Refusals::fields);
  }

  @Override
  public Page page() {
    List<Scenario> worstFirst =
        outcome.scenarios().stream()
            .sorted(
                Comparator.comparingInt((Scenario scenario) -> scenario.stranded().size())
                    .thenComparingInt(Scenario::displaced)
                    .reversed())
            .toList();
    List<Scenario> harmful =
        worstFirst.stream().filter(each -> !each.stranded().isEmpty()).toList();
    List<String> notes = new ArrayList<>();
    if (!harmful.isEmpty()) {
      notes.add(Refusals.note(Refusals.binding(harmful.get(0).stranded())));
    }
    outcome
        .stoppedBy()
        .map(limit -> "The answer is partial: it stopped at " + Refusals.describe(limit) + ".")
        .ifPresent(notes::add);
    if (worstFirst.isEmpty()) {
      return new Page("No outage was simulated.", notes, List.of());
    }
    List<Table> tables = new ArrayList<>(List.of(summary(worstFirst), nodes(worstFirst.get(0))));
    for (Scenario scenario : all ? harmful : harmful.stream().limit(DETAILED_SCENARIOS).toList()) {
      tables.add(Refusals.byReason("Stranded without " + scenario.name(), scenario.stranded()));
    }
    if (!harmful.isEmpty()) {
      Collections.swap(tables, 1, 2);
    }
    return new Page(answer(worstFirst, harmful.size()), notes, tables);
  }

  private static String answer(List<Scenario> worstFirst, int harmful) {
    Scenario worst = worstFirst.get(0);
    String loss =
        worst.name()
            + " strands "
            + (harmful == 0 ? "none" : Words.number(worst.stranded().size()))
            + " of its "
            + Words.count(worst.displaced(), "pod")
            + ".";
    if (worstFirst.size() == 1) {
      return "Losing " + loss;
    }
    String outages = Words.count(worstFirst.size(), "outage");
    return harmful == 0
        ? "None of the " + outages + " strands a pod."
        : "Pods are stranded in " + Words.number(harmful) + " of " + outages + "; losing " + loss;
  }

  private static Table summary(List<Scenario> scenarios) {
    List<String> columns = new ArrayList<>(List.of("Lost", "Nodes", "Displaced", "Stranded"));
    if (scenarios.stream().anyMatch(scenario -> scenario.recovery().isPresent())) {
      columns.add("To recover");
    }
    return Table.of(
        "Outages",
        columns,
        scenarios,
        scenario ->
            List.of(
                    Cell.text(scenario.name()),
                    Cell.count(scenario.lostNodes().size()),
                    Cell.count(scenario.displaced()),
                    new Cell.Share(scenario.stranded().size(), scenario.displaced()),
                    Cell.text(scenario.recovery().map(OutagesReport::describe).orElse("")))
                .subList(0, columns.size()));
  }

  private static String describe(ScaleUpPlan recovery) {
    List<String> growth =
        recovery.groups().stream()
            .filter(group -> group.newNodes() > 0)
            .map(group -> Words.number(group.newNodes()) + " " + group.group().name())
            .toList();
    if (growth.isEmpty()) {
      return recovery.isComplete() ? "add no node" : "no node group helps";
    }
    int left = recovery.unschedulable().size();
    return "add "
        + Words.some(growth)
        + (left == 0 ? "" : "; " + Words.count(left, "pod", "stays", "stay") + " stranded");
  }

  private Table nodes(Scenario scenario) {
    NodeChanges nodes = new NodeChanges(cluster);
    scenario.lostNodes().forEach(node -> nodes.removeNode(node, "lost"));
    scenario.moves().forEach(move -> nodes.addPods(move.node(), move.pod(), 1));
    return nodes.table("Nodes without " + scenario.name());
  }
}
