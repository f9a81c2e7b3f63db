package dev.headroom.cli.internal.command;

import dev.headroom.core.Cluster;
import dev.headroom.core.NodeGroup;
import dev.headroom.estimator.scaleup.NodeGroups;
import dev.headroom.kubernetes.KubernetesReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The cluster's node groups. */
final class GroupOptions {
  @Option(
      names = "--node-groups",
      paramLabel = "PATH",
      order = 100,
      description = "NodeGroups or template Nodes. Default: inferred from the cluster's nodes.")
  List<Path> paths = new ArrayList<>();

  /** Returns the groups in the files, or else those that the cluster's nodes suggest. */
  List<NodeGroup> read(Cluster cluster, Inputs files, Consumer<String> warned) {
    return isGiven()
        ? KubernetesReader.readNodeGroups(files.of(paths), warned)
        : NodeGroups.infer(cluster.nodes());
  }

  /** Like {@link #read}, for a question that is pointless without groups. */
  List<NodeGroup> toGrow(Cluster cluster, Inputs files, Consumer<String> warned) {
    List<NodeGroup> groups = read(cluster, files, warned);
    if (groups.isEmpty()) {
      warned.accept(
          "no node has a pool or instance type label, so there is no node group to grow;"
              + " give --node-groups");
    }
    return groups;
  }

  boolean isGiven() {
    return !paths.isEmpty();
  }
}
