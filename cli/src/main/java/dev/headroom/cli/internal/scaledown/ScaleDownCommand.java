package dev.headroom.cli.internal.scaledown;

import dev.headroom.cli.internal.command.AddedWorkloads;
import dev.headroom.cli.internal.command.ClusterQuestion;
import dev.headroom.cli.internal.command.DrainOptions;
import dev.headroom.cli.internal.command.GroupOptions;
import dev.headroom.cli.internal.command.LimitOptions;
import dev.headroom.cli.internal.command.NodeChoice;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.core.LabelSelector;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaledown.ScaleDownPlanner;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "scale-down",
    description = "Which nodes can go, and where do their pods move?",
    footer =
        "  headroom scale-down --cluster examples/cluster.yaml --node-groups"
            + " examples/node-groups.yaml")
public final class ScaleDownCommand extends ClusterQuestion {
  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      order = 10,
      description = "Consider only these nodes. --check then asks that all of them can go.")
  @Nullable NodeChoice candidates;

  @Mixin final DrainOptions rules = new DrainOptions();
  @Mixin final AddedWorkloads added = new AddedWorkloads();
  @Mixin final GroupOptions groups = new GroupOptions();
  @Mixin final LimitOptions work = new LimitOptions();

  public ScaleDownCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  protected Report ask(Progress progress) throws IOException {
    ScaleDownRequest.Builder request =
        rules
            .request()
            .now(scheduler.now)
            .progress((done, total) -> progress.show("Draining nodes", done, total));
    Subject subject = load(added.paths, progress);
    checkQuotas(subject);
    boolean deployed = added.deploy(subject, work.limits(), scheduler.now, warnings::add);
    request
        .candidates(DrainOptions.candidates(candidates, subject.cluster()))
        .pendingPods(subject.cluster().pendingPods())
        .groups(groups.read(subject.cluster(), files, warnings::add));
    ScaleDownPlan plan =
        new ScaleDownPlanner(subject.checker(), work.limits())
            .plan(subject.snapshot(), request.build());
    warnings.addAll(plan.warnings());
    return new ScaleDownReport(
        plan,
        deployed,
        candidates == null ? LabelSelector.NOTHING : candidates.selector(),
        subject.snapshot(),
        money());
  }
}
