package dev.headroom.cli.internal.command;

import static java.util.Objects.requireNonNull;

import dev.headroom.cli.internal.Progress;
import dev.headroom.cli.internal.Terminal;
import dev.headroom.cli.internal.UsageException;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.core.NodeGroup;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageSimulator;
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
final class OutageCommand extends ClusterQuestion {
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

  @Mixin final AddedWorkloads added = new AddedWorkloads();
  @Mixin final GroupOptions groups = new GroupOptions();
  @Mixin final LimitOptions work = new LimitOptions();

  OutageCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  Report ask(Progress progress) throws IOException {
    if ((lose == null) == (each == null)) {
      throw new UsageException("give either --lose SELECTOR or --each LABEL");
    }
    Subject subject = load(added.paths, progress);
    boolean deployed = added.deploy(subject, work.limits(), scheduler.now, warnings::add);
    OutageSimulator simulator =
        new OutageSimulator(subject.checker(), work.limits())
            .withProgress((done, total) -> progress.show("Simulating outages", done, total));
    List<NodeGroup> growing = groups.read(subject.cluster(), files, warnings::add);
    if (!growing.isEmpty()) {
      simulator =
          simulator.withRecovery(
              ScaleUpPlanner.builder(subject.checker()).limits(work.limits()).build(),
              growing,
              scheduler.now);
    }
    OutageReport outcome =
        lose != null
            ? simulator.lose(subject.snapshot(), lose.text(), lose.selector())
            : simulator.each(subject.snapshot(), requireNonNull(each));
    warnings.addAll(outcome.warnings());
    return new OutagesReport(outcome, deployed, subject.snapshot(), all);
  }
}
