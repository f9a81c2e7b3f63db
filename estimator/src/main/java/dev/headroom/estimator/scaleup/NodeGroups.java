package dev.headroom.estimator.scaleup;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Requirement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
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
          "kops.k8s.io/instancegroup");

  /** Labels that divide a pool into groups of nodes that are alike. */
  private static final List<String> DIVIDING_LABELS =
      List.of(
          "node.kubernetes.io/instance-type",
          "beta.kubernetes.io/instance-type",
          "karpenter.sh/capacity-type",
          Labels.ZONE,
          "failure-domain.beta.kubernetes.io/zone");

  private static final List<String> CONTROL_PLANE_LABELS =
      List.of("node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master");

  private static final List<String> MEMBERSHIP_LABELS =
      Stream.of(POOL_LABELS, DIVIDING_LABELS, CONTROL_PLANE_LABELS).flatMap(List::stream).toList();

  private NodeGroups() {}

  /**
   * Returns one group for each pool, instance type and zone, in name order, with no price and no
   * maximum. Each template is a settled member without its passing state. Control plane nodes, and
   * nodes with neither a pool nor an instance type label, are in no group. O(nodes).
   */
  public static List<NodeGroup> infer(List<Node> nodes) {
    Map<Labels, Node> samples = new HashMap<>();
    for (Node node : nodes) {
      if (isInPool(node)) {
        samples.merge(node.labels().only(MEMBERSHIP_LABELS::contains), node, NodeGroups::sample);
      }
    }
    List<Labels> identities = new ArrayList<>(samples.keySet());
    identities.sort(Comparator.comparing(Labels::toString));
    Map<String, List<Labels>> pools = new TreeMap<>();
    for (Labels identity : identities) {
      pools.computeIfAbsent(poolOf(identity), unused -> new ArrayList<>()).add(identity);
    }
    Map<String, NodeGroup> groups = new TreeMap<>();
    pools.forEach(
        (pool, parts) -> {
          List<String> differing = differingLabels(parts);
          for (Labels identity : parts) {
            String name = unusedName(nameOf(pool, identity, differing), groups.keySet());
            Node template = PassingState.templateFrom(requireNonNull(samples.get(identity)), name);
            groups.put(name, NodeGroup.builder(name, template).members(exactly(identity)).build());
          }
        });
    return List.copyOf(groups.values());
  }

  private static boolean isInPool(Node node) {
    Labels labels = node.labels();
    return CONTROL_PLANE_LABELS.stream().noneMatch(labels::containsKey)
        && !poolOf(labels).isEmpty();
  }

  /** Returns the pool's name or, failing that, the instance type; empty if there is neither. */
  private static String poolOf(Labels labels) {
    return Stream.concat(POOL_LABELS.stream(), DIVIDING_LABELS.stream().limit(2))
        .map(key -> labels.getOrDefault(key, ""))
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** A settled node is the better sample; then the one with fewer taints, as one may be manual. */
  private static Node sample(Node one, Node other) {
    Comparator<Node> order =
        Comparator.comparing((Node node) -> !PassingState.isSettled(node))
            .thenComparingInt(node -> node.taints().size())
            .thenComparing(Node::name);
    return order.compare(one, other) <= 0 ? one : other;
  }

  private static List<String> differingLabels(List<Labels> parts) {
    return DIVIDING_LABELS.stream()
        .filter(key -> parts.stream().map(part -> part.get(key)).distinct().count() > 1)
        .toList();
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
  private static LabelSelector exactly(Labels identity) {
    List<Requirement> requirements = new ArrayList<>(LabelSelector.of(identity).requirements());
    for (String key : MEMBERSHIP_LABELS) {
      if (!identity.containsKey(key)) {
        requirements.add(Requirement.doesNotExist(key));
      }
    }
    return LabelSelector.of(requirements);
  }
}
