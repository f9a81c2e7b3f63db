package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Growths;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** Workloads to run in the cluster before a question about what it runs. */
public final class AddedWorkloads {
  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      order = 2,
      description = "Workloads to add first, where the scheduler would put them. Repeatable.")
  public List<Path> paths = new ArrayList<>();

  /** Adds their pods to the snapshot, and returns whether all of them fit. */
  public boolean deploy(
      ClusterQuestion.Subject subject, Limits limits, Instant now, Consumer<String> warned) {
    return deploy(subject, List.of(), limits, now, warned);
  }

  /** Likewise, after some pods that are pending. */
  public boolean deploy(
      ClusterQuestion.Subject subject,
      List<Pod> first,
      Limits limits,
      Instant now,
      Consumer<String> warned) {
    if (paths.isEmpty() && first.isEmpty()) {
      return true;
    }
    ScaleUpPlan plan = subject.headroom().deploy(first, subject.workloads(), limits, now);
    plan.warnings().forEach(warned);
    // The plan also moves the pods of nodes that are leaving, which are no added ones.
    List<Unplaced> left =
        plan.unschedulable().stream()
            .filter(
                each ->
                    subject.snapshot().nodeOf(each.pod().namespace(), each.pod().name()).isEmpty())
            .toList();
    if (!left.isEmpty()) {
      boolean late =
          plan.stoppedBy().stream().anyMatch(limit -> limit.kind() == ReachedLimit.Kind.TIME);
      warned.accept(
          Words.count(left.size(), "added pod", "finds", "find")
              + " no node to begin with: "
              + (late
                  ? "the time limit is reached"
                  : Objects.requireNonNullElseGet(
                      Growths.describe(plan.stoppedBy()), () -> Refusals.binding(left))));
    }
    return left.isEmpty();
  }
}
