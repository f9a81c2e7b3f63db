package dev.headroom.estimator.scaleup.internal.cheapest;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.snapshot.internal.index.DomainCounts;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.index.PodQuery;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What keeps a plan's spread constraints met when its pods move to other nodes in the same zones.
 */
final class SpreadLimits {
  private record Spread(String key, NodeScope scope) {}

  private SpreadLimits() {}

  private static Stream<SpreadConstraint> required(Pod pod, boolean overHosts) {
    return pod.spec().spreadConstraints().stream()
        .filter(each -> each.required() && each.topologyKey().equals(Labels.HOSTNAME) == overHosts);
  }

  /** Returns the most copies that an empty node takes, however empty the others are. */
  static int perHost(Pod pod) {
    return required(pod, true).mapToInt(SpreadConstraint::maxSkew).min().orElse(Integer.MAX_VALUE);
  }

  /** Returns a test for the nodes that {@link #perHost} holds for. */
  static Predicate<NodeState> hasNoneCounted(Pod pod, Simulation simulation) {
    List<DomainCounts> counts =
        required(pod, true)
            .map(each -> PodQuery.live(each.selectorFor(pod.labels()), pod.namespace()))
            .map(query -> simulation.state().pods(query, Labels.HOSTNAME, NodeScope.ALL))
            .filter(each -> each.size() > 0)
            .toList();
    return counts.isEmpty()
        ? node -> true
        : node -> counts.stream().allMatch(each -> each.get(node.label(Labels.HOSTNAME)) == 0);
  }

  /**
   * Returns the groups, by position, whose node would give some pod an empty domain that it lacked.
   */
  static BitSet newDomains(
      List<Pod> pods, List<GrowableGroup> groups, Packed plan, Simulation simulation) {
    Set<Spread> spreads = new HashSet<>();
    for (Pod pod : pods) {
      required(pod, false)
          .forEach(
              each ->
                  spreads.add(
                      new Spread(
                          each.topologyKey(),
                          NodeScope.of(each, pod.spec(), List.of(each.topologyKey())))));
    }
    BitSet opening = new BitSet();
    for (Spread spread : spreads) {
      Set<String> domains =
          new HashSet<>(simulation.state().domains(spread.key, spread.scope).domains());
      plan.nodes().stream()
          .map(Packed.Opened::node)
          .filter(spread.scope)
          .forEach(node -> domains.add(node.labels().get(spread.key)));
      for (int i = 0; i < groups.size(); i++) {
        Blueprint blueprint = groups.get(i).blueprint();
        Node node = blueprint.template().node();
        if (!blueprint.namesEach(spread.key)
            && spread.scope.test(node)
            && !domains.contains(node.labels().get(spread.key))) {
          opening.set(i);
        }
      }
    }
    return opening;
  }
}
