package dev.headroom.cli.internal.load;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.estimator.load.ResizedCluster;
import dev.headroom.estimator.load.ResizedCluster.Resize;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** An answer about a cluster whose workloads were resized first. */
record ResizedReport(Report answer, ResizedCluster resized) implements Report {
  @Override
  public boolean passes() {
    return answer.passes() && resized.isAdmitted();
  }

  @Override
  public Fields fields() {
    return answer
        .fields()
        .list(
            "resized",
            resized.resizes(),
            each ->
                new Fields()
                    .put("name", each.workload().toString())
                    .put("kind", each.workload().owner().kind())
                    .put("before", each.before())
                    .put("wanted", each.wanted())
                    .put("created", each.created())
                    .put("quota", each.quota().map(Refusals::fields).orElse(null)));
  }

  @Override
  public int screens() {
    return answer.screens();
  }

  @Override
  public Page page() {
    Page page = answer.page();
    List<Resize> rows =
        resized.resizes().stream()
            .sorted(
                Comparator.comparingInt((Resize each) -> each.created() - each.wanted())
                    .thenComparingInt(each -> -Math.abs(each.wanted() - each.before())))
            .toList();
    List<String> notes = new ArrayList<>(page.notes());
    notes.add(
        rows.isEmpty()
            ? "No running workload changes its size."
            : "This is with %s resized, from %s to %s."
                .formatted(
                    Words.count(rows.size(), "workload"),
                    Words.number(rows.stream().mapToLong(Resize::before).sum()),
                    Words.count(rows.stream().mapToLong(Resize::wanted).sum(), "replica")));
    if (!resized.isAdmitted()) {
      notes.add(
          0,
          "Quotas refuse %s, so %s stops at %s of %s: %s."
              .formatted(
                  Words.count(
                      rows.stream().mapToLong(each -> each.wanted() - each.created()).sum(), "pod"),
                  rows.get(0).workload(),
                  Words.number(rows.get(0).created()),
                  Words.count(rows.get(0).wanted(), "replica"),
                  rows.get(0).quota().orElseThrow().reason()));
    }
    List<Table> tables = new ArrayList<>(page.tables());
    tables.add(Math.min(1, tables.size()), table(rows));
    return new Page(page.answer(), notes, tables);
  }

  private Table table(List<Resize> rows) {
    List<String> columns =
        List.of("Workload", "Now", "Wanted", "Created", "Quota")
            .subList(0, resized.isAdmitted() ? 3 : 5);
    return Table.of(
        "Resized",
        columns,
        rows,
        each ->
            List.of(
                    Cell.text(each.workload().toString()),
                    Cell.count(each.before()),
                    Cell.count(each.wanted()),
                    Cell.count(each.created()),
                    Cell.text(each.quota().map(it -> it.quota() + ": " + it.resource()).orElse("")))
                .subList(0, columns.size()));
  }
}
