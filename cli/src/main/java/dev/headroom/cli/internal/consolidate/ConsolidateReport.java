package dev.headroom.cli.internal.consolidate;

import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Growths;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.estimator.consolidation.ConsolidationPlan;
import dev.headroom.estimator.consolidation.ConsolidationPlan.Holdback;
import dev.headroom.estimator.consolidation.ConsolidationPlan.Step;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.Set;

/**
 * How cheaply a cluster could run.
 *
 * @param deployed whether all the added workloads fit
 */
record ConsolidateReport(
    ConsolidationPlan plan, boolean deployed, ClusterSnapshot cluster, Money money)
    implements Report {
  @Override
  public boolean passes() {
    return deployed
        && plan.stoppedBy().isEmpty()
        && plan.costPerHour().isPresent()
        && plan.holdbacks().stream()
            .filter(
                each -> each.cause() != Cause.NOT_A_WORKER && each.cause() != Cause.NOT_A_CANDIDATE)
            .flatMap(each -> each.nodes().stream())
            .noneMatch(Set.copyOf(plan.unpriced())::contains);
  }

  @Override
  public Page page() {
    return new ConsolidatePage(plan, cluster, money).build();
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("costPerHourBefore", plan.costPerHourBefore())
        .put("costPerHour", plan.costPerHour())
        .put("costLowerBound", plan.costLowerBound())
        .put("moves", plan.moves())
        .put("unpriced", plan.unpriced().isEmpty() ? null : plan.unpriced())
        .put("stoppedBy", plan.stoppedBy().map(Refusals::describe).orElse(null))
        .list("steps", plan.steps(), ConsolidateReport::step)
        .list("holdbacks", plan.holdbacks(), ConsolidateReport::holdback);
  }

  private static Fields step(Step step) {
    return new Fields()
        .put("savingsPerHour", step.savingsPerHour())
        .list("add", step.add(), Growths::fields)
        .list(
            "moves",
            step.moves(),
            move -> new Fields().put("pod", move.pod().id()).put("to", move.node()))
        .put("remove", step.remove());
  }

  private static Fields holdback(Holdback holdback) {
    return new Fields()
        .put("cause", Words.of(holdback.cause()))
        .put("reason", holdback.reason())
        .put("waits", holdback.waits() ? true : null)
        .put("wastePerHour", holdback.wastePerHour())
        .put("nodes", holdback.nodes());
  }
}
