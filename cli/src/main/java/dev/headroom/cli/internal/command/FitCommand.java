package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.Progress;
import dev.headroom.cli.internal.Terminal;
import dev.headroom.cli.internal.UsageException;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Workload;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.estimator.scaleup.GrownReplicas;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.sets.SetEstimate;
import dev.headroom.estimator.sets.SetEstimator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "fit",
    description = "How many more replicas of each workload fit, each taken alone?",
    footer = "  headroom fit --cluster examples/cluster.yaml -f examples/web.yaml")
final class FitCommand extends ClusterQuestion {
  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      required = true,
      order = 0,
      description = "Workloads: a file, a folder or -. Repeatable.")
  List<Path> workloads = new ArrayList<>();

  @Option(
      names = "--together",
      order = 10,
      description = "Count whole sets, each with all the replicas of every workload.")
  boolean together;

  @Option(
      names = "--grow",
      order = 11,
      description =
          "Also count the nodes that the groups could add. --node-groups, --max-nodes-total and"
              + " --max-total imply it.")
  boolean grow;

  @Mixin final GroupOptions groups = new GroupOptions();
  @Mixin final GrowthOptions growth = new GrowthOptions();
  @Mixin final LimitOptions work = new LimitOptions();

  FitCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  Report ask(Progress progress) throws IOException {
    ClusterLimits clusterLimits = growth.limits();
    boolean grows = grow || groups.isGiven() || !clusterLimits.equals(ClusterLimits.NONE);
    if (grows && together) {
      throw new UsageException(
          "--together counts sets on the present nodes only; for growth, use scale-up"
              + " --all-or-nothing");
    }
    Subject subject = load(workloads, progress);
    Function<Workload, FitReport.Fit> counter =
        grows ? withGrowth(subject, clusterLimits) : onPresentNodes(subject);
    List<FitReport.Fit> fits = new ArrayList<>();
    for (Workload workload : subject.workloads()) {
      progress.show("Counting replicas of " + workload.id());
      FitReport.Fit fit = counter.apply(workload);
      warnings.addAll(fit.estimate().warnings());
      fits.add(fit);
    }
    FitReport alone = new FitReport(fits, subject.snapshot(), all);
    if (!together) {
      return alone;
    }
    progress.show("Counting whole sets");
    SetEstimate sets =
        new SetEstimator(subject.checker(), work.limits())
            .estimate(subject.snapshot(), subject.workloads());
    warnings.addAll(sets.warnings());
    return new SetsReport(sets, alone);
  }

  private Function<Workload, FitReport.Fit> onPresentNodes(Subject subject) {
    ReplicaEstimator estimator = new ReplicaEstimator(subject.checker(), work.limits());
    return workload ->
        new FitReport.Fit(
            workload, estimator.estimate(subject.snapshot(), workload.template()), null);
  }

  private Function<Workload, FitReport.Fit> withGrowth(Subject subject, ClusterLimits limits) {
    List<NodeGroup> growing = groups.toGrow(subject.cluster(), files, warnings::add);
    ScaleUpPlanner planner =
        ScaleUpPlanner.builder(subject.checker()).limits(work.limits()).build();
    return workload -> {
      GrownReplicas grown =
          planner.replicasWithGrowth(
              subject.snapshot(), workload.template(), growing, limits, scheduler.now);
      return new FitReport.Fit(workload, grown.estimate(), grown);
    };
  }
}
