package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.timeline.Autoscaling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the nodes that a scale-up plans, whenever a timeline has come to rest with pods pending. */
final class Autoscaler {
  final List<NewNode> added = new ArrayList<>();
  private final Timeline timeline;
  private final @Nullable Autoscaling settings;

  /** Null until the nodes that are on their way have been added. */
  private @Nullable List<NodeGroup> groups;

  /** Takes null for one that never adds a node. */
  Autoscaler(Timeline timeline, @Nullable Autoscaling settings) {
    this.timeline = timeline;
    this.settings = settings;
  }

  /**
   * Tries what may still move a timeline that has come to rest, and returns whether anything did.
   */
  boolean unstick() {
    return !timeline.simulation.deadline().isSpent()
        && (timeline.retry() || (settings != null && grow(settings)));
  }

  private boolean grow(Autoscaling autoscaling) {
    List<Pod> pods =
        timeline.queue.waiting().stream()
            .filter(each -> each.serial > 0 && each.pin.isEmpty())
            .map(each -> each.pod)
            .toList();
    if (pods.isEmpty()) {
      return false;
    }
    Simulation simulation = timeline.simulation;
    ScaleUpRequest.Builder request =
        ScaleUpRequest.builder().clusterLimits(autoscaling.limits()).now(autoscaling.now());
    if (groups == null) {
      new NodeSupply(simulation, request.groups(autoscaling.groups()).build())
          .warnings()
          .forEach(timeline::warn);
      groups = new ArrayList<>(autoscaling.groups());
      groups.replaceAll(group -> group.toBuilder().targetSize(0).build());
      timeline.queue.clusterChanged();
      if (timeline.retry()) {
        return true;
      }
    }
    Instant end = simulation.deadline().end();
    ScaleUpPlanner planner =
        end == null
            ? autoscaling.planner()
            : autoscaling.planner().withDeadline(end, simulation.deadline().limits().clock());
    ScaleUpPlan plan =
        planner.plan(simulation.snapshot(), request.groups(groups).pods(pods).build());
    plan.stoppedBy()
        .forEach(limit -> timeline.warn("the autoscaler stops, as " + limit.description()));
    for (NewNode node : plan.newNodes()) {
      new Blueprint(new NodeTemplate(node.node(), node.daemons()))
          .addTo(simulation.state(), node.node());
      added.add(node);
    }
    timeline.queue.clusterChanged();
    return timeline.retry();
  }
}
