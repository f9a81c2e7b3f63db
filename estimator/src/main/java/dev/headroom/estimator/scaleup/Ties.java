package dev.headroom.estimator.scaleup;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.HostPort;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.snapshot.internal.PodQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What binds placed shapes to each other, as far as a search over single nodes must know. */
final class Ties {
  /** Beyond this many pairs, ties between different shapes are left for the filters to find. */
  private static final long MAX_PAIRS = 25_000_000;

  private final List<Pod> pods;
  private final ClusterObjects objects;
  private final List<Set<String>> domainKeys = new ArrayList<>();
  private final List<Set<Integer>> conflicts = new ArrayList<>();
  private long pairsLeft = MAX_PAIRS;

  /** Takes a pod of each shape. */
  Ties(List<Pod> pods, ClusterObjects objects) {
    this.pods = pods;
    this.objects = objects;
    for (int shape = 0; shape < pods.size(); shape++) {
      domainKeys.add(new TreeSet<>());
      conflicts.add(new TreeSet<>());
    }
    for (int shape = 0; shape < pods.size(); shape++) {
      addRulesOf(shape);
    }
  }

  private void addRulesOf(int shape) {
    Pod pod = pods.get(shape);
    for (SpreadConstraint spread : pod.spec().spreadConstraints()) {
      if (spread.required()) {
        pin(
            shape,
            spread.topologyKey(),
            PodQuery.live(spread.selectorFor(pod.labels()), pod.namespace()));
      }
    }
    for (PodAffinityTerm term : pod.spec().podAffinity()) {
      pin(shape, term.topologyKey(), PodQuery.incoming(term, pod));
    }
    for (PodAffinityTerm term : pod.spec().podAntiAffinity()) {
      PodQuery repelled = PodQuery.incoming(term, pod);
      pin(shape, term.topologyKey(), repelled);
      if (term.topologyKey().equals(Labels.HOSTNAME)) {
        part(shape, other -> repelled.matches(other, objects));
      }
    }
    for (HostPort port : pod.spec().hostPorts()) {
      part(shape, other -> other.spec().hostPorts().stream().anyMatch(port::conflictsWith));
    }
  }

  private void pin(int shape, String key, PodQuery counted) {
    if (!key.equals(Labels.HOSTNAME)) {
      domainKeys.get(shape).add(key);
      others(shape, other -> counted.matches(other, objects))
          .forEach(other -> domainKeys.get(other).add(key));
    }
  }

  private void part(int shape, Predicate<Pod> clashes) {
    others(shape, clashes)
        .forEach(
            other -> {
              conflicts.get(shape).add(other);
              conflicts.get(other).add(shape);
              // Each conflict is stored, so it counts for more than a pair that is only tested.
              pairsLeft -= 100;
            });
  }

  private IntStream others(int shape, Predicate<Pod> test) {
    pairsLeft -= pods.size();
    return IntStream.range(0, pairsLeft < 0 ? 0 : pods.size())
        .filter(other -> other != shape && test.test(pods.get(other)));
  }

  /** Returns the node labels, such as the zone, in which a shape's pods count for some rule. */
  Set<String> domainKeys(int shape) {
    return domainKeys.get(shape);
  }

  /** Returns the other shapes with which a shape cannot share a node. */
  Set<Integer> conflicts(int shape) {
    return conflicts.get(shape);
  }
}
