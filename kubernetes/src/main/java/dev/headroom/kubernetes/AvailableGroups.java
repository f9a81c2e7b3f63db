package dev.headroom.kubernetes;

import dev.headroom.core.Cluster;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Workload;
import dev.headroom.kubernetes.internal.collect.NodeGroupCollector;
import dev.headroom.kubernetes.internal.pools.Provisioning;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import dev.headroom.predicates.internal.contract.Kept;
import java.util.List;

/**
 * The node groups that a cluster can grow by. A NodePool is among them as one group for each
 * instance type, zone and capacity type that it allows. Immutable.
 *
 * @param warnings what was doubtful, such as a missing price
 * @param unsimulated those of the warnings that may make an answer too hopeful
 */
public record AvailableGroups(
    List<NodeGroup> groups, List<String> warnings, List<String> unsimulated) {
  /** Copies the lists. */
  public AvailableGroups {
    groups = List.copyOf(groups);
    warnings = List.copyOf(warnings);
    unsimulated = List.copyOf(unsimulated);
  }

  /**
   * Reads groups and pools. Thread-safe, and O(input + offerings + the cluster's pods).
   *
   * @param workloads those to be added, since a label that a pool leaves open takes the values that
   *     pods select
   * @param definitions {@code NodeGroup}s, {@code Node}s, NodePools with their EC2NodeClasses, and
   *     eksctl's ClusterConfigs. If there are none, the cluster's own NodePools are used, and the
   *     groups that its other nodes suggest.
   * @param instanceTypes catalogues, in CSV or as the {@code aws} command prints them. If there are
   *     none, pools choose among the types that the cluster has.
   * @throws InvalidInputException if an input is unreadable or wrong, or holds nothing of its kind
   */
  public static AvailableGroups read(
      Cluster cluster,
      List<Workload> workloads,
      List<Input> definitions,
      List<Input> instanceTypes) {
    Warnings warnings = new Warnings();
    Provisioning provisioning = new Provisioning(cluster, workloads, warnings);
    instanceTypes.forEach(input -> input.readEach(provisioning::readCatalogue));
    boolean hasNoTypes =
        !provisioning.knowsTypes() && cluster.nodes().isEmpty() && definitions.isEmpty();
    if (!instanceTypes.isEmpty() && (provisioning.knowsNothing() || hasNoTypes)) {
      throw KubernetesReader.noneIn(
          instanceTypes, "instance type with its cpu and memory", warnings);
    }
    List<NodeGroup> groups;
    if (definitions.isEmpty()) {
      groups = provisioning.ofCluster();
    } else {
      NodeGroupCollector collector = new NodeGroupCollector();
      KubernetesReader.readAll(
              definitions,
              collector.sink(Kept.in(cluster.objects())),
              "NodeGroup or Node, nor a NodePool or a ClusterConfig",
              warnings)
          .forEach(warnings::add);
      groups = collector.groups(provisioning, cluster.objects());
    }
    return new AvailableGroups(groups, warnings.drain(), warnings.unsimulated());
  }
}
