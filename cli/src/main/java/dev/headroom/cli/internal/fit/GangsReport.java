package dev.headroom.cli.internal.fit;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Growths;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Victims;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.gangs.GangEstimate;
import dev.headroom.estimator.gangs.Obstacle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** How many whole gangs of each kind fit, and where. */
record GangsReport(List<GangEstimate> gangs, boolean all) {
  private static final int DETAILED_GANGS = 10;

  static boolean isEnough(GangEstimate gang) {
    return gang.placed().size() >= gang.wanted();
  }

  /** Returns what binds, as a sentence names it. */
  static String describe(Obstacle obstacle) {
    String stoppedBy = obstacle.stoppedBy().map(Refusals::describe).orElse(null);
    String sizes = Growths.describe(obstacle.growthLimits());
    return sizes != null && stoppedBy == null && obstacle.quota().isEmpty()
        ? sizes
        : Refusals.binding(stoppedBy, obstacle.quota(), obstacle.reasons())
            + obstacle.blocked().map(part -> ", for " + part).orElse("");
  }

  /** Of a gang that is one workload, there is no need to say which was refused. */
  static String limitOf(GangEstimate gang) {
    Obstacle next = gang.next();
    return describe(
        gang.members().size() > 1
            ? next
            : new Obstacle(
                Optional.empty(),
                next.reasons(),
                next.quota(),
                next.stoppedBy(),
                next.growthLimits()));
  }

  Fields addTo(Fields fields) {
    return gangs.isEmpty() ? fields : fields.list("gangs", gangs, GangsReport::fields);
  }

  private static Fields fields(GangEstimate gang) {
    Obstacle next = gang.next();
    return new Fields()
        .put("kind", gang.gang().kind())
        .put("name", gang.id())
        .put("workloads", gang.members().stream().map(Workload::id).toList())
        .put("size", gang.size())
        .put("minimum", gang.minimum())
        .put("wanted", gang.wanted())
        .put("fit", gang.placed().size())
        .put("newNodes", gang.newNodes())
        .list("placements", gang.placed(), GangsReport::fields)
        .put("limitedBy", limitOf(gang))
        .put("reasons", next.reasons())
        .put("quota", next.quota().map(Refusals::fields).orElse(null))
        .put("stoppedBy", next.stoppedBy().map(Refusals::describe).orElse(null));
  }

  private static Fields fields(GangEstimate.Placed placed) {
    Fields fields = new Fields().put("domains", placed.domains()).put("nodes", placed.nodes());
    return placed.preemptions().isEmpty()
        ? fields
        : fields.list("preemptions", placed.preemptions(), Victims::fields);
  }

  /** Returns what the gangs that are asked for cost in victims, if anything. */
  static List<String> cost(GangEstimate gang) {
    List<Preemption> all =
        gang.placed().stream()
            .limit(gang.wanted())
            .flatMap(each -> each.preemptions().stream())
            .toList();
    long free = gang.placed().stream().takeWhile(each -> each.preemptions().isEmpty()).count();
    return free == gang.placed().size()
        ? List.of()
        : List.of(
            "Without preemption %s; what it asks for preempts %s."
                .formatted(
                    Words.count(free, "gang", "fits", "fit"),
                    all.isEmpty() ? "none" : Victims.describe(all)));
  }

  List<GangEstimate> tightestFirst() {
    return gangs.stream()
        .sorted(Comparator.comparingDouble(gang -> (double) gang.placed().size() / gang.wanted()))
        .toList();
  }

  static String answer(GangEstimate gang) {
    int fit = gang.placed().size();
    return "%s%s of %s %s%s; it asks for %s."
        .formatted(
            gang.next().stoppedBy().isEmpty() ? "" : "At least ",
            Words.count(fit, "whole gang"),
            name(gang),
            fit == 1 ? "fits" : "fit",
            gang.newNodes() == 0 ? "" : ", with " + Words.count(gang.newNodes(), "new node"),
            Words.number(gang.wanted()));
  }

  private static String name(GangEstimate gang) {
    return gang.gang().kind() + " " + gang.id();
  }

  List<Table> tables() {
    List<Table> tables = new ArrayList<>();
    tables.add(
        Table.of(
            "Each gang alone",
            List.of("Gang", "Pods", "Minimum", "Fit", "Wanted", "Limited by"),
            tightestFirst(),
            gang ->
                List.of(
                    Cell.text(name(gang)),
                    Cell.count(gang.size()),
                    Cell.count(gang.minimum()),
                    Cell.count(gang.placed().size()),
                    Cell.count(gang.wanted()),
                    Cell.text(limitOf(gang)))));
    tightestFirst().stream()
        .limit(all ? gangs.size() : DETAILED_GANGS)
        .forEach(gang -> tables.add(places(gang)));
    return tables;
  }

  private static Table places(GangEstimate gang) {
    return Table.of(
        "Where the gangs of " + name(gang) + " go",
        List.of("Gang", "Pods", "Domain", "Nodes"),
        IntStream.range(0, gang.placed().size()).boxed().toList(),
        index -> {
          GangEstimate.Placed placed = gang.placed().get(index);
          return List.of(
              Cell.count(index + 1L),
              Cell.count(placed.nodes().values().stream().mapToLong(pods -> pods).sum()),
              Cell.text(placed.domains().isEmpty() ? "any" : String.join(", ", placed.domains())),
              Cell.text(Words.some(List.copyOf(placed.nodes().keySet()))));
        });
  }
}
