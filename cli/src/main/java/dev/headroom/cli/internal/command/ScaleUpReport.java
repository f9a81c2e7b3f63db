package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.NodeGroup;
import dev.headroom.estimator.scaleup.Decision;
import dev.headroom.estimator.scaleup.ExpansionOption;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.UpcomingNode;
import dev.headroom.snapshot.ClusterView;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which nodes to add. */
record ScaleUpReport(ScaleUpPlan plan, Packing packing, ClusterView cluster) implements Report {
  @Override
  public boolean passes() {
    return plan.isComplete();
  }

  @Override
  public Page page() {
    return new ScaleUpPage(plan, packing, cluster).build();
  }

  @Override
  public Fields fields() {
    Map<String, String> groupOfNewNode = new HashMap<>();
    plan.newNodes().forEach(added -> groupOfNewNode.put(added.node().name(), added.group().name()));
    return new Fields()
        .put("newNodes", plan.newNodes().size())
        .put("lowerBound", plan.lowerBound())
        .put("costPerHour", plan.costPerHour())
        .put("costLowerBound", plan.costLowerBound())
        .put("packing", packing.toString())
        .put("stoppedBy", Growths.describe(plan.stoppedBy()))
        .list("groups", plan.groups(), Growths::fields)
        .list("nodes", plan.newNodes(), ScaleUpReport::newNode)
        .list("upcoming", plan.upcoming(), ScaleUpReport::upcoming)
        .list(
            "placements",
            plan.placements(),
            placement ->
                new Fields()
                    .put("pod", placement.pod().id())
                    .put("node", placement.node())
                    .put("group", groupOfNewNode.get(placement.node())))
        .list("unschedulable", plan.unschedulable(), Refusals::fields)
        .list(
            "setAside",
            plan.setAside(),
            aside ->
                new Fields().put("pod", aside.pod().id()).put("reason", Words.of(aside.reason())))
        .list("decisions", plan.decisions(), ScaleUpReport::decision);
  }

  private static Fields newNode(NewNode added) {
    Map<String, Double> utilization = new LinkedHashMap<>();
    for (String resource : added.node().allocatable().names()) {
      utilization.put(resource, added.utilization(resource));
    }
    return new Fields()
        .put("name", added.node().name())
        .put("group", added.group().name())
        .put("utilization", utilization);
  }

  private static Fields upcoming(UpcomingNode coming) {
    return new Fields()
        .put("name", coming.node().name())
        .put("group", coming.group())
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
}
