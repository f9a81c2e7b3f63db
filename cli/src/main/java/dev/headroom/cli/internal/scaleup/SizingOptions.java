package dev.headroom.cli.internal.scaleup;

import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.NodeGroup;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The margins that a plan keeps. */
final class SizingOptions {
  private static final Map<String, String> SHORT_LABELS =
      Map.of("zone", Labels.ZONE, "host", Labels.HOSTNAME);

  @Option(
      names = "--max-utilization",
      paramLabel = "SHARE",
      order = 21,
      description = "Fill no node's CPU or memory past this share, such as 0.7 or 70%%.")
  String maxUtilization = "1";

  @Option(
      names = "--survive",
      paramLabel = "LABEL",
      order = 22,
      description =
          "Buy enough to lose the nodes with any one value of a label; zone and host stand for the"
              + " usual two. Repeatable.")
  List<String> survive = new ArrayList<>();

  boolean isGiven() {
    return share() < 1 || !survive.isEmpty();
  }

  double share() {
    try {
      BigDecimal number = new BigDecimal(maxUtilization.replaceFirst("%$", ""));
      double share =
          (maxUtilization.endsWith("%") ? number.scaleByPowerOfTen(-2) : number).doubleValue();
      if (share > 0 && share <= 1) {
        return share;
      }
    } catch (NumberFormatException | ArithmeticException e) {
      throw wrongShare();
    }
    throw wrongShare();
  }

  private UsageException wrongShare() {
    return new UsageException(
        "--max-utilization must be above 0 and at most 1, such as 0.7 or 70%, but is "
            + maxUtilization);
  }

  /** Returns the labels. One that nodes really have is never taken for a short name. */
  List<String> labels(Cluster cluster, List<NodeGroup> groups) {
    return survive.stream()
        .map(
            label ->
                Stream.concat(cluster.nodes().stream(), groups.stream().map(NodeGroup::template))
                        .anyMatch(node -> node.labels().containsKey(label))
                    ? label
                    : SHORT_LABELS.getOrDefault(label, label))
        .distinct()
        .toList();
  }
}
