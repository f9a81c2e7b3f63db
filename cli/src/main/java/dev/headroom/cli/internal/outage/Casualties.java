package dev.headroom.cli.internal.outage;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.estimator.outage.OutageVerdict;
import dev.headroom.estimator.outage.OutageVerdict.BrokenBudget;
import dev.headroom.estimator.outage.OutageVerdict.Excuse;
import dev.headroom.estimator.outage.OutageVerdict.Impact;
import dev.headroom.estimator.outage.OutageVerdict.Replicas;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The part of an outage report that is about workloads, budgets and the gate. */
final class Casualties {
  /** Something, and the outage in which it fares worst. */
  private record Worst<T>(T item, String outage) {}

  private final OutageVerdict verdict;
  private final CheckOptions check;
  private final List<Worst<Replicas>> workloads;
  private final List<Worst<BrokenBudget>> budgets;

  Casualties(OutageVerdict verdict, CheckOptions check) {
    this.verdict = verdict;
    this.check = check;
    this.workloads =
        worstOfEach(
            Impact::workloads,
            Replicas::workload,
            Comparator.comparing(Replicas::exempt).thenComparing(Replicas.WORST_FIRST));
    this.budgets =
        worstOfEach(
            Impact::brokenBudgets,
            BrokenBudget::name,
            Comparator.comparing(BrokenBudget::exempt)
                .thenComparingInt(budget -> budget.left() - budget.desiredHealthy()));
  }

  private <T> List<Worst<T>> worstOfEach(
      Function<Impact, List<T>> items, Function<T, Object> key, Comparator<T> worstFirst) {
    Comparator<Worst<T>> order = Comparator.comparing(Worst::item, worstFirst);
    BinaryOperator<Worst<T>> worse = BinaryOperator.minBy(order);
    Map<Object, Worst<T>> worst = new LinkedHashMap<>();
    for (Impact impact : verdict.impacts()) {
      for (T item : items.apply(impact)) {
        worst.merge(key.apply(item), new Worst<>(item, impact.scenario().name()), worse);
      }
    }
    return worst.values().stream().sorted(order).toList();
  }

  Fields fields() {
    return new Fields()
        .list("workloads", workloads, worst -> fields(worst.item).put("scenario", worst.outage));
  }

  /** Lists only the workloads that are harmed, or each pod of the cluster would get a line. */
  static Fields fields(Impact impact) {
    return new Fields()
        .put("passes", impact.passes())
        .list(
            "workloads",
            impact.workloads().stream()
                .filter(each -> each.hasNoneLeft() || each.rescheduled() < each.replicas())
                .toList(),
            Casualties::fields)
        .list(
            "brokenBudgets",
            impact.brokenBudgets(),
            budget ->
                new Fields()
                    .put("name", budget.name())
                    .put("desiredHealthy", budget.desiredHealthy())
                    .put("left", budget.left())
                    .put("exempt", budget.exempt() ? true : null));
  }

  private static Fields fields(Replicas counts) {
    return new Fields()
        .put("name", counts.workload().toString())
        .put("kind", counts.workload().owner().kind())
        .put("replicas", counts.replicas())
        .put("ready", counts.ready())
        .put("left", counts.left())
        .put("rescheduled", counts.rescheduled())
        .put("recovered", counts.recovered())
        .put("exempt", counts.exempt() ? true : null);
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    List<Worst<Replicas>> down =
        workloads.stream().filter(each -> each.item.hasNoneLeft() && !each.item.exempt()).toList();
    if (!down.isEmpty()) {
      Replicas first = down.get(0).item;
      notes.add(
          "Losing %s takes %s of %s%s."
              .formatted(
                  down.get(0).outage,
                  first.ready() == 1
                      ? "the only ready replica"
                      : "all " + Words.count(first.ready(), "replica"),
                  first.workload(),
                  others(down, "workload", "left with none")));
    }
    List<Worst<BrokenBudget>> broken =
        budgets.stream().filter(each -> !each.item.exempt()).toList();
    if (!broken.isEmpty()) {
      BrokenBudget first = broken.get(0).item;
      notes.add(
          "Losing %s breaks the disruption budget %s, with %s left of the %s that it wants%s."
              .formatted(
                  broken.get(0).outage,
                  first.name(),
                  Words.count(first.left(), "ready pod"),
                  Words.number(first.desiredHealthy()),
                  others(broken, "budget", "broken")));
    }
    if (!check.isDefault() && !verdict.impacts().isEmpty()) {
      notes.add(gateNote());
    }
    return notes;
  }

  private String others(List<?> all, String noun, String fate) {
    return all.size() == 1
        ? ""
        : "; "
            + Words.count(all.size() - 1L, "more " + noun, "is", "are")
            + " "
            + fate
            + (verdict.impacts().size() == 1 ? "" : " in some outage");
  }

  private String gateNote() {
    List<String> failing =
        verdict.impacts().stream()
            .filter(impact -> !impact.passes())
            .map(impact -> impact.scenario().name())
            .toList();
    Map<Excuse, Long> excuses =
        verdict.impacts().stream()
            .flatMap(impact -> impact.excused().values().stream())
            .collect(Collectors.groupingBy(each -> each, TreeMap::new, Collectors.counting()));
    String excused =
        excuses.entrySet().stream()
            .map(each -> Words.number(each.getValue()) + " " + describe(each.getKey()))
            .collect(Collectors.joining(", "));
    return (failing.isEmpty()
            ? "No outage fails the check."
            : "The check fails on losing " + Words.some(failing) + ".")
        + (excused.isEmpty() ? "" : " Stranded pods that do not count: " + excused + ".");
  }

  private static String describe(Excuse excuse) {
    return switch (excuse) {
      case EXEMPT -> "exempt";
      case ZONAL_VOLUME -> "with a lost volume";
      case AUTOSCALER -> "for which nodes can be added";
    };
  }

  List<Table> tables() {
    List<String> columns =
        new ArrayList<>(List.of("Workload", "Lost", "Replicas", "Left at once", "Rescheduled"));
    if (verdict.impacts().stream().anyMatch(impact -> impact.scenario().recovery().isPresent())) {
      columns.add("With new nodes");
    }
    return List.of(
        Table.of(
            verdict.impacts().size() == 1 ? "Workloads" : "Workloads, each in its worst outage",
            columns,
            workloads,
            worst ->
                List.of(
                        Cell.text(name(worst.item.workload().toString(), worst.item.exempt())),
                        Cell.text(worst.outage),
                        Cell.count(worst.item.replicas()),
                        Cell.count(worst.item.left()),
                        Cell.count(worst.item.rescheduled()),
                        Cell.count(worst.item.recovered()))
                    .subList(0, columns.size())),
        Table.of(
            "Broken disruption budgets",
            List.of("Budget", "Lost", "Wants", "Left at once"),
            budgets,
            worst ->
                List.of(
                    Cell.text(name(worst.item.name(), worst.item.exempt())),
                    Cell.text(worst.outage),
                    Cell.count(worst.item.desiredHealthy()),
                    Cell.count(worst.item.left()))));
  }

  private static String name(String name, boolean exempt) {
    return exempt ? name + " (exempt)" : name;
  }
}
