package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.Progress;
import dev.headroom.cli.internal.Terminal;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.core.Workload;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.sets.SetEstimate;
import dev.headroom.estimator.sets.SetEstimator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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

  @Mixin final LimitOptions work = new LimitOptions();

  FitCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  Report ask(Progress progress) throws IOException {
    ClusterQuestion.Subject subject = load(workloads, progress);
    ReplicaEstimator estimator = new ReplicaEstimator(subject.checker(), work.limits());
    List<FitReport.Fit> fits = new ArrayList<>();
    for (Workload workload : subject.workloads()) {
      progress.show("Counting replicas of " + workload.id());
      ReplicaEstimate estimate = estimator.estimate(subject.snapshot(), workload.template());
      warnings.addAll(estimate.warnings());
      fits.add(new FitReport.Fit(workload, estimate));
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
}
