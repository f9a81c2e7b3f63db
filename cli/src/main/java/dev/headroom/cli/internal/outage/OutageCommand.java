package dev.headroom.cli.internal.outage;

import static java.util.Objects.requireNonNull;

import dev.headroom.cli.internal.command.AddedWorkloads;
import dev.headroom.cli.internal.command.ClusterQuestion;
import dev.headroom.cli.internal.command.GroupOptions;
import dev.headroom.cli.internal.command.GrowthOptions;
import dev.headroom.cli.internal.command.LimitOptions;
import dev.headroom.cli.internal.command.NodeChoice;
import dev.headroom.cli.internal.command.PreemptOption;
import dev.headroom.cli.internal.load.LoadOptions;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.NodeGroup;
import dev.headroom.estimator.outage.OutageGate;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.outage.OutageVerdict;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "outage",
    description = "What is stranded if some nodes fail, or if any one value of a label does?",
    footer = "  headroom outage --cluster examples/cluster.yaml --each topology.kubernetes.io/zone")
public final class OutageCommand extends ClusterQuestion {
  @Option(
      names = "--lose",
      paramLabel = "SELECTOR",
      order = 10,
      description = "Lose all the nodes that match a label selector.")
  @Nullable NodeChoice lose;

  @Option(
      names = "--each",
      paramLabel = "LABEL",
      order = 11,
      description = "Lose the nodes with each value of a label in turn: every zone, every host.")
  @Nullable String each;

  @Mixin final CheckOptions check = new CheckOptions();
  @Mixin final AddedWorkloads added = new AddedWorkloads();
  @Mixin final LoadOptions sizes = new LoadOptions();
  @Mixin final GroupOptions groups = new GroupOptions();
  @Mixin final GrowthOptions growth = new GrowthOptions();
  @Mixin final LimitOptions work = new LimitOptions();
  @Mixin final PreemptOption preempt = new PreemptOption();

  public OutageCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  protected Report ask(Progress progress) throws IOException {
    if ((lose == null) == (each == null)) {
      throw new UsageException("give either --lose SELECTOR or --each LABEL");
    }
    OutageGate gate = check.gate();
    ClusterLimits clusterLimits = growth.limits();
    Subject subject = sizes.applyTo(load(added.paths, progress), warnings::add);
    checkQuotas(subject);
    boolean deployed =
        added.deploy(subject, sizes.newPods(), work.limits(), scheduler.now, warnings::add);
    OutageSimulator simulator =
        new OutageSimulator(preempt.applyTo(subject.checker()), work.limits())
            .withProgress((done, total) -> progress.show("Simulating outages", done, total));
    List<NodeGroup> growing =
        check.autoscaler
            ? groups.toGrow(subject.cluster(), files, warnings::add)
            : groups.read(subject.cluster(), files, warnings::add);
    if (!growing.isEmpty()) {
      simulator =
          simulator.withRecovery(
              ScaleUpPlanner.builder(subject.checker()).limits(work.limits()).build(),
              growing,
              clusterLimits,
              scheduler.now);
    }
    OutageReport outcome =
        lose != null
            ? simulator.lose(subject.snapshot(), lose.text(), lose.selector())
            : simulator.each(subject.snapshot(), requireNonNull(each));
    warnings.addAll(outcome.warnings());
    OutageVerdict verdict = gate.judge(subject.snapshot(), outcome);
    warnings.addAll(verdict.warnings());
    return sizes.qualify(new OutagesReport(verdict, check, deployed, subject.snapshot(), all));
  }
}
