package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.Progress;
import dev.headroom.cli.internal.Terminal;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.estimator.scaleup.Expander;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.solver.ColumnGeneration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "scale-up",
    description = "Which nodes must be added for the pending pods and the given workloads?",
    footer = {
      "  headroom scale-up --cluster examples/cluster.yaml -f examples/launch.yaml \\",
      "      --node-groups examples/node-groups.yaml --packing tight"
    })
final class ScaleUpCommand extends ClusterQuestion {
  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      order = 0,
      description = "Workloads to add: a file, a folder or -. Repeatable.")
  List<Path> workloads = new ArrayList<>();

  @Option(
      names = "--packing",
      paramLabel = "MODE",
      order = 10,
      description = "One of ${COMPLETION-CANDIDATES}. Default: first-fit.")
  Packing packing = Packing.FIRST_FIT;

  @Option(
      names = "--effort",
      paramLabel = "MULTIPLE",
      order = 10,
      description = "How long tight packing searches, as a multiple of the usual. Default: 1.")
  double effort = 1;

  @Option(
      names = "--expander",
      paramLabel = "NAMES",
      split = ",",
      hideParamSyntax = true,
      order = 11,
      description =
          "How to choose a group: a chain of least-waste, most-pods, least-nodes, price and"
              + " priority. Default: priority,price,least-waste.")
  List<String> expanders = new ArrayList<>();

  @Option(
      names = "--all-or-nothing",
      order = 12,
      description = "Place the workloads only if all their replicas can be placed.")
  boolean allOrNothing;

  @Option(
      names = "--expendable-pods-priority-cutoff",
      paramLabel = "N",
      order = 13,
      description = "Add no node for a pod below this priority. Default: ${DEFAULT-VALUE}.")
  int expendableBelow = ScaleUpRequest.DEFAULT_EXPENDABLE_BELOW;

  @Mixin final GroupOptions groups = new GroupOptions();
  @Mixin final GrowthOptions growth = new GrowthOptions();
  @Mixin final LimitOptions work = new LimitOptions();

  ScaleUpCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  Report ask(Progress progress) throws IOException {
    List<Expander> chain = expanders.stream().map(Expander::named).toList();
    ClusterLimits clusterLimits = growth.limits();
    PackingMode mode = mode();
    Subject subject = load(workloads, progress);
    ScaleUpPlanner.Builder planner =
        ScaleUpPlanner.builder(subject.checker())
            .packing(mode)
            .executor(ForkJoinPool.commonPool())
            .limits(work.limits());
    if (!chain.isEmpty()) {
      planner.expanders(chain);
    }
    ScaleUpRequest request =
        ScaleUpRequest.builder()
            .pods(subject.cluster().pendingPods())
            .workloads(subject.workloads())
            .groups(groups.toGrow(subject.cluster(), files, warnings::add))
            .clusterLimits(clusterLimits)
            .allOrNothing(allOrNothing)
            .expendableBelow(expendableBelow)
            .now(scheduler.now)
            .build();
    progress.show("Planning, with " + packing + " packing");
    ScaleUpPlan plan = planner.build().plan(subject.snapshot(), request);
    warnings.addAll(plan.warnings());
    return new ScaleUpReport(plan, packing, subject.snapshot());
  }

  private PackingMode mode() {
    return switch (packing) {
      case FIRST_FIT -> PackingMode.firstFit();
      case TIGHT -> PackingMode.tight(new ColumnGeneration(effort));
      case SCHEDULER -> PackingMode.scheduler();
    };
  }
}
