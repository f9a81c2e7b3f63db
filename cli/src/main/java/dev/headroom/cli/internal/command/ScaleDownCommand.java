package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.Progress;
import dev.headroom.cli.internal.Terminal;
import dev.headroom.cli.internal.UsageException;
import dev.headroom.cli.internal.report.Report;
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
final class ScaleDownCommand extends ClusterQuestion {
  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      order = 10,
      description = "Consider only these nodes. --check then asks that all of them can go.")
  @Nullable NodeChoice candidates;

  @Option(
      names = "--utilization-threshold",
      paramLabel = "SHARE",
      order = 11,
      description = "Consider only the nodes whose requests are below this share, from 0 to 1.")
  @Nullable Double threshold;

  @Option(
      names = "--skip-nodes-with-system-pods",
      paramLabel = "BOOL",
      arity = "0..1",
      fallbackValue = "true",
      order = 12,
      description = "Keep a node that has a kube-system pod with no budget. Default: true.")
  boolean skipSystemPods = true;

  @Option(
      names = "--skip-nodes-with-local-storage",
      paramLabel = "BOOL",
      arity = "0..1",
      fallbackValue = "true",
      order = 13,
      description = "Keep a node that has a pod with emptyDir or hostPath. Default: true.")
  boolean skipLocalStorage = true;

  @Option(
      names = "--skip-nodes-with-custom-controller-pods",
      paramLabel = "BOOL",
      arity = "0..1",
      fallbackValue = "true",
      order = 14,
      description = "Keep a node that has a pod of a custom controller. Default: false.")
  boolean skipCustomControllers;

  @Mixin final AddedWorkloads added = new AddedWorkloads();
  @Mixin final GroupOptions groups = new GroupOptions();
  @Mixin final LimitOptions work = new LimitOptions();

  ScaleDownCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  Report ask(Progress progress) throws IOException {
    ScaleDownRequest.Builder request =
        ScaleDownRequest.builder()
            .skipNodesWithSystemPods(skipSystemPods)
            .skipNodesWithLocalStorage(skipLocalStorage)
            .skipNodesWithCustomControllerPods(skipCustomControllers)
            .progress((done, total) -> progress.show("Draining nodes", done, total));
    if (threshold != null) {
      request.utilizationThreshold(threshold);
    }
    Subject subject = load(added.paths, progress);
    boolean deployed = added.deploy(subject, work.limits(), scheduler.now, warnings::add);
    if (candidates != null) {
      LabelSelector selector = candidates.selector();
      // A mistyped selector must not pass a check by selecting nothing.
      if (subject.cluster().nodes().stream().noneMatch(node -> selector.matches(node.labels()))) {
        throw new UsageException("no node matches " + candidates.text());
      }
      request.candidates(selector);
    }
    request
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
        subject.snapshot());
  }
}
