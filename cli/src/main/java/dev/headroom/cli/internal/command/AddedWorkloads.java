package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Node;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** Workloads to run in the cluster before a question about what it runs. */
final class AddedWorkloads {
  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      order = 2,
      description = "Workloads to add first, where the scheduler would put them. Repeatable.")
  List<Path> paths = new ArrayList<>();

  /** Adds their pods to the snapshot, and returns whether all of them fit. */
  boolean deploy(
      ClusterQuestion.Subject subject, Limits limits, Instant now, Consumer<String> warned) {
    if (paths.isEmpty()) {
      return true;
    }
    ScaleUpPlan plan =
        ScaleUpPlanner.builder(subject.checker())
            .packing(PackingMode.scheduler())
            .limits(limits)
            .build()
            .plan(
                subject.snapshot(),
                ScaleUpRequest.builder()
                    .workloads(subject.workloads())
                    .expendableBelow(Integer.MIN_VALUE)
                    .now(now)
                    .build());
    plan.warnings().forEach(warned);
    Map<String, Node> started = new HashMap<>();
    plan.upcoming().forEach(upcoming -> started.put(upcoming.node().name(), upcoming.node()));
    for (Placement placement : plan.placements()) {
      // A node that is still starting has finished by the time that it runs a pod.
      Node node = started.remove(placement.node());
      if (node != null) {
        subject.snapshot().updateNode(node);
      }
      subject.snapshot().forceAddPod(placement.pod(), placement.node());
    }
    if (!plan.isComplete()) {
      warned.accept(
          Words.count(plan.unschedulable().size(), "added pod", "finds", "find")
              + " no node to begin with: "
              + Objects.requireNonNullElseGet(
                  Growths.describe(plan.stoppedBy()),
                  () -> Refusals.binding(plan.unschedulable())));
    }
    return plan.isComplete();
  }
}
