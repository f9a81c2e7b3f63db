package dev.headroom.cli.internal.changes;

import static java.util.Objects.requireNonNull;

import dev.headroom.cli.internal.command.ClusterQuestion;
import dev.headroom.cli.internal.command.GroupOptions;
import dev.headroom.cli.internal.command.LimitOptions;
import dev.headroom.cli.internal.command.NodeChoice;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Cluster;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.core.Share;
import dev.headroom.estimator.timeline.DrainRequest;
import dev.headroom.estimator.timeline.DrainResult;
import dev.headroom.estimator.timeline.DrainSimulator;
import dev.headroom.estimator.timeline.Upgrade;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "drain",
    description = "If these nodes are drained, or replaced in an upgrade, does it finish?",
    footer = "  headroom drain --cluster examples/running.yaml -l tier=general --replace")
public final class DrainCommand extends ClusterQuestion {
  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      required = true,
      order = 10,
      description = "The nodes to drain.")
  @Nullable NodeChoice nodes;

  @Option(
      names = "--force",
      order = 11,
      description = "Also evict the pods that have no controller.")
  boolean force;

  @Option(
      names = "--replace",
      order = 12,
      description = "An upgrade: replace each node by a new one of its group, in waves.")
  boolean replace;

  @Option(
      names = "--max-surge",
      paramLabel = "N",
      order = 13,
      description =
          "How many replacements, or what percentage, may join before their old nodes go. Default: 1.")
  @Nullable String maxSurge;

  @Option(
      names = "--max-unavailable",
      paramLabel = "N",
      order = 14,
      description =
          "How many nodes may go before their replacements join. Default: 0, or 1 with no surge.")
  @Nullable String maxUnavailable;

  @Option(
      names = "--onto",
      paramLabel = "NAME",
      order = 15,
      description =
          "Take the replacements from this node group, NodePool or instance type. Repeatable.")
  List<String> onto = new ArrayList<>();

  @Mixin final GrowOption grow = new GrowOption();
  @Mixin final GroupOptions groups = new GroupOptions();
  @Mixin final LimitOptions work = new LimitOptions();

  public DrainCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  protected Report ask(Progress progress) throws IOException {
    if (!replace && (maxSurge != null || maxUnavailable != null || !onto.isEmpty())) {
      throw new UsageException("--max-surge, --max-unavailable and --onto need --replace");
    }
    Share surge = share("--max-surge", maxSurge, 1);
    Share unavailable = share("--max-unavailable", maxUnavailable, surge.amount() == 0 ? 1 : 0);
    if (surge.amount() == 0 && unavailable.amount() == 0) {
      throw new UsageException("--max-surge and --max-unavailable cannot both be 0");
    }
    Subject subject = load(List.of(), progress);
    Cluster cluster = subject.cluster();
    NodeChoice chosen = requireNonNull(nodes);
    if (cluster.nodes().stream().noneMatch(node -> chosen.selector().matches(node.labels()))) {
      throw new UsageException("no node matches " + chosen.text());
    }
    List<NodeGroup> available =
        grow.grows
            ? groups.toGrow(cluster, files, warnings::add)
            : replace ? groups.read(cluster, files, warnings::add) : List.of();
    DrainRequest request =
        DrainRequest.of(chosen.selector()).withPendingPods(cluster.pendingPods());
    request = force ? request.forcing() : request;
    request =
        replace
            ? request.replacing(new Upgrade(surge, unavailable, available, targets(available)))
            : request;
    request =
        grow.grows
            ? request.withAutoscaling(grow.autoscaling(subject, available, scheduler.now))
            : request;
    DrainResult result =
        new DrainSimulator(subject.checker(), work.limits()).simulate(subject.snapshot(), request);
    warnings.addAll(result.aftermath().warnings());
    return new DrainReport(result, replace, money());
  }

  private static Share share(String flag, @Nullable String text, int fallback) {
    try {
      return text == null ? Share.of(fallback) : Share.parse(text);
    } catch (IllegalArgumentException e) {
      throw new UsageException(flag + " " + e.getMessage());
    }
  }

  private List<NodeGroup> targets(List<NodeGroup> available) {
    List<NodeGroup> targets = new ArrayList<>();
    for (String name : onto) {
      List<NodeGroup> named =
          available.stream()
              .filter(
                  group ->
                      name.equals(group.displayName())
                          || name.equals(group.template().labels().get(NodePool.INSTANCE_TYPE)))
              .toList();
      if (named.isEmpty()) {
        throw new UsageException(
            "--onto: no node group or NodePool is named "
                + name
                + " or offers such a type; describe one with --node-groups");
      }
      targets.addAll(named);
    }
    return targets;
  }
}
