package dev.headroom.cli.internal.capacity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.cli.internal.command.ClusterQuestion;
import dev.headroom.cli.internal.load.LoadOptions;
import dev.headroom.cli.internal.report.Escape;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Cluster;
import dev.headroom.estimator.capacity.CapacityGate;
import dev.headroom.estimator.capacity.CapacityReport;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.service.CapacityMonitor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "report",
    description = "How much room is left, where, and what is at risk?",
    footer =
        "  headroom report --cluster examples/cluster.yaml --node-groups examples/node-groups.yaml")
public final class ReportCommand extends ClusterQuestion {
  @Option(
      names = "--since",
      paramLabel = "DUMP",
      order = 7,
      description =
          "An earlier state of the cluster, to show what has changed. Repeatable, like --cluster.")
  List<Path> since = new ArrayList<>();

  @Mixin final SurveyOptions options = new SurveyOptions();
  @Mixin final Thresholds thresholds = new Thresholds();
  @Mixin final LoadOptions load = new LoadOptions();

  public ReportCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  protected boolean hasGauges() {
    return true;
  }

  @Override
  protected Report ask(Progress progress) throws IOException {
    Function<Optional<CapacityReport>, CapacityGate> gate = thresholds.gate(!since.isEmpty());
    options.keep(files);
    Subject subject = load.applyTo(load(List.of(), progress), warnings::add);
    if (subject.cluster().nodes().isEmpty()) {
      throw new UsageException("the cluster has no node to report on");
    }
    Optional<CapacityReport> before =
        since.isEmpty() ? Optional.empty() : Optional.of(earlier(subject, progress));
    progress.show("Surveying the cluster");
    CapacityReport now =
        options.survey(subject.cluster(), subject.checker(), files, scheduler.now, warnings::add);
    List<String> breaches = gate.apply(before).breaches(now);
    Report answer =
        load.qualify(new Overview(now, before, breaches, thresholds.isGiven(), money()));
    return new WithGauges(answer, now.withUnsimulated(unsimulated()), scheduler.now);
  }

  /** The earlier state is as it was: no workload is resized, and its doubts are over. */
  private CapacityReport earlier(Subject subject, Progress progress) {
    progress.show("Surveying the earlier state");
    Cluster cluster = KubernetesReader.readCluster(files.of(since), scheduler.choice());
    if (cluster.nodes().isEmpty()) {
      throw new UsageException("--since: " + since.get(0) + " has no node");
    }
    return options.survey(cluster, subject.checker(), files, scheduler.now, doubt -> {});
  }

  private record WithGauges(Report answer, CapacityReport capacity, Instant time)
      implements Report {
    @Override
    public boolean passes() {
      return answer.passes();
    }

    @Override
    public Page page() {
      return answer.page();
    }

    @Override
    public Fields fields() {
      return answer.fields();
    }

    @Override
    public void writeGauges(List<String> warnings, OutputStream out) throws IOException {
      for (String warning : warnings) {
        out.write(("# Warning: " + Escape.visible(warning) + "\n").getBytes(UTF_8));
      }
      out.write(CapacityMonitor.gauges(capacity, time).getBytes(UTF_8));
    }
  }
}
