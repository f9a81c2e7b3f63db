package dev.headroom.estimator.scaleup.internal.supply;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.StorageClass;
import dev.headroom.estimator.internal.lifecycle.NodeDevices;
import dev.headroom.estimator.internal.lifecycle.NodeLabels;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.snapshot.internal.index.SelectorIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What a group's next node will be beyond its template, going by the nodes like it: the labels that
 * they share, its own value of per-node labels, the features that they declare, and what their CSI
 * and device drivers have added.
 */
final class NextNode {
  private static final String OS = "kubernetes.io/os";

  /** Marks the nodes that are expected to publish storage capacity, but do not yet. */
  private static final String EXPECTS_STORAGE = "headroom.dev/expects-storage";

  private final Simulation simulation;
  private final Map<String, String> labels;
  private final Set<String> perNode;
  private final Map<String, Integer> volumeLimits = new HashMap<>();
  private final Node template;

  /** What all the cluster's settled workers show, for a group that has no node to go by. */
  record Everywhere(List<Node> workers, Labels shared, Set<String> zoneKeys, Set<String> perNode) {
    static Everywhere of(List<Node> workers) {
      Set<String> keys = workers.isEmpty() ? Set.of() : workers.get(0).labels().keySet();
      return new Everywhere(
          workers,
          NodeLabels.shared(workers).only(OS::equals),
          onAll(
              workers,
              keys,
              (key, node) ->
                  key.endsWith("zone")
                      && requireNonNull(node.labels().get(key))
                          .equals(node.labels().get(Labels.ZONE))),
          onAll(workers, keys, NodeLabels::isOwn));
    }

    private static Set<String> onAll(
        List<Node> nodes, Set<String> keys, BiPredicate<String, Node> test) {
      return keys.stream()
          .filter(
              key ->
                  nodes.stream()
                      .allMatch(node -> node.labels().containsKey(key) && test.test(key, node)))
          .collect(Collectors.toSet());
    }
  }

  /** Also tells the simulation of the storage that the node will publish. */
  NextNode(Simulation simulation, NodeGroup group, List<Node> settled, Everywhere everywhere) {
    this.simulation = simulation;
    Node given = group.template();
    this.perNode = new TreeSet<>(everywhere.perNode());
    NodeLabels.perNode(List.of(given)).stream()
        .filter(key -> !group.name().equals(given.labels().get(key)))
        .forEach(perNode::add);
    perNode.removeIf(
        key -> group.members().requirements().stream().anyMatch(each -> each.key().equals(key)));
    // A template that was copied from a node shows that node's own labels, and one that was written
    // by hand may name a pool after itself: only the first kind is on no other node.
    perNode.removeIf(
        key ->
            given.labels().containsKey(key)
                && everywhere.workers().stream()
                        .filter(
                            node -> Objects.equals(node.labels().get(key), given.labels().get(key)))
                        .limit(2)
                        .count()
                    > 1);
    Labels stated =
        given.labels().only(key -> !perNode.contains(key) && !key.equals(Labels.HOSTNAME));
    // A member in another zone, say, tells nothing about this template's zone labels.
    List<Node> peers =
        settled.stream()
            .filter(node -> node.labels().containsAll(stated.only(node.labels()::containsKey)))
            .toList();
    NodeLabels.perNode(peers).stream()
        .filter(key -> !stated.containsKey(key) && !NodeLabels.isPlace(key))
        .forEach(perNode::add);
    this.labels = new HashMap<>(everywhere.shared());
    labels.putAll(NodeLabels.shared(peers));
    labels.putAll(stated);
    String zone = labels.get(Labels.ZONE);
    if (zone != null) {
      everywhere.zoneKeys().forEach(key -> labels.putIfAbsent(key, zone));
    }
    String type = labels.get("node.kubernetes.io/instance-type");
    List<Node> models = settled.isEmpty() ? everywhere.workers() : settled;
    List<Node> sameMachines = new ArrayList<>(models);
    sameMachines.removeIf(
        like ->
            settled.isEmpty()
                && (type == null
                    || !type.equals(like.labels().get("node.kubernetes.io/instance-type"))));
    for (Node like : sameMachines) {
      like.volumeLimits().forEach((driver, most) -> volumeLimits.merge(driver, most, Math::min));
    }
    volumeLimits.putAll(given.volumeLimits());
    expectStorage(group.name(), peers);
    this.template =
        given.toBuilder()
            .labels(labels)
            .volumeLimits(volumeLimits)
            .resourceSlices(
                given.resourceSlices().isEmpty()
                    ? NodeDevices.usual(sameMachines)
                    : given.resourceSlices())
            .declaredFeatures(ownOrCommon(given, models, Node::declaredFeatures))
            .csiDrivers(ownOrCommon(given, models, Node::csiDrivers))
            .build()
            .named(group.name());
  }

  /**
   * Returns the names that a template has or, if it has none, those that all of some nodes have.
   */
  private static Set<String> ownOrCommon(
      Node given, List<Node> models, Function<Node, Set<String>> names) {
    if (!names.apply(given).isEmpty() || models.isEmpty()) {
      return names.apply(given);
    }
    Set<String> common = new HashSet<>(names.apply(models.get(0)));
    models.forEach(node -> common.retainAll(names.apply(node)));
    return common;
  }

  /** Where each peer publishes capacity of its own, a new node has as much as the emptiest. */
  private void expectStorage(String group, List<Node> peers) {
    ClusterObjects objects = simulation.state().objects();
    Labels common = Labels.copyOf(labels);
    for (StorageClass each :
        peers.isEmpty() ? List.<StorageClass>of() : objects.list(StorageClass.class)) {
      List<StorageClass.Capacity> all =
          new ArrayList<>(Objects.requireNonNullElse(each.capacities(), List.of()));
      SelectorIndex<StorageClass.Capacity> own = new SelectorIndex<>();
      all.stream()
          .filter(room -> !room.nodes().matches(common))
          .forEach(room -> own.file(room.nodes(), room));
      LongSummaryStatistics bytes =
          peers.stream()
              .mapToLong(
                  peer ->
                      own.candidates(peer.labels()).stream()
                          .filter(room -> room.nodes().matches(peer.labels()))
                          .mapToLong(StorageClass.Capacity::bytes)
                          .max()
                          .orElse(-1))
              .summaryStatistics();
      if (bytes.getMin() >= 0) {
        labels.put(EXPECTS_STORAGE, group);
        all.add(
            new StorageClass.Capacity(LabelSelector.of(EXPECTS_STORAGE, group), bytes.getMax()));
        StorageClass grown =
            new StorageClass(
                each.name(),
                each.provisioner(),
                each.waitsForFirstConsumer(),
                each.allowedTopologies(),
                all);
        simulation
            .snapshot()
            .setObjects(simulation.state().objects().toBuilder().add(grown).build());
      }
    }
  }

  Node template() {
    return template;
  }

  Set<String> perNodeKeys() {
    return perNode;
  }

  /** Returns a member that is starting with what it is still to get. */
  Node complete(Node starting) {
    Map<String, String> all = new HashMap<>();
    if (starting.labels().containsAll(Labels.copyOf(labels).only(starting.labels()::containsKey))) {
      all.putAll(labels);
    }
    perNode.forEach(key -> all.put(key, starting.name()));
    all.putAll(starting.labels());
    Map<String, Integer> limits = new HashMap<>(volumeLimits);
    limits.putAll(starting.volumeLimits());
    return starting.toBuilder()
        .labels(all)
        .volumeLimits(limits)
        .resourceSlices(NodeDevices.completed(starting, template))
        .build();
  }
}
