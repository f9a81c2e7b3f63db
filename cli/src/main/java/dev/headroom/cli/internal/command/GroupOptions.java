package dev.headroom.cli.internal.command;

import dev.headroom.core.Cluster;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.AvailableGroups;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The cluster's node groups and NodePools, and the instance types that these choose from. */
public final class GroupOptions implements InputOptions {
  @Option(
      names = "--node-groups",
      paramLabel = "PATH",
      order = 100,
      description =
          "NodeGroups, template Nodes, Karpenter NodePools or an eksctl ClusterConfig. Default: the"
              + " cluster's NodePools, and groups inferred from its other nodes.")
  public List<Path> paths = new ArrayList<>();

  @Option(
      names = "--instance-types",
      paramLabel = "PATH",
      order = 100,
      description =
          "A catalogue of instance types and prices: CSV, or what the aws command prints."
              + " Repeatable. Default: the types that the cluster has.")
  List<Path> catalogues = new ArrayList<>();

  private List<String> unsimulated = List.of();

  /** Returns the groups in the files, or else the cluster's own. */
  public List<NodeGroup> read(Cluster cluster, Inputs files, Consumer<String> warned) {
    return read(cluster, List.of(), files, warned);
  }

  private List<NodeGroup> read(
      Cluster cluster, List<Workload> added, Inputs files, Consumer<String> warned) {
    AvailableGroups read =
        AvailableGroups.read(cluster, added, files.of(paths), files.of(catalogues));
    read.warnings().forEach(warned);
    unsimulated = read.unsimulated();
    return read.groups();
  }

  /** Like {@link #read}, for a question that is pointless without groups. */
  public List<NodeGroup> toGrow(Cluster cluster, Inputs files, Consumer<String> warned) {
    return toGrow(cluster, List.of(), files, warned);
  }

  /** Likewise, for a question that adds workloads, whose selectors a NodePool may meet. */
  public List<NodeGroup> toGrow(
      Cluster cluster, List<Workload> added, Inputs files, Consumer<String> warned) {
    List<NodeGroup> groups = read(cluster, added, files, warned);
    if (groups.isEmpty() && !isGiven()) {
      warned.accept(
          "no node has a pool or instance type label, so there is no node group to grow;"
              + " give --node-groups");
    }
    return groups;
  }

  /** Returns groups that the answer does not rest on, so that doubts about them do not matter. */
  public List<NodeGroup> forAdvice(Cluster cluster, List<Workload> added, Inputs files) {
    return AvailableGroups.read(cluster, added, files.of(paths), files.of(catalogues)).groups();
  }

  /** Lets the files be read more than once, even if they are pipes. */
  public void keep(Inputs files) throws IOException {
    files.keep(paths);
    files.keep(catalogues);
  }

  public boolean isGiven() {
    return !paths.isEmpty() || !catalogues.isEmpty();
  }

  @Override
  public List<String> unsimulated() {
    return unsimulated;
  }
}
