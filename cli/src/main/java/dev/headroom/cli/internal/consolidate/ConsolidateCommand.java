package dev.headroom.cli.internal.consolidate;

import dev.headroom.cli.internal.command.AddedWorkloads;
import dev.headroom.cli.internal.command.ClusterQuestion;
import dev.headroom.cli.internal.command.DrainOptions;
import dev.headroom.cli.internal.command.GroupOptions;
import dev.headroom.cli.internal.command.GrowthOptions;
import dev.headroom.cli.internal.command.LimitOptions;
import dev.headroom.cli.internal.command.NodeChoice;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.estimator.consolidation.ConsolidationPlan;
import dev.headroom.estimator.consolidation.ConsolidationPlanner;
import dev.headroom.estimator.consolidation.ConsolidationRequest;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaleup.ClusterLimits;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "consolidate",
    description = "How cheaply could this cluster run, and by which steps?",
    footer =
        "  headroom consolidate --cluster examples/cluster.yaml --node-groups"
            + " examples/node-groups.yaml")
public final class ConsolidateCommand extends ClusterQuestion {
  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      order = 9,
      description = "Delete or replace only these nodes.")
  @Nullable NodeChoice candidates;

  @Option(
      names = "--max-moves",
      paramLabel = "N",
      order = 10,
      description = "End the plan before the step that would pass this many moves in all.")
  int maxMoves = Integer.MAX_VALUE;

  @Mixin final DrainOptions rules = new DrainOptions();
  @Mixin final AddedWorkloads added = new AddedWorkloads();
  @Mixin final GroupOptions groups = new GroupOptions();
  @Mixin final GrowthOptions growth = new GrowthOptions();
  @Mixin final LimitOptions work = new LimitOptions();

  public ConsolidateCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  protected Report ask(Progress progress) throws IOException {
    if (maxMoves < 0) {
      throw new UsageException("--max-moves must be 0 or more, but is " + maxMoves);
    }
    ClusterLimits clusterLimits = growth.limits();
    ScaleDownRequest.Builder scaleDown =
        rules
            .request()
            .now(scheduler.now)
            .progress((done, total) -> progress.show("Consolidating", done, total));
    Subject subject = load(added.paths, progress);
    checkQuotas(subject);
    boolean deployed = added.deploy(subject, work.limits(), scheduler.now, warnings::add);
    scaleDown
        .candidates(DrainOptions.candidates(candidates, subject.cluster()))
        .pendingPods(subject.cluster().pendingPods())
        .groups(groups.read(subject.cluster(), files, warnings::add));
    ConsolidationRequest request =
        ConsolidationRequest.of(scaleDown.build())
            .withClusterLimits(clusterLimits)
            .withMaxMoves(maxMoves);
    ConsolidationPlan plan =
        new ConsolidationPlanner(subject.checker(), work.limits())
            .plan(subject.snapshot(), request);
    warnings.addAll(plan.warnings());
    return new ConsolidateReport(plan, deployed, subject.snapshot(), money());
  }
}
