package dev.headroom.cli.internal.changes;

import dev.headroom.cli.internal.command.ClusterQuestion;
import dev.headroom.cli.internal.command.GrowthOptions;
import dev.headroom.core.NodeGroup;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.timeline.Autoscaling;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Whether the autoscaler takes part in a change. */
final class GrowOption {
  @Option(
      names = "--grow",
      order = 99,
      description = "Let the autoscaler add nodes for the pods that stay pending.")
  boolean grows;

  @Mixin final GrowthOptions limits = new GrowthOptions();

  Autoscaling autoscaling(ClusterQuestion.Subject subject, List<NodeGroup> groups, Instant now) {
    boolean pools = groups.stream().anyMatch(group -> group.pool() != null);
    ScaleUpPlanner planner =
        ScaleUpPlanner.builder(subject.checker())
            .packing(pools ? PackingMode.cheapest() : PackingMode.firstFit())
            .build();
    return new Autoscaling(planner, groups, limits.limits(), now);
  }
}
