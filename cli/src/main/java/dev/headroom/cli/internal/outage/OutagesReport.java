package dev.headroom.cli.internal.outage;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Growths;
import dev.headroom.cli.internal.report.NodeChanges;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Victims;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Pod;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageReport.Scenario;
import dev.headroom.estimator.outage.OutageVerdict;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.snapshot.ClusterView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * What each outage strands.
 *
 * @param deployed whether all the added workloads fit
 * @param all whether to list the stranded pods of every scenario
 */
record OutagesReport(
    OutageVerdict verdict, CheckOptions check, boolean deployed, ClusterView cluster, boolean all)
    implements Report {
  private static final int DETAILED_SCENARIOS = 10;

  @Override
  public boolean passes() {
    return deployed && verdict.passes();
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("stoppedBy", verdict.report().stoppedBy().map(Refusals::describe).orElse(null))
        .list("scenarios", verdict.impacts(), OutagesReport::fields)
        .putAll(new Casualties(verdict, check).fields());
  }

  private static Fields fields(OutageVerdict.Impact impact) {
    Scenario scenario = impact.scenario();
    return new Fields()
        .put("name", scenario.name())
        .put("lostNodes", scenario.lostNodes())
        .put("displaced", scenario.displaced())
        .list(
            "stranded",
            scenario.stranded(),
            stranded -> {
              OutageVerdict.Excuse excuse = impact.excused().get(stranded.pod());
              return Refusals.fields(stranded)
                  .put("excused", excuse == null ? null : Words.of(excuse));
            })
        .putAll(preemptions(scenario))
        .put("recovery", scenario.recovery().map(OutagesReport::fields).orElse(null))
        .putAll(Casualties.fields(impact));
  }

  private static Fields preemptions(Scenario scenario) {
    return scenario.preemptions().isEmpty()
        ? new Fields()
        : Victims.list(scenario.preemptions()).list("yielded", scenario.yielded(), Pod::id);
  }

  private static Fields fields(ScaleUpPlan recovery) {
    return new Fields()
        .put("newNodes", recovery.newNodes().size())
        .put("costPerHour", recovery.costPerHour())
        .put("stoppedBy", Growths.describe(recovery.stoppedBy()))
        .put("groups", Growths.fields(recovery.groups()))
        .list("unschedulable", recovery.unschedulable(), Refusals::fields)
        .list("setAside", recovery.setAside(), Refusals::fields);
  }

  @Override
  public Page page() {
    OutageReport outcome = verdict.report();
    List<Scenario> worstFirst =
        outcome.scenarios().stream()
            .sorted(
                Comparator.comparingInt((Scenario scenario) -> scenario.stranded().size())
                    .thenComparingInt(scenario -> Victims.count(scenario.preemptions()))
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
    List<Table> tables = new ArrayList<>(List.of(summary(worstFirst)));
    for (Scenario scenario : all ? harmful : harmful.stream().limit(DETAILED_SCENARIOS).toList()) {
      tables.add(Refusals.byReason("Stranded without " + scenario.name(), scenario.stranded()));
      scenario
          .recovery()
          .ifPresent(
              plan ->
                  tables.add(
                      Refusals.setAside(
                          "No node is added for these, without " + scenario.name(),
                          plan.setAside())));
    }
    // The worst scenario's own tables come before its nodes.
    int own = harmful.isEmpty() ? 0 : harmful.get(0).recovery().isPresent() ? 2 : 1;
    tables.add(1 + own, nodes(worstFirst.get(0)));
    List<Scenario> preempting =
        worstFirst.stream().filter(each -> !each.preemptions().isEmpty()).toList();
    preempting.stream().findFirst().map(OutagesReport::describeVictims).ifPresent(notes::add);
    for (Scenario scenario :
        all ? preempting : preempting.stream().limit(DETAILED_SCENARIOS).toList()) {
      tables.add(Victims.table("Preempted without " + scenario.name(), scenario.preemptions()));
    }
    Casualties casualties = new Casualties(verdict, check);
    notes.addAll(casualties.notes());
    tables.addAll(harmful.isEmpty() ? 1 : 2, casualties.tables());
    return new Page(answer(worstFirst, harmful.size()), notes, tables);
  }

  private static String describeVictims(Scenario scenario) {
    int yielded = scenario.yielded().size();
    return "Losing "
        + scenario.name()
        + " preempts "
        + Victims.describe(scenario.preemptions())
        + (yielded == 0
            ? "."
            : "; "
                + Words.count(yielded, "victim", "is", "are")
                + " left pending with a negative priority, which counts as a placeholder.");
  }

  private static String answer(List<Scenario> worstFirst, int harmful) {
    Scenario worst = worstFirst.get(0);
    String loss =
        worst.name()
            + " strands "
            + (harmful == 0 ? "none" : Words.number(worst.stranded().size()))
            + (worst.preemptions().isEmpty() || worst.displaced() == 1
                ? " of its " + Words.count(worst.displaced(), "pod") + "."
                : " of the " + Words.count(worst.displaced(), "pod") + " that must move.");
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
    String aside =
        recovery.setAside().isEmpty()
            ? ""
            : "; " + Words.count(recovery.setAside().size(), "pod", "is", "are") + " set aside";
    if (growth.isEmpty()) {
      return (recovery.isComplete()
              ? "add no node"
              : recovery.stoppedBy().isEmpty()
                  ? "no node group helps"
                  : Growths.describe(recovery.stoppedBy()))
          + aside;
    }
    int left = recovery.unschedulable().size();
    return "add "
        + Words.some(growth)
        + (left == 0 ? "" : "; " + Words.count(left, "pod", "stays", "stay") + " stranded")
        + aside;
  }

  private Table nodes(Scenario scenario) {
    NodeChanges nodes = new NodeChanges(cluster);
    scenario.lostNodes().forEach(node -> nodes.removeNode(node, "lost"));
    nodes.preempt(scenario.preemptions());
    scenario.moves().forEach(move -> nodes.addPods(move.node(), move.pod(), 1));
    return nodes.table("Nodes without " + scenario.name());
  }
}
