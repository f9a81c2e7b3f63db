package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What keeps a node, for the commands that remove nodes as an autoscaler would. */
public final class DrainOptions {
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

  @Option(
      names = "--strict-budgets",
      order = 15,
      description = "Spend only what each disruption budget allows now, with no refills.")
  boolean strictBudgets;

  /** Starts a request with these rules. */
  public ScaleDownRequest.Builder request() {
    ScaleDownRequest.Builder request =
        ScaleDownRequest.builder()
            .skipNodesWithSystemPods(skipSystemPods)
            .skipNodesWithLocalStorage(skipLocalStorage)
            .skipNodesWithCustomControllerPods(skipCustomControllers)
            .refillBudgets(!strictBudgets);
    if (threshold != null) {
      request.utilizationThreshold(threshold);
    }
    return request;
  }

  /** Returns the nodes that a user has chosen, or else all. */
  public static LabelSelector candidates(@Nullable NodeChoice choice, Cluster cluster) {
    if (choice == null) {
      return LabelSelector.EVERYTHING;
    }
    // A mistyped selector must not pass a check by selecting nothing.
    if (cluster.nodes().stream().noneMatch(node -> choice.selector().matches(node.labels()))) {
      throw new UsageException("no node matches " + choice.text());
    }
    return choice.selector();
  }
}
