package dev.headroom.cli.internal.scaleup;

import dev.headroom.cli.internal.command.ClusterQuestion;
import dev.headroom.cli.internal.command.GroupOptions;
import dev.headroom.cli.internal.command.GrowthOptions;
import dev.headroom.cli.internal.command.LimitOptions;
import dev.headroom.cli.internal.load.LoadOptions;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.estimator.forecast.Forecast;
import dev.headroom.estimator.forecast.ScaleUpForecaster;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.estimator.scaleup.Expander;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.sizing.ClusterSizer;
import dev.headroom.estimator.sizing.Sizing;
import dev.headroom.solver.ColumnGeneration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
public final class ScaleUpCommand extends ClusterQuestion {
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
      description =
          "One of ${COMPLETION-CANDIDATES}. Default: cheapest, or first-fit with --expander.")
  @Nullable Packing chosenPacking;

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

  @Option(
      names = "--expected",
      order = 14,
      description =
          "Also play the plan out: the scheduler places by score, nodes are added for the pods"
              + " that it leaves, and so on.")
  boolean expected;

  @Option(
      names = "--output-cluster",
      paramLabel = "FILE",
      order = 23,
      description = "Save the planned cluster as a dump, which --cluster reads.")
  @Nullable Path plannedCluster;

  @Mixin final SizingOptions margins = new SizingOptions();
  @Mixin final LoadOptions sizes = new LoadOptions();
  @Mixin final GroupOptions groups = new GroupOptions();
  @Mixin final GrowthOptions growth = new GrowthOptions();
  @Mixin final LimitOptions work = new LimitOptions();

  public ScaleUpCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  protected Report ask(Progress progress) throws IOException {
    List<Expander> chain = expanders.stream().map(Expander::named).toList();
    ClusterLimits clusterLimits = growth.limits();
    PackingMode mode = mode();
    if (margins.isGiven() && expected) {
      throw new UsageException(
          "--expected plays out an autoscaler, which keeps no margins; leave out --survive and --max-utilization");
    }
    if (plannedCluster != null && sizes.isGiven()) {
      throw new UsageException(
          "--output-cluster cannot save resized workloads; leave out --hpa, --scale and --replicas");
    }
    if (plannedCluster != null) {
      keepInputs(Stream.concat(workloads.stream(), groups.paths.stream()).toList(), progress);
    }
    Subject subject = sizes.applyTo(load(workloads, progress), warnings::add);
    checkQuotas(subject);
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
            .groups(groups.toGrow(subject.cluster(), subject.workloads(), files, warnings::add))
            .clusterLimits(clusterLimits)
            .allOrNothing(allOrNothing)
            .expendableBelow(expendableBelow)
            .now(scheduler.now)
            .build();
    progress.show("Planning, with " + packing() + " packing");
    if (margins.isGiven()) {
      Sizing sizing =
          new ClusterSizer(subject.checker(), planner.build(), work.limits())
              .size(
                  subject.snapshot(),
                  request,
                  margins.share(),
                  margins.labels(subject.cluster(), request.groups()));
      return new SizingReport(report(sizing.plan(), subject, progress), sizing, margins.share());
    }
    if (!expected) {
      return report(planner.build().plan(subject.snapshot(), request), subject, progress);
    }
    Forecast forecast =
        new ScaleUpForecaster(subject.checker(), planner.build(), work.limits())
            .forecast(subject.snapshot(), request);
    return new ForecastReport(report(forecast.plan(), subject, progress), forecast, money());
  }

  private Report report(ScaleUpPlan plan, Subject subject, Progress progress) throws IOException {
    warnings.addAll(plan.warnings());
    if (plannedCluster != null) {
      savePlanned(plan, workloads, groups.paths, plannedCluster, progress);
    }
    return sizes.qualify(new ScaleUpReport(plan, packing(), subject.snapshot(), money()));
  }

  private Packing packing() {
    return Objects.requireNonNullElse(
        chosenPacking, expanders.isEmpty() ? Packing.CHEAPEST : Packing.FIRST_FIT);
  }

  private PackingMode mode() {
    return switch (packing()) {
      case CHEAPEST -> PackingMode.cheapest();
      case FIRST_FIT -> PackingMode.firstFit();
      case TIGHT -> PackingMode.tight(new ColumnGeneration(effort));
      case SCHEDULER -> PackingMode.scheduler();
    };
  }
}
