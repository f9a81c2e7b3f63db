package dev.headroom.estimator.sizing;

import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.core.Resources;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.Fork;
import java.math.BigDecimal;
import java.util.List;

/** Plans as if every node had only a share of its CPU and memory. */
record UtilizationCap(double share, ScaleUpPlanner planner) {
  private static final List<String> CAPPED = List.of(Resources.CPU, Resources.MEMORY);

  UtilizationCap {
    if (!(share > 0 && share <= 1)) {
      throw new IllegalArgumentException(
          "the most utilization must be above 0 and at most 1, but is " + share);
    }
  }

  /** Returns a plan whose nodes and groups are the shrunken ones. */
  ScaleUpPlan plan(ClusterSnapshot snapshot, ScaleUpRequest request) {
    if (share == 1) {
      return planner.plan(snapshot, request);
    }
    ClusterLimits limits = request.clusterLimits();
    try (Fork unused = snapshot.openFork()) {
      snapshot.nodes().forEach(present -> snapshot.updateNode(shrunken(present.node())));
      return planner.plan(
          snapshot,
          request.toBuilder()
              .groups(request.groups().stream().map(this::shrunken).toList())
              .clusterLimits(new ClusterLimits(limits.maxNodes(), shrunken(limits.maxResources())))
              .build());
    }
  }

  private NodeGroup shrunken(NodeGroup group) {
    return group.toBuilder().template(shrunken(group.template())).build();
  }

  /** Its capacity stays, since a pool's limits count that. */
  private Node shrunken(Node node) {
    Resources capacity = node.capacity();
    for (String name : CAPPED) {
      capacity = capacity.with(name, NodePool.usageOf(node, name));
    }
    return node.toBuilder().capacity(capacity).allocatable(shrunken(node.allocatable())).build();
  }

  private Resources shrunken(Resources whole) {
    Resources part = whole;
    for (String name : CAPPED) {
      if (whole.has(name)) {
        part =
            part.with(
                name,
                BigDecimal.valueOf(share)
                    .multiply(BigDecimal.valueOf(whole.get(name)))
                    .longValue());
      }
    }
    return part;
  }
}
