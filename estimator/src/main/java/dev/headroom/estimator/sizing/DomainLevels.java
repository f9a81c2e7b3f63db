package dev.headroom.estimator.sizing;

import dev.headroom.core.GangMember;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodePool;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Resources;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.internal.Gpus;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the domains of a label about equally large, so that losing the largest costs least. A node
 * whose pods do not mind is bought from a twin of its group, in the domain that has least so far.
 */
final class DomainLevels {
  /** A core counts as much as this memory, as in a general-purpose machine. */
  private static final double BYTES_PER_CORE = 4L << 30;

  private final PlannedNodes nodes;
  private final String label;
  private final Map<List<Object>, List<GrowableGroup>> twins;
  private final Map<List<Object>, Double> sizes = new HashMap<>();

  /** Starts from the nodes that the simulation has now. */
  DomainLevels(PlannedNodes nodes, String label) {
    this.nodes = nodes;
    this.label = label;
    this.twins =
        nodes.groups().stream()
            .filter(group -> group.labels().containsKey(label))
            .collect(Collectors.groupingBy(DomainLevels::machine));
    nodes.simulation().snapshot().nodes().forEach(present -> count(present.node()));
  }

  /**
   * Buys the new nodes of a plan as far as the limits allow, and returns them by their names in it.
   *
   * @param lost the value of the label that no node may have; null for the plan's own nodes
   */
  Map<String, PlannedNodes.Purchase> buy(ScaleUpPlan plan, @Nullable String lost) {
    Map<String, List<Pod>> pods =
        plan.placements().stream()
            .collect(
                Collectors.groupingBy(
                    Placement::node, Collectors.mapping(Placement::pod, Collectors.toList())));
    Function<NewNode, List<Pod>> podsOn =
        added -> pods.getOrDefault(added.node().name(), List.of());
    Predicate<NewNode> movable =
        added -> podsOn.apply(added).stream().allMatch(DomainLevels::isMovable);
    Map<String, PlannedNodes.Purchase> bought = new LinkedHashMap<>();
    // Those with no choice come first, and then the largest, which are the hardest to even out.
    for (NewNode added :
        plan.newNodes().stream()
            .sorted(
                Comparator.<NewNode, Boolean>comparing(movable::test)
                    .thenComparingDouble(each -> -size(each.node())))
            .toList()) {
      GrowableGroup own = nodes.groupOf(added);
      Stream<GrowableGroup> others =
          movable.test(added) && own.labels().containsKey(label)
              ? twins.getOrDefault(machine(own), List.of()).stream()
                  .filter(twin -> !Objects.equals(twin.labels().get(label), lost))
                  .filter(
                      twin ->
                          podsOn.apply(added).stream()
                              .allMatch(pod -> pod.spec().selects(template(twin))))
              : Stream.empty();
      Stream.concat(Stream.of(own), others)
          .filter(nodes::hasRoom)
          .min(
              Comparator.<GrowableGroup>comparingDouble(
                      group -> sizes.getOrDefault(domain(template(group)), 0.0))
                  .thenComparingDouble(GrowableGroup::price))
          .ifPresent(
              group -> {
                count(template(group));
                bought.put(added.node().name(), nodes.buy(group, lost != null));
              });
    }
    return bought;
  }

  private void count(Node node) {
    sizes.merge(domain(node), size(node), Double::sum);
  }

  /** Only nodes that can take each other's pods are weighed against each other. */
  private List<Object> domain(Node node) {
    return List.of(
        node.labels().getOrDefault(label, ""),
        node.labels().getOrDefault("kubernetes.io/arch", ""),
        node.taints(),
        Gpus.in(node.allocatable()).names());
  }

  private static double size(Node node) {
    return node.allocatable().get(Resources.CPU) / 1000.0
        + node.allocatable().get(Resources.MEMORY) / BYTES_PER_CORE;
  }

  private static List<Object> machine(GrowableGroup group) {
    return List.of(
        group.allocatable(),
        group
            .labels()
            .only(key -> key.equals(NodePool.INSTANCE_TYPE) || key.equals(NodePool.CAPACITY_TYPE)),
        template(group).taints(),
        group.blueprint().template().daemons(),
        group.group().priority(),
        group.isPriced());
  }

  private static Node template(GrowableGroup group) {
    return group.blueprint().template().node();
  }

  /** Returns whether nothing ties a pod to other pods or volumes beyond its own node. */
  private static boolean isMovable(Pod pod) {
    PodSpec spec = pod.spec();
    return GangMember.of(pod) == null
        && spec.trait(PodResourceClaims.class) == null
        && spec.volumes().stream().allMatch(PodVolume.OwnClaim.class::isInstance)
        && Stream.concat(
                spec.spreadConstraints().stream()
                    .filter(SpreadConstraint::required)
                    .map(SpreadConstraint::topologyKey),
                Stream.concat(spec.podAffinity().stream(), spec.podAntiAffinity().stream())
                    .map(PodAffinityTerm::topologyKey))
            .allMatch(Labels.HOSTNAME::equals);
  }
}
