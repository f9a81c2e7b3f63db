package dev.headroom.estimator.scaleup;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Requirement;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.estimator.internal.lifecycle.NodeDevices;
import dev.headroom.estimator.internal.lifecycle.NodeLabels;
import dev.headroom.estimator.internal.lifecycle.NodeLifecycle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out node groups from the nodes that a cluster has. Stateless. */
public final class NodeGroups {
  /** Labels that name a pool. A node belongs to the pool of the first that it has. */
  private static final List<String> POOL_LABELS =
      List.of(
          "eks.amazonaws.com/nodegroup",
          "alpha.eksctl.io/nodegroup-name",
          "cloud.google.com/gke-nodepool",
          "kubernetes.azure.com/agentpool",
          "agentpool",
          "karpenter.sh/nodepool",
          "karpenter.sh/provisioner-name",
          "kops.k8s.io/instancegroup",
          "doks.digitalocean.com/node-pool",
          "lke.linode.com/pool-id",
          "k8s.scaleway.com/pool-name",
          "vke.vultr.com/node-pool",
          "worker.gardener.cloud/pool");

  /** The keys under which other providers, and people, name pools. */
  private static final Pattern OTHER_POOL_LABEL =
      Pattern.compile(
          "(?i)(.*[-/._])?((node[-_]?)?pool|(node|instance|machine)[-_]?(group|set|deployment))([-._]?(name|id))?");

  /** Labels that divide a pool into groups of nodes that are alike. */
  private static final List<String> DIVIDING_LABELS =
      List.of(
          "node.kubernetes.io/instance-type",
          "beta.kubernetes.io/instance-type",
          "karpenter.sh/capacity-type",
          Labels.ZONE,
          "failure-domain.beta.kubernetes.io/zone");

  private NodeGroups() {}

  /**
   * Returns one group for each pool, instance type and zone, in name order, with no price and no
   * maximum. Each template has what the settled members have in common. Control plane and virtual
   * nodes, and nodes with neither a pool nor an instance type label, are in no group. O(nodes).
   */
  public static List<NodeGroup> infer(List<Node> nodes) {
    Set<String> dividing = new LinkedHashSet<>(DIVIDING_LABELS);
    nodes.stream()
        .flatMap(node -> node.labels().keySet().stream())
        .distinct()
        .filter(key -> !POOL_LABELS.contains(key) && OTHER_POOL_LABEL.matcher(key).matches())
        .sorted()
        .forEach(dividing::add);
    List<String> keys =
        Stream.of(POOL_LABELS, dividing, NodeLifecycle.CONTROL_PLANE_KEYS)
            .flatMap(Collection::stream)
            .toList();
    Map<Labels, List<Node>> members =
        nodes.stream()
            .filter(node -> !NodeLifecycle.isControlPlane(node) && !NodeLifecycle.isVirtual(node))
            .collect(Collectors.groupingBy(node -> node.labels().only(keys::contains)));
    Map<String, List<Labels>> pools =
        members.keySet().stream()
            .sorted(Comparator.comparing(Labels::toString))
            .collect(Collectors.groupingBy(NodeGroups::stemOf, TreeMap::new, Collectors.toList()));
    pools.remove("");
    Map<String, NodeGroup> groups = new TreeMap<>();
    pools.forEach(
        (pool, parts) -> {
          List<String> differing =
              dividing.stream()
                  .filter(key -> parts.stream().map(part -> part.get(key)).distinct().count() > 1)
                  .toList();
          for (Labels identity : parts) {
            String name = unusedName(nameOf(pool, identity, differing), groups.keySet());
            Node template = templateOf(requireNonNull(members.get(identity)), identity, name);
            groups.put(
                name, NodeGroup.builder(name, template).members(exactly(identity, keys)).build());
          }
        });
    return List.copyOf(groups.values());
  }

  /**
   * Returns the name of a node's pool, by a provider's label or one such as {@code pool}, or else
   * its instance type; empty if it has neither. O(labels).
   */
  public static String poolOf(Node node) {
    Labels labels = node.labels();
    return firstValue(
        labels,
        Stream.of(
                POOL_LABELS.stream(),
                labels.keySet().stream().filter(OTHER_POOL_LABEL.asMatchPredicate()),
                DIVIDING_LABELS.stream().limit(2))
            .flatMap(keys -> keys));
  }

  /** Returns how the names of some nodes' groups begin; empty if they are in none. */
  private static String stemOf(Labels labels) {
    return firstValue(
        labels,
        Stream.of(
                POOL_LABELS.stream(),
                DIVIDING_LABELS.stream().limit(2),
                labels.keySet().stream().filter(OTHER_POOL_LABEL.asMatchPredicate()))
            .flatMap(keys -> keys));
  }

  private static String firstValue(Labels labels, Stream<String> keys) {
    return keys.map(key -> labels.getOrDefault(key, ""))
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** What one member alone has may have been given by hand, so the next node will not have it. */
  private static Node templateOf(List<Node> members, Labels identity, String name) {
    List<Node> settled = members.stream().filter(NodeLifecycle::isSettled).toList();
    List<Node> peers = settled.isEmpty() ? members : settled;
    List<Node> fresh =
        peers.stream().sorted(Comparator.comparing(Node::name)).map(NodeLifecycle::asNew).toList();
    Node sample = fresh.get(0);
    Resources allocatable = Resources.NONE;
    for (String resource :
        fresh.stream().flatMap(node -> node.allocatable().names().stream()).distinct().toList()) {
      long amount = median(fresh, resource);
      allocatable =
          amount > 0 || fresh.stream().allMatch(node -> node.allocatable().has(resource))
              ? allocatable.with(resource, amount)
              : allocatable;
    }
    List<Taint> taints =
        fresh.stream()
            .flatMap(node -> node.taints().stream())
            .distinct()
            .filter(
                taint ->
                    2 * fresh.stream().filter(node -> node.taints().contains(taint)).count()
                        > fresh.size())
            .toList();
    Map<String, String> labels = new HashMap<>(NodeLabels.shared(peers));
    labels.putAll(identity);
    return sample.toBuilder()
        .labels(labels)
        .allocatable(allocatable)
        .taints(taints)
        .resourceSlices(NodeDevices.usual(peers))
        .build()
        .named(name);
  }

  /** Of two in the middle, the lower. */
  private static long median(List<Node> nodes, String resource) {
    return nodes.stream()
        .mapToLong(node -> node.allocatable().get(resource))
        .sorted()
        .toArray()[(nodes.size() - 1) / 2];
  }

  private static String nameOf(String pool, Labels identity, List<String> differing) {
    Set<String> words = new LinkedHashSet<>(List.of(pool));
    differing.stream().map(identity::get).filter(Objects::nonNull).forEach(words::add);
    return String.join("-", words);
  }

  private static String unusedName(String wanted, Set<String> taken) {
    String name = wanted;
    for (int suffix = 2; taken.contains(name); suffix++) {
      name = wanted + "-" + suffix;
    }
    return name;
  }

  /** Absent labels are part of the selector, so that no node falls into two groups. */
  private static LabelSelector exactly(Labels identity, List<String> keys) {
    List<Requirement> requirements = new ArrayList<>(LabelSelector.of(identity).requirements());
    for (String key : keys) {
      if (!identity.containsKey(key)) {
        requirements.add(Requirement.doesNotExist(key));
      }
    }
    return LabelSelector.of(requirements);
  }
}
