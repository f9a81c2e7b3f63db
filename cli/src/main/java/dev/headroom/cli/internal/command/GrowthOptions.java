package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Quantity;
import dev.headroom.core.Resources;
import dev.headroom.estimator.scaleup.ClusterLimits;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** How large the cluster may grow, across all its node groups. */
public final class GrowthOptions {
  @Option(
      names = "--max-nodes-total",
      paramLabel = "N",
      order = 101,
      description = "The most nodes that the cluster may have.")
  int maxNodes = ClusterLimits.NONE.maxNodes();

  @Option(
      names = "--max-total",
      paramLabel = "RESOURCE=AMOUNT",
      split = ",",
      hideParamSyntax = true,
      order = 102,
      description = "The most that its nodes may offer in all: cpu=400,nvidia.com/gpu=8.")
  Map<String, String> maxResources = new LinkedHashMap<>();

  public ClusterLimits limits() {
    try {
      Resources most = Resources.NONE;
      for (Map.Entry<String, String> limit : maxResources.entrySet()) {
        most = most.with(limit.getKey(), Quantity.parse(limit.getValue()));
      }
      return new ClusterLimits(maxNodes, most);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--max-total or --max-nodes-total: " + e.getMessage());
    }
  }
}
