package dev.headroom.cli.internal.fit;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Workload;
import dev.headroom.estimator.gangs.Ensemble;
import dev.headroom.estimator.gangs.GangEstimate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether the parts of each object fit at once, and how many of its gangs do, beside how each
 * workload does alone.
 */
record PartsReport(List<Whole> wholes, GangsReport gangs, FitReport alone) implements Report {
  /**
   * The verdict on one object.
   *
   * @param constraint what keeps it out, or null if it fits
   */
  record Whole(Ensemble object, @Nullable String constraint) {
    boolean fits() {
      return constraint == null;
    }

    String name() {
      return object.object().kind() + " " + object.id();
    }
  }

  /** A part is judged with its object only: alone, it may lack a part that it must run beside. */
  @Override
  public boolean passes() {
    Set<Workload> lacking = lackingAlone();
    wholes.forEach(whole -> whole.object().parts().forEach(lacking::remove));
    return lacking.isEmpty() && wholes.stream().allMatch(Whole::fits);
  }

  private Set<Workload> lackingAlone() {
    Set<Workload> lacking = Collections.newSetFromMap(new IdentityHashMap<>());
    alone.fits().stream()
        .filter(fit -> !fit.isEnough())
        .forEach(fit -> lacking.add(fit.workload()));
    return lacking;
  }

  @Override
  public Fields fields() {
    return gangs
        .addTo(alone.fields())
        .list(
            "objects",
            wholes,
            whole ->
                new Fields()
                    .put("kind", whole.object().object().kind())
                    .put("name", whole.object().id())
                    .put("parts", whole.object().parts().stream().map(Workload::id).toList())
                    .put("fits", whole.fits())
                    .put("limitedBy", whole.constraint()));
  }

  @Override
  public Page page() {
    Page each = alone.page();
    List<Table> tables = new ArrayList<>(gangs.tables());
    List<Whole> refused = wholes.stream().filter(whole -> !whole.fits()).toList();
    if (wholes.stream().anyMatch(whole -> whole.object().parts().size() > 1)) {
      tables.add(table());
    }
    tables.addAll(each.tables());
    if (!gangs.gangs().isEmpty()) {
      return withGangs(each, refused, tables);
    }
    if (refused.isEmpty()) {
      String together = "The parts of " + names(wholes) + " fit together";
      return passes() && !alone.passes()
          ? new Page(together + ", though not each alone.", List.of(), tables)
          : new Page(each.answer(), with(each.notes(), together + "."), tables);
    }
    if (alone.passes()) {
      Whole first = refused.get(0);
      return new Page(
          "Each part of " + names(refused) + " fits alone, but no place was found for all at once.",
          List.of(Refusals.note(Objects.requireNonNull(first.constraint()))),
          tables);
    }
    String note = "No place was found for all the parts of " + names(refused) + " at once.";
    return new Page(each.answer(), with(each.notes(), note), tables);
  }

  /** The answer is about whatever fails, and otherwise about the gang with the least to spare. */
  private Page withGangs(Page each, List<Whole> refused, List<Table> tables) {
    GangEstimate tightest = gangs.tightestFirst().get(0);
    String count = GangsReport.answer(tightest);
    if (GangsReport.isEnough(tightest) && !refused.isEmpty()) {
      return new Page(
          "No place was found for all the pods of " + names(refused) + " at once.",
          List.of(Refusals.note(Objects.requireNonNull(refused.get(0).constraint())), count),
          tables);
    }
    if (GangsReport.isEnough(tightest) && !passes()) {
      return new Page(each.answer(), with(each.notes(), count), tables);
    }
    List<String> notes = new ArrayList<>(List.of(Refusals.note(GangsReport.limitOf(tightest))));
    if (alone.fits().size() > tightest.members().size()) {
      notes.add(each.answer());
    }
    List<String> cost = GangsReport.cost(tightest);
    notes.addAll(cost.isEmpty() ? alone.preemptionHint(fit -> true) : cost);
    return new Page(count, notes, tables);
  }

  private Table table() {
    return Table.of(
        "Each object's parts together",
        List.of("Object", "Parts", "Fits", "Limited by"),
        wholes,
        whole ->
            List.of(
                Cell.text(whole.name()),
                Cell.count(whole.object().parts().size()),
                Cell.text(whole.fits() ? "yes" : "no"),
                Cell.text(Objects.requireNonNullElse(whole.constraint(), ""))));
  }

  private static String names(List<Whole> some) {
    return Words.some(some.stream().map(Whole::name).toList());
  }

  private static List<String> with(List<String> notes, String last) {
    return Stream.concat(notes.stream(), Stream.of(last)).toList();
  }
}
