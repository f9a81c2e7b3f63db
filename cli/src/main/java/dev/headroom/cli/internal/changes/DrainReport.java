package dev.headroom.cli.internal.changes;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Layout;
import dev.headroom.cli.internal.report.Layout.Series;
import dev.headroom.cli.internal.report.Layout.Tone;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Pod;
import dev.headroom.estimator.timeline.DrainResult;
import dev.headroom.estimator.timeline.DrainResult.Blocker;
import dev.headroom.estimator.timeline.DrainResult.DataLoss;
import dev.headroom.estimator.timeline.DrainResult.Wave;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How a drain or an upgrade goes. */
record DrainReport(DrainResult result, boolean upgrade, Money money) implements Report {
  @Override
  public boolean passes() {
    return result.passes();
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("completes", result.completes())
        .put("selected", result.nodes())
        .put("blockedBy", result.blockedBy())
        .list(
            "blockers",
            result.blockers(),
            each ->
                new Fields()
                    .put("pod", each.pod().id())
                    .put("node", each.node())
                    .put("budgets", each.budgets())
                    .put("reason", each.reason())
                    .put("forGood", each.forGood()))
        .list(
            "waves",
            result.waves(),
            each ->
                new Fields()
                    .put("nodes", each.nodes())
                    .put("added", each.added())
                    .list("evicted", each.evicted(), Pod::id)
                    .put("pending", each.pending()))
        .put("peakNodes", result.peakNodes())
        .put("leastSurge", result.leastSurge().isPresent() ? result.leastSurge().getAsInt() : null)
        .list(
            "lostData",
            result.lostData(),
            each ->
                new Fields()
                    .put("pod", each.pod().id())
                    .put("node", each.node())
                    .put("what", each.what()))
        .putAll(new AftermathView(result.aftermath(), result.orders()).fields());
  }

  @Override
  public Page page() {
    AftermathView aftermath = new AftermathView(result.aftermath(), result.orders());
    List<String> notes = new ArrayList<>();
    List<List<Blocker>> blockers =
        result.blockers().stream()
            .collect(
                Collectors.groupingBy(
                    each -> each.budgets().size() == 1 ? each.budgets() : each.reason(),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values()
            .stream()
            .sorted(
                Comparator.comparing((List<Blocker> like) -> !like.get(0).forGood())
                    .thenComparing(like -> -like.size()))
            .toList();
    if (!blockers.isEmpty()) {
      Blocker first = blockers.get(0).get(0);
      notes.add(
          first.pod().id()
              + (first.forGood() ? " stays for good: " : " stays: ")
              + first.reason()
              + ".");
    }
    if (!result.aftermath().pending().isEmpty()) {
      notes.add(Refusals.note(Refusals.binding(result.aftermath().pending())));
    }
    if (upgrade && result.aftermath().stoppedBy().isEmpty()) {
      notes.add(
          "The cluster peaks at "
              + Words.count(result.peakNodes(), "node")
              + (result.leastSurge().isPresent()
                  ? "; the least surge that works is "
                      + Words.number(result.leastSurge().getAsInt())
                      + "."
                  : "; no surge makes it work."));
    }
    long losers = result.lostData().stream().map(loss -> loss.pod().id()).distinct().count();
    if (losers > 0) {
      notes.add(Words.count(losers, "evicted pod", "loses", "lose") + " data.");
    }
    notes.addAll(aftermath.notes(money));
    List<Table> tables = new ArrayList<>(List.of(blockers(blockers)));
    tables.addAll(aftermath.tables());
    tables.add(waves());
    tables.add(
        Table.of(
            "Data that is lost",
            List.of("Pod", "Node", "What"),
            result.lostData(),
            (DataLoss each) ->
                List.of(
                    Cell.text(each.pod().id()), Cell.text(each.node()), Cell.text(each.what()))));
    return new Page(answer() + aftermath.ending(), notes, tables);
  }

  private String answer() {
    String subject =
        (upgrade ? "The upgrade of " : "The drain of ")
            + Words.count(result.nodes().size(), "node");
    if (result.completes()) {
      return subject
          + (result.waves().isEmpty()
              ? " has no pod to evict"
              : " completes in " + Words.count(result.waves().size(), "wave"));
    }
    long stuck = result.blockers().stream().map(Blocker::node).distinct().count();
    return stuck == 0
        ? subject + " was not simulated to its end"
        : subject
            + " stalls, with "
            + Words.count(result.blockers().size(), "pod")
            + " stuck on "
            + Words.count(stuck, "node");
  }

  private static Table blockers(List<List<Blocker>> groups) {
    return Table.of(
        "Not evicted",
        List.of("Pods", "First of them", "Node", "Reason"),
        groups,
        like ->
            List.of(
                Cell.count(like.size()),
                Cell.text(like.get(0).pod().id()),
                Cell.text(like.get(0).node()),
                Cell.text(like.get(0).reason())));
  }

  private Table waves() {
    List<String> columns =
        List.of("Wave", "Evicted", "Pending", "Emptied", "Added").subList(0, upgrade ? 5 : 4);
    return Table.of(
            "Waves",
            columns,
            IntStream.range(0, result.waves().size()).boxed().toList(),
            index -> {
              Wave wave = result.waves().get(index);
              return List.of(
                      Cell.count(index + 1L),
                      Cell.count(wave.evicted().size()),
                      Cell.count(wave.pending()),
                      Cell.text(wave.nodes().isEmpty() ? "-" : Words.some(wave.nodes())),
                      Cell.text(wave.added().isEmpty() ? "-" : Words.some(wave.added())))
                  .subList(0, columns.size());
            })
        .as(progress());
  }

  /** Follows the pods that must leave, wave by wave. */
  private Layout progress() {
    List<Wave> waves = result.waves();
    List<Double> later = new ArrayList<>();
    double left = waves.stream().mapToInt(wave -> wave.evicted().size()).sum();
    for (Wave wave : waves) {
      left -= wave.evicted().size();
      later.add(left);
    }
    return new Layout.Steps(
        List.of(
            Series.of(
                "pods that are never evicted", Tone.STUCK, waves, wave -> result.blockers().size()),
            new Series("pods that a later wave evicts", Tone.KEPT, later),
            Series.of(
                "pods that this wave evicts", Tone.FREED, waves, wave -> wave.evicted().size())));
  }
}
