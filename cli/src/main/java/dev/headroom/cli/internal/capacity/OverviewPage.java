package dev.headroom.cli.internal.capacity;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Resources;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.capacity.CapacityReport;
import dev.headroom.estimator.capacity.CapacityReport.Area;
import dev.headroom.estimator.capacity.CapacityReport.Pending;
import dev.headroom.estimator.capacity.CapacityReport.Risk;
import dev.headroom.estimator.capacity.CapacityReport.Room;
import dev.headroom.estimator.capacity.CapacityReport.Savings;
import dev.headroom.estimator.capacity.CapacityReport.ZoneLoss;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

/** A capacity report for people: the findings, and then the tables behind them. */
final class OverviewPage {
  private static final int MOST_BREACHES = 5;

  private final Overview overview;
  private final CapacityReport now;
  private final Area total;
  private final List<String> notes = new ArrayList<>();

  OverviewPage(Overview overview) {
    this.overview = overview;
    this.now = overview.now();
    this.total = now.total();
  }

  Page page() {
    List<String> breaches = overview.hasThresholds() ? overview.breaches() : List.of();
    if (overview.hasThresholds()) {
      breaches.stream()
          .limit(MOST_BREACHES)
          .forEach(breach -> notes.add("Past a threshold: " + breach + "."));
      notes.addAll(breaches.isEmpty() ? List.of("Every threshold is kept.") : List.of());
    }
    overview.before().ifPresent(this::changes);
    fullestPool();
    pending();
    risks();
    savings();
    AreaTables areas = new AreaTables(now, overview.before());
    return new Page(
        answer(),
        notes,
        List.of(
            areas.pools(),
            areas.zones(),
            riskTable(
                "Risks", now.risks(), overview.before().map(now::risksBeyond).orElse(List.of())),
            roomTable(),
            Table.of(
                "Past a threshold",
                List.of("Breach"),
                breaches.size() > MOST_BREACHES ? breaches : List.of(),
                each -> List.of(Cell.text(each))),
            riskTable(
                "Risks that are gone or less severe",
                overview.before().map(then -> then.risksBeyond(now)).orElse(List.of()),
                List.of()),
            areas.poolsByZone()));
  }

  private String answer() {
    long severe = now.risks().stream().filter(Risk::severe).count();
    return "%s %s of the cpu and %s of the memory free, with %s."
        .formatted(
            Words.count(total.nodes(), "node", "has", "have"),
            free(total, Resources.CPU),
            free(total, Resources.MEMORY),
            now.risks().isEmpty()
                ? "no risk"
                : Words.count(now.risks().size(), "risk")
                    + ", "
                    + (severe == 0 ? "none" : Words.number(severe))
                    + " severe");
  }

  private static String free(Area area, String resource) {
    return Words.percent(AreaTables.freeShare(area, resource), 1) + "%";
  }

  private void changes(CapacityReport then) {
    Area earlier = then.total();
    notes.add(
        "Since the earlier state: %s nodes, %s pods, free cpu from %s to %s, free memory from %s to %s; %s new or worse, %s gone or less severe."
            .formatted(
                AreaTables.signed((long) total.nodes() - earlier.nodes()),
                AreaTables.signed(
                    total.requested().get(Resources.PODS)
                        - earlier.requested().get(Resources.PODS)),
                free(earlier, Resources.CPU),
                free(total, Resources.CPU),
                free(earlier, Resources.MEMORY),
                free(total, Resources.MEMORY),
                Words.count(now.risksBeyond(then).size(), "risk", "is", "are"),
                Words.number(then.risksBeyond(now).size())));
    if (then.savings().isPresent() && now.savings().isPresent()) {
      double change = now.savings().get().costPerHour() - then.savings().get().costPerHour();
      if (change != 0) {
        notes.add(
            "The nodes cost "
                + overview.money().rate(Math.abs(change))
                + (change > 0 ? " more" : " less")
                + " than then.");
      }
    }
  }

  private void fullestPool() {
    for (Area pool : AreaTables.fullestFirst(now.pools()).stream().limit(1).toList()) {
      String resource = AreaTables.scarcest(pool);
      long free = pool.free().get(resource);
      long stranded =
          free == 0 ? 0 : Words.percent((double) pool.stranded().get(resource), (double) free);
      notes.add(
          "Fullest pool: %s, with %s of its %s free%s."
              .formatted(
                  AreaTables.name(pool.pool()),
                  free(pool, resource),
                  resource,
                  stranded == 0 ? "" : ", and " + stranded + "% of that stranded"));
    }
  }

  private void pending() {
    Pending pods = now.pending();
    List<String> parts = new ArrayList<>();
    if (pods.unschedulable() > 0) {
      parts.add(
          Words.count(pods.unschedulable(), "pod", "fits", "fit")
              + " on no node, of "
              + subjects(now.risks(Risk.Kind.PENDING)));
    }
    if (pods.fitting() > 0) {
      parts.add(
          Words.count(pods.fitting(), "pod", "fits, and counts", "fit, and count") + " as placed");
    }
    if (pods.setAside() > 0) {
      parts.add(
          Words.count(pods.setAside(), "pod", "waits", "wait") + " for a gate or a preemption");
    }
    if (!parts.isEmpty()) {
      notes.add("Pending: " + String.join("; ", parts) + ".");
    }
  }

