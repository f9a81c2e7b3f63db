package dev.headroom.cli.internal.changes;

import dev.headroom.cli.internal.command.ClusterQuestion;
import dev.headroom.cli.internal.command.GroupOptions;
import dev.headroom.cli.internal.command.LimitOptions;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.core.Cluster;
import dev.headroom.core.Controller;
import dev.headroom.core.NodeGroup;
import dev.headroom.estimator.timeline.RolloutRequest;
import dev.headroom.estimator.timeline.RolloutResult;
import dev.headroom.estimator.timeline.RolloutSimulator;
import dev.headroom.kubernetes.Changes;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.kubernetes.Manifests;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "rollout",
    description = "If these manifests are applied, does each workload roll out, or stall?",
    footer = "  headroom rollout --cluster examples/running.yaml -f examples/release.yaml")
public final class RolloutCommand extends ClusterQuestion {
  @Option(
      names = {"-f", "--filename"},
      paramLabel = "PATH",
      required = true,
      order = 1,
      description = "Manifests, which replace the running workloads of their names. Repeatable.")
  List<Path> paths = new ArrayList<>();

  @Option(
      names = "--restart",
      order = 10,
      description = "Replace the pods of unchanged workloads too.")
  boolean restart;

  @Mixin final GrowOption grow = new GrowOption();
  @Mixin final GroupOptions groups = new GroupOptions();
  @Mixin final LimitOptions work = new LimitOptions();

  private List<Controller> applied = List.of();

  public RolloutCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  protected Manifests readManifests(
      Cluster cluster, List<Input> inputs, String namespace, List<Input> table) {
    Changes changes = KubernetesReader.readChanges(cluster, inputs, namespace, table);
    applied = changes.controllers();
    return changes.manifests();
  }

  @Override
  protected Report ask(Progress progress) throws IOException {
    Subject subject = load(paths, progress);
    List<NodeGroup> available =
        grow.grows
            ? groups.toGrow(subject.cluster(), subject.workloads(), files, warnings::add)
            : groups.forAdvice(subject.cluster(), subject.workloads(), files);
    RolloutRequest request =
        RolloutRequest.of(applied)
            .withPendingPods(subject.cluster().pendingPods())
            .withAutoscaling(grow.autoscaling(subject, available, scheduler.now), grow.grows);
    RolloutResult result =
        new RolloutSimulator(subject.checker(), work.limits())
            .simulate(subject.snapshot(), restart ? request.restarting() : request);
    warnings.addAll(result.aftermath().warnings());
    return new RolloutReport(result, money(), all);
  }
}
