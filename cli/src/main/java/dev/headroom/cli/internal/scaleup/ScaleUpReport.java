package dev.headroom.cli.internal.scaleup;

import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Growths;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.core.NodeGroup;
import dev.headroom.estimator.scaleup.Decision;
import dev.headroom.estimator.scaleup.ExpansionOption;
import dev.headroom.estimator.scaleup.GroupGrowth;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.UpcomingNode;
import dev.headroom.snapshot.ClusterView;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which nodes to add. */
record ScaleUpReport(ScaleUpPlan plan, Packing packing, ClusterView cluster, Money money)
    implements Report {
  @Override
  public boolean passes() {
    return plan.isComplete() && !fellBack();
  }

  @Override
  public Page page() {
    return new ScaleUpPage(plan, fellBack() ? Packing.FIRST_FIT : packing, cluster, money).build();
  }

  @Override
  public Fields fields() {
    Map<String, String> groupOfNewNode = new HashMap<>();
    plan.newNodes()
        .forEach(added -> groupOfNewNode.put(added.node().name(), added.group().displayName()));
    return new Fields()
        .put("newNodes", plan.newNodes().size())
        .put("lowerBound", plan.lowerBound())
        .put("costPerHour", plan.costPerHour())
        .put("costLowerBound", plan.costLowerBound())
        .put("packing", (fellBack() ? Packing.FIRST_FIT : packing).toString())
        .put("stoppedBy", Growths.describe(plan.stoppedBy()))
        .put("groups", Growths.fields(plan.groups()))
        .list("nodes", plan.newNodes(), Growths::fields)
        .list("upcoming", plan.upcoming(), this::upcoming)
        .list(
            "placements",
            plan.placements(),
            placement ->
                new Fields()
                    .put("pod", placement.pod().id())
                    .put("node", placement.node())
                    .put("group", groupOfNewNode.get(placement.node())))
        .list("unschedulable", plan.unschedulable(), Refusals::fields)
        .list("setAside", plan.setAside(), Refusals::fields)
        .list("decisions", plan.decisions(), ScaleUpReport::decision);
  }

  private Fields upcoming(UpcomingNode coming) {
    String group =
        plan.groups().stream()
            .map(GroupGrowth::group)
            .filter(each -> each.name().equals(coming.group()))
            .map(NodeGroup::displayName)
            .findFirst()
            .orElse(coming.group());
    return new Fields()
        .put("name", coming.node().name())
        .put("group", group)
        .put("registered", coming.registered());
  }

  private static Fields decision(Decision decision) {
    return option(decision.chosen().group(), decision.chosen())
        .list(
            "rejected",
            decision.rejected(),
            lost -> option(lost.group(), lost.option()).put("reason", lost.reason()));
  }

  private static Fields option(NodeGroup group, @Nullable ExpansionOption option) {
    return new Fields()
        .put("group", group.name())
        .put("newNodes", option == null ? 0 : option.newNodes())
        .put("pods", option == null ? 0 : option.pods());
  }

  /** A first-fit plan does not show that the scheduler would place every pod. */
  private boolean fellBack() {
    return plan.stoppedBy().stream()
        .anyMatch(
            limit ->
                limit.kind() == ReachedLimit.Kind.TIME
                    && limit.subject().equals(ReachedLimit.PACKING));
  }
}
