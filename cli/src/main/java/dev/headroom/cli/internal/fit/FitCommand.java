package dev.headroom.cli.internal.fit;

import dev.headroom.cli.internal.command.ClusterQuestion;
import dev.headroom.cli.internal.command.GroupOptions;
import dev.headroom.cli.internal.command.GrowthOptions;
import dev.headroom.cli.internal.command.LimitOptions;
import dev.headroom.cli.internal.command.PreemptOption;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.gangs.Ensemble;
import dev.headroom.estimator.gangs.GangEstimate;
import dev.headroom.estimator.gangs.GangEstimator;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.estimator.scaleup.GrownReplicas;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.sets.SetEstimate;
import dev.headroom.estimator.sets.SetEstimator;
import dev.headroom.predicates.PredicateChecker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "fit",
    description = "How many more replicas of each workload fit, each taken alone?",
    footer = "  headroom fit --cluster examples/cluster.yaml -f examples/web.yaml")
public final class FitCommand extends ClusterQuestion {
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
  @Mixin final PreemptOption preempt = new PreemptOption();

  public FitCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  protected Report ask(Progress progress) throws IOException {
    ClusterLimits clusterLimits = growth.limits();
    boolean grows = grow || groups.isGiven() || !clusterLimits.equals(ClusterLimits.NONE);
    if (grows && together) {
      throw new UsageException(
          "--together counts sets on the present nodes only; for growth, use scale-up"
              + " --all-or-nothing");
    }
    Subject subject = load(workloads, progress).with(preempt::applyTo);
    List<NodeGroup> growing =
        grows
            ? groups.toGrow(subject.cluster(), subject.workloads(), files, warnings::add)
            : List.of();
    progress.show("Counting replicas");
    List<FitReport.Fit> fits =
        count(subject, subject.workloads(), grows ? growing : null, clusterLimits, work.limits());
    fits.forEach(fit -> warnings.addAll(fit.estimate().warnings()));
    // One replica more than fit without it is enough to tell that preemption would help.
    Predicate<FitReport.Fit> helped =
        fit ->
            !preempt.given
                && fit.stoppedBy() == null
                && fit.estimate().quota().isEmpty()
                && count(
                            subject.with(PredicateChecker::preempting),
                            List.of(fit.workload()),
                            grows ? growing : null,
                            clusterLimits,
                            work.limits().withMaxReplicas(fit.estimate().replicas() + 1))
                        .get(0)
                        .estimate()
                        .replicas()
                    > fit.estimate().replicas();
    FitReport alone = new FitReport(fits, subject.snapshot(), all, helped);
    if (!together) {
      GangEstimator estimator =
          new GangEstimator(
              subject.checker(),
              work.limits(),
              ScaleUpRequest.builder()
                  .groups(growing)
                  .clusterLimits(clusterLimits)
                  .now(scheduler.now)
                  .build());
      List<PartsReport.Whole> wholes = new ArrayList<>();
      List<GangEstimate> gangs = new ArrayList<>();
      for (Ensemble object : Ensemble.among(subject.workloads())) {
        progress.show("Placing the parts of " + object.id());
        wholes.add(
            new PartsReport.Whole(
                object,
                estimator
                    .together(subject.snapshot(), object.parts())
                    .map(GangsReport::describe)
                    .orElse(null)));
        gangs.addAll(estimator.count(subject.snapshot(), object.parts()));
      }
      return wholes.isEmpty() ? alone : new PartsReport(wholes, new GangsReport(gangs, all), alone);
    }
    progress.show("Counting whole sets");
    SetEstimate sets =
        new SetEstimator(subject.checker(), work.limits())
            .estimate(subject.snapshot(), subject.workloads());
    warnings.addAll(sets.warnings());
    return new SetsReport(sets, alone);
  }

  /** Counts on the present nodes if there are no groups, not even an empty list. */
  private List<FitReport.Fit> count(
      Subject subject,
      List<Workload> counted,
      @Nullable List<NodeGroup> growing,
      ClusterLimits sizes,
      Limits limits) {
    List<Pod> pods =
        counted.stream().map(each -> Ensemble.alone(each, subject.workloads())).toList();
    Executor threads = ForkJoinPool.commonPool();
    IntStream each = IntStream.range(0, pods.size());
    if (growing == null) {
      List<ReplicaEstimate> estimates =
          new ReplicaEstimator(subject.checker(), limits)
              .estimateEach(subject.snapshot(), pods, threads);
      return each.mapToObj(i -> new FitReport.Fit(counted.get(i), estimates.get(i), null)).toList();
    }
    List<GrownReplicas> grown =
        ScaleUpPlanner.builder(subject.checker())
            .limits(limits)
            .executor(threads)
            .build()
            .replicasOfEachWithGrowth(subject.snapshot(), pods, growing, sizes, scheduler.now);
    return each.mapToObj(
            i -> new FitReport.Fit(counted.get(i), grown.get(i).estimate(), grown.get(i)))
        .toList();
  }
}
