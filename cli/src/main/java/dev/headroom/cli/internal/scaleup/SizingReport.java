package dev.headroom.cli.internal.scaleup;

import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.sizing.Sizing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A plan, and the margins that it keeps. */
record SizingReport(Report plan, Sizing sizing, double maxUtilization) implements Report {
  @Override
  public boolean passes() {
    return plan.passes() && sizing.survivesAll();
  }

  @Override
  public Fields fields() {
    return plan.fields()
        .put("maxUtilization", maxUtilization)
        .list("spareNodes", sizing.spareNodes(), spare -> spare.node().name())
        .list(
            "survival",
            sizing.outages().entrySet(),
            each ->
                new Fields()
                    .put("label", each.getKey())
                    .put("survives", each.getValue().survivesAll())
                    .list(
                        "failures",
                        failures(each.getValue()),
                        outage ->
                            new Fields()
                                .put("name", outage.name())
                                .list("stranded", outage.stranded(), Refusals::fields)));
  }

  @Override
  public Page page() {
    Page page = plan.page();
    List<String> notes = new ArrayList<>();
    List<Table> tables = new ArrayList<>();
    sizing.outages().forEach((label, report) -> describe(label, report, notes, tables));
    if (!sizing.spareNodes().isEmpty()) {
      notes.add(
          Words.count(sizing.spareNodes().size(), "node", "is", "are")
              + " spare, for an outage; the bound below leaves outages out.");
    }
    if (maxUtilization < 1) {
      notes.add(
          "No node is filled past " + Words.percent(maxUtilization, 1) + "% of its CPU or memory.");
    }
    // That flag does not go with margins.
    page.notes().stream().filter(note -> !note.contains("--expected")).forEach(notes::add);
    tables.addAll(page.tables());
    return new Page(page.answer(), notes, tables);
  }

  private static void describe(
      String label, OutageReport report, List<String> notes, List<Table> tables) {
    Optional<OutageReport.Scenario> worst =
        failures(report).stream().max(Comparator.comparingInt(outage -> outage.stranded().size()));
    if (worst.isPresent()) {
      notes.add(
          "It does not survive losing any one %s: without %s, %s stranded."
              .formatted(
                  label,
                  worst.get().name(),
                  Words.count(worst.get().stranded().size(), "pod", "is", "are")));
      tables.add(
          Refusals.byReason("Stranded without " + worst.get().name(), worst.get().stranded()));
    } else if (report.survivesAll()) {
      notes.add("It survives losing any one " + label + ".");
    } else {
      notes.add("Time ran out before each " + label + " had been lost in turn.");
    }
  }

  private static List<OutageReport.Scenario> failures(OutageReport report) {
    return report.scenarios().stream().filter(outage -> !outage.stranded().isEmpty()).toList();
  }
}
