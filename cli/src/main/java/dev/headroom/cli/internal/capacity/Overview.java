package dev.headroom.cli.internal.capacity;

import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.core.Resources;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.capacity.CapacityReport;
import dev.headroom.estimator.capacity.CapacityReport.Area;
import dev.headroom.estimator.capacity.CapacityReport.Risk;
import dev.headroom.estimator.capacity.CapacityReport.Savings;
import java.util.List;
import java.util.Optional;

/**
 * A capacity report, as an answer.
 *
 * @param before the report of an earlier state, to compare with
 * @param hasThresholds whether the breaches are of thresholds that the user set
 */
record Overview(
    CapacityReport now,
    Optional<CapacityReport> before,
    List<String> breaches,
    boolean hasThresholds,
    Money money)
    implements Report {
  @Override
  public boolean passes() {
    return breaches.isEmpty();
  }

  @Override
  public Page page() {
    return new OverviewPage(this).page();
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("passes", passes())
        .put("breaches", breaches)
        .putAll(figures(now))
        .list("risks", now.risks(), Overview::fields)
        .list("unknownRisks", now.unknownRisks(), Risk.Kind::toString)
        .put(
            "since",
            before
                .map(
                    then ->
                        figures(then)
                            .list("newRisks", now.risksBeyond(then), Overview::fields)
                            .list("resolvedRisks", then.risksBeyond(now), Overview::fields))
                .orElse(null));
  }

  private static Fields figures(CapacityReport report) {
    return new Fields()
        .put("total", fields(report.total()))
        .list(
            "pools",
            report.pools(),
            each -> new Fields().put("pool", each.pool()).putAll(fields(each)))
        .list(
            "zones",
            report.zones(),
            each -> new Fields().put("zone", each.zone()).putAll(fields(each)))
        .list(
            "areas",
            report.areas(),
            each ->
                new Fields().put("pool", each.pool()).put("zone", each.zone()).putAll(fields(each)))
        .list(
            "workloads",
            report.workloads(),
            each ->
                fields(each.workload())
                    .put("replicas", each.replicas())
                    .put("room", each.room())
                    .put("atLeast", each.atLeast())
                    .put("limit", each.limit().isEmpty() ? null : each.limit()))
        .put(
            "pending",
            new Fields()
                .put("fitting", report.pending().fitting())
                .put("setAside", report.pending().setAside())
                .put("unschedulable", report.pending().unschedulable()))
        .list(
            "zoneLosses",
            report.zoneLosses(),
            each ->
                new Fields()
                    .put("zone", each.zone())
                    .put("displaced", each.displaced())
                    .put("unschedulable", each.unschedulable()))
        .put("savings", report.savings().map(Overview::fields).orElse(null));
  }

  private static Fields fields(Area area) {
    return new Fields()
        .put("nodes", area.nodes())
        .put("closedNodes", area.closedNodes())
        .put("allocatable", amounts(area, area.allocatable()))
        .put("requested", amounts(area, area.requested()))
        .put("free", amounts(area, area.free()))
        .put("stranded", amounts(area, area.stranded()))
        .put("largestPod", amounts(area.largestPod().names(), area.largestPod()));
  }

  private static Fields amounts(Area area, Resources amounts) {
    return amounts(area.allocatable().names(), amounts);
  }

  /** Numbers in cores, bytes or units, which a script can add and divide. */
  private static Fields amounts(List<String> names, Resources amounts) {
    Fields fields = new Fields();
    for (String name : names) {
      long amount = amounts.get(name);
      if (name.equals(Resources.CPU)) {
        fields.put(name, amount / 1e3);
      } else {
        fields.put(name, amount);
      }
    }
    return fields;
  }

  private static Fields fields(WorkloadId id) {
    return new Fields().put("name", id.toString()).put("kind", id.owner().kind());
  }

  private static Fields fields(Risk risk) {
    return new Fields()
        .put("risk", risk.kind().toString())
        .putAll(fields(risk.subject()))
        .put("pods", risk.pods())
        .put("where", risk.where().isEmpty() ? null : risk.where())
        .put("severe", risk.severe())
        .put("cause", risk.cause());
  }

  private static Fields fields(Savings savings) {
    return new Fields()
        .put("costPerHour", savings.costPerHour())
        .put("savingsPerHour", savings.perHour())
        .put("savingsUpperBound", savings.mostPerHour())
        .put("atLeast", savings.atLeast())
        .put("removedNodes", savings.removedNodes())
        .put("addedNodes", savings.addedNodes())
        .put("moves", savings.moves());
  }
}
