package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.core.Requirement;
import dev.headroom.core.Workload;
import dev.headroom.estimator.scaleup.NodeGroups;
import dev.headroom.kubernetes.internal.syntax.Listings;
import dev.headroom.kubernetes.internal.syntax.Rows;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Turns the ways in which a cluster gets its nodes into plain node groups. Not thread-safe. */
public final class Provisioning {
  private final Cluster cluster;
  private final List<Workload> workloads;
  private final Warnings warnings;
  private final Catalogue catalogue = new Catalogue();
  private final AwsListings aws = new AwsListings(catalogue);
  private boolean hasCatalogue;
  private boolean measured;

  public Provisioning(Cluster cluster, List<Workload> workloads, Warnings warnings) {
    this.cluster = cluster;
    this.workloads = workloads;
    this.warnings = warnings;
  }

  /** Adds a file to the catalogue. */
  public void readCatalogue(String name, InputStream bytes) throws IOException {
    hasCatalogue = true;
    BufferedInputStream in = new BufferedInputStream(bytes);
    if (Listings.opens(name, in)) {
      Listings.read(name, in, warnings, aws.lists());
    } else {
      Rows.read(name, in, warnings, CatalogueTable::column, new CatalogueTable(catalogue)::add);
    }
  }

  /** Returns whether the catalogue has neither a type nor a price. */
  public boolean knowsNothing() {
    return catalogue.isEmpty();
  }

  /** Returns whether a catalogue has described a type, and not only priced it. */
  public boolean knowsTypes() {
    return !measured && !catalogue.types().isEmpty();
  }

  /**
   * Returns the groups of the cluster's own NodePools, and those that its other nodes suggest. A
   * cluster with neither may buy anything in the catalogue, on demand.
   */
  public List<NodeGroup> ofCluster() {
    List<PoolSpec> pools = cluster.objects().list(PoolSpec.class);
    List<NodeGroup> inferred =
        NodeGroups.infer(
            cluster.nodes().stream()
                .filter(node -> pools.stream().noneMatch(spec -> spec.pool().contains(node)))
                .toList());
    inferred.stream()
        .map(group -> group.template().labels().get(NodePool.LABEL))
        .filter(Objects::nonNull)
        .distinct()
        .forEach(
            name ->
                warnings.add(
                    "NodePool %s is not in the input, so it is taken to have no limits, and only the types of its nodes"
                        .formatted(name)));
    if (pools.isEmpty() && inferred.isEmpty() && knowsTypes()) {
      Requirement onDemand = Requirement.in(NodePool.CAPACITY_TYPE, WellKnown.ON_DEMAND);
      return of(inferred, List.of(PoolSpec.of("default", List.of(onDemand))), cluster.objects());
    }
    return of(inferred, pools, cluster.objects());
  }

  /**
   * Returns some plain groups, with the catalogue's prices where they have none, and then those of
   * some pools.
   *
   * @param settings holds the pools' node classes and overlays
   */
  public List<NodeGroup> of(List<NodeGroup> plain, List<PoolSpec> pools, ClusterObjects settings) {
    List<NodeGroup> groups = new ArrayList<>(priced(plain));
    if (pools.isEmpty()) {
      return groups;
    }
    settings.list(NodeOverlay.class).forEach(overlay -> overlay.warn(warnings));
    PodDemands demands = new PodDemands(cluster, workloads);
    Catalogue types = types();
    for (PoolSpec spec : pools) {
      NodeClass nodeClass =
          settings.find(NodeClass.class, spec.nodeClass()).orElse(NodeClass.DEFAULT);
      List<NodeGroup> offered =
          new PoolGroups(
                  spec,
                  knowsTypes() ? nodeClass : nodeClass.asMeasured(),
                  types,
                  cluster.nodes(),
                  demands,
                  warnings)
              .groups();
      groups.addAll(offered);
      groups.addAll(priced(retired(spec, offered)));
    }
    return groups;
  }

  /** Returns the groups that one of eksctl's stands for. */
  public List<NodeGroup> of(Eksctl group) {
    return group.groups(types(), !knowsTypes(), cluster.nodes());
  }

  /** Returns the catalogue, in which the cluster's own types stand in if it describes none. */
  private Catalogue types() {
    if (catalogue.types().isEmpty()) {
      measured = true;
      catalogue.addTypesOf(NodeGroups.infer(cluster.nodes()));
    }
    return catalogue;
  }

  private List<NodeGroup> priced(List<NodeGroup> groups) {
    List<NodeGroup> priced = groups.stream().map(catalogue::priced).toList();
    List<String> lacking =
        priced.stream().filter(group -> group.pricePerHour() == null).map(NodeGroup::name).toList();
    if (hasCatalogue && !lacking.isEmpty()) {
      warnings.add("the catalogue has no price for the nodes of " + PoolGroups.some(lacking));
    }
    return priced;
  }

  /** Returns groups that cannot grow, for the pool's nodes that it would not buy again. */
  private List<NodeGroup> retired(PoolSpec spec, List<NodeGroup> offered) {
    Map<String, List<NodeGroup>> byType =
        offered.stream().collect(Collectors.groupingBy(group -> typeOf(group.template())));
    List<Node> others =
        cluster.nodes().stream()
            .filter(spec.pool()::contains)
            .filter(
                node ->
                    byType.getOrDefault(typeOf(node), List.of()).stream()
                        .noneMatch(group -> group.contains(node)))
            .toList();
    return NodeGroups.infer(others).stream()
        .map(
            group ->
                NodeGroup.builder(group.name() + "-retired", group.template())
                    .members(group.members())
                    .maxSize(0)
                    .priority(spec.weight())
                    .pool(spec.pool())
                    .build())
        .toList();
  }

  private static String typeOf(Node node) {
    return node.labels().getOrDefault(NodePool.INSTANCE_TYPE, "");
  }
}