  private void risks() {
    note(
        Risk.Kind.BLOCKED_DRAIN,
        n -> Words.count(n, "budget", "blocks", "block") + " any drain",
        "for good");
    note(
        Risk.Kind.ZONE_LOSS,
        n -> Words.count(n, "workload", "goes", "go") + " down with one zone",
        "for good");
    now.zoneLosses().stream()
        .filter(loss -> loss.unschedulable() > 0 && now.zoneLosses().size() > 1)
        .max(Comparator.comparingInt(ZoneLoss::unschedulable))
        .ifPresent(
            worst ->
                notes.add(
                    "Losing %s leaves %s of its %s without a node."
                        .formatted(
                            worst.zone(),
                            Words.number(worst.unschedulable()),
                            Words.count(worst.displaced(), "pod"))));
    note(
        Risk.Kind.HOST_LOSS,
        n -> Words.count(n, "workload", "goes", "go") + " down with one node",
        "for good");
    note(
        Risk.Kind.HPA_MAX,
        n ->
            Words.count(n, "autoscaler")
                + " cannot reach "
                + (n == 1 ? "its" : "their")
                + " maximum on the present nodes",
        "");
    note(Risk.Kind.NO_SURGE, n -> Words.count(n, "rollout") + " cannot surge", "would stall");
    for (Risk.Kind kind : now.unknownRisks()) {
      notes.add(
          "The "
              + kind
              + " risks cannot be told, as "
              + (kind == Risk.Kind.ZONE_LOSS
                  ? "not every node has a zone."
                  : "the input has no controllers or autoscalers."));
    }
  }

  private void note(Risk.Kind kind, IntFunction<String> finding, String ifSevere) {
    List<Risk> risks = now.risks(kind);
    List<Risk> severe = risks.stream().filter(Risk::severe).toList();
    if (!risks.isEmpty()) {
      String share =
          severe.isEmpty() || ifSevere.isEmpty()
              ? ""
              : severe.size() == risks.size()
                  ? (kind == Risk.Kind.NO_SURGE ? ", and " : " ") + ifSevere
                  : ", " + Words.number(severe.size()) + " of them " + ifSevere;
      notes.add(
          finding.apply(risks.size())
              + share
              + ": "
              + subjects(severe.isEmpty() ? risks : severe)
              + ".");
    }
  }

  private static String subjects(List<Risk> risks) {
    return Words.some(risks.stream().map(risk -> risk.subject().toString()).toList());
  }

  private void savings() {
    if (now.savings().isEmpty()) {
      notes.add(
          "No node has a price, so the savings are unknown; give --node-groups or --instance-types.");
      return;
    }
    Savings savings = now.savings().get();
    String cost = "The nodes cost " + overview.money().rate(savings.costPerHour());
    notes.add(
        savings.perHour() == 0
            ? cost
                + (savings.atLeast()
                    ? ". A short search saves nothing; consolidate searches further."
                    : ", and consolidate would save nothing.")
            : "%s; consolidate would save %s%s%%, or %s."
                .formatted(
                    cost,
                    savings.atLeast() ? "at least " : "",
                    Words.percent(savings.perHour(), savings.costPerHour()),
                    overview.money().rate(savings.perHour())));
  }

  /** The kinds take turns, so that a screen shows the worst of each. New risks come first. */
  private Table riskTable(String title, List<Risk> risks, List<Risk> newRisks) {
    Set<Risk> fresh = Set.copyOf(newRisks);
    Map<List<Object>, Integer> seen = new HashMap<>();
    Map<Risk, Integer> turns = new HashMap<>();
    risks.forEach(
        risk ->
            turns.put(
                risk,
                seen.merge(
                    List.of(risk.kind(), risk.severe(), fresh.contains(risk)), 1, Integer::sum)));
    List<Risk> rows =
        risks.stream()
            .sorted(
                Comparator.comparing((Risk risk) -> !fresh.contains(risk))
                    .thenComparing(risk -> !risk.severe())
                    .thenComparingInt(risk -> turns.getOrDefault(risk, 0)))
            .toList();
    return Table.of(
        title,
        List.of("Risk", "Severe", "Of", "Pods", "Cause"),
        rows,
        risk ->
            List.of(
                Cell.text(risk.kind() + (fresh.contains(risk) ? " (new)" : "")),
                Cell.text(risk.severe() ? "yes" : "no"),
                Cell.text(risk.subject().toString()),
                Cell.count(risk.pods()),
                Cell.text(risk.cause())));
  }

  private Table roomTable() {
    Map<WorkloadId, Room> earlier = new HashMap<>();
    overview
        .before()
        .ifPresent(then -> then.workloads().forEach(each -> earlier.put(each.workload(), each)));
    return Table.of(
        "Room for more replicas, each workload alone",
        List.of("Workload", "Replicas", "Room", "Limit"),
        now.workloads(),
        each -> {
          Room then = earlier.getOrDefault(each.workload(), each);
          return List.of(
              Cell.text(each.workload().toString()),
              changed(Words.number(then.replicas()), Words.number(each.replicas())),
              changed(room(then), room(each)),
              Cell.text(each.limit()));
        });
  }

  private static String room(Room room) {
    return Words.number(room.room()) + (room.atLeast() ? "+" : "");
  }

  private static Cell changed(String then, String now) {
    return new Cell.Figure(then.equals(now) ? now : now + " (was " + then + ")");
  }
}
