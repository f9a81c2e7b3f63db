package dev.headroom.estimator.scaleup.internal.plan;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.GangMember;
import dev.headroom.core.HostPort;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.Requirement;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.snapshot.internal.index.PodQuery;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What binds placed shapes to each other, as far as a search over single nodes must know. */
public final class ShapeConflicts {
  /** Beyond this many pairs, ties between different shapes are left for the filters to find. */
  private static final long MAX_PAIRS = 25_000_000;

  private final List<Pod> pods;
  private final ClusterObjects objects;
  private final List<Set<String>> domainKeys = new ArrayList<>();
  private final List<Set<Integer>> conflicts = new ArrayList<>();
  private final BitSet tiedToHost = new BitSet();

  /** By label key and value; each key is filled on first use. */
  private final Map<String, Map<String, List<Integer>>> byLabel = new HashMap<>();

  private long pairsLeft = MAX_PAIRS;

  /** Takes a pod of each shape. */
  public ShapeConflicts(List<Pod> pods, ClusterObjects objects) {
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
    GangMember member = GangMember.of(pod);
    String gangKey = member == null ? "" : member.role().topologyKey();
    if (!gangKey.isEmpty() && !gangKey.equals(Labels.HOSTNAME)) {
      domainKeys.get(shape).add(gangKey);
    }
    tiedToHost.set(shape, tiedToHost.get(shape) || gangKey.equals(Labels.HOSTNAME));
    for (SpreadConstraint spread : pod.spec().spreadConstraints()) {
      if (spread.required()) {
        pin(
            shape,
            spread.topologyKey(),
            PodQuery.live(spread.selectorFor(pod.labels()), pod.namespace()));
      }
    }
    for (PodAffinityTerm term : pod.spec().podAffinity()) {
      PodQuery partners = PodQuery.incoming(term, pod);
      pin(shape, term.topologyKey(), partners);
      if (term.topologyKey().equals(Labels.HOSTNAME)) {
        tiedToHost.set(shape);
        others(shape, partners).forEach(tiedToHost::set);
      }
    }
    for (PodAffinityTerm term : pod.spec().podAntiAffinity()) {
      PodQuery repelled = PodQuery.incoming(term, pod);
      pin(shape, term.topologyKey(), repelled);
      if (term.topologyKey().equals(Labels.HOSTNAME)) {
        part(shape, others(shape, repelled));
      }
    }
    for (HostPort port : pod.spec().hostPorts()) {
      part(
          shape,
          others(
              shape,
              IntStream.range(0, pods.size()).boxed().toList(),
              other -> other.spec().hostPorts().stream().anyMatch(port::conflictsWith)));
    }
  }

  private void pin(int shape, String key, PodQuery counted) {
    if (!key.equals(Labels.HOSTNAME)) {
      domainKeys.get(shape).add(key);
      others(shape, counted).forEach(other -> domainKeys.get(other).add(key));
    }
  }

  private void part(int shape, IntStream clashing) {
    clashing.forEach(
        other -> {
          conflicts.get(shape).add(other);
          conflicts.get(other).add(shape);
          // Each conflict is stored, so it counts for more than a pair that is only tested.
          pairsLeft -= 100;
        });
  }

  private IntStream others(int shape, PodQuery query) {
    List<Integer> candidates =
        query.selector().requirements().stream()
            .filter(each -> each.operator() == Requirement.Operator.IN)
            .findFirst()
            .map(this::withLabel)
            .orElseGet(() -> IntStream.range(0, pods.size()).boxed().toList());
    return others(shape, candidates, other -> query.matches(other, objects));
  }

  private List<Integer> withLabel(Requirement anchor) {
    Map<String, List<Integer>> byValue =
        byLabel.computeIfAbsent(
            anchor.key(),
            key ->
                IntStream.range(0, pods.size())
                    .boxed()
                    .collect(
                        Collectors.groupingBy(
                            shape -> pods.get(shape).labels().getOrDefault(key, ""))));
    return anchor.values().stream()
        .flatMap(value -> byValue.getOrDefault(value, List.of()).stream())
        .toList();
  }

  private IntStream others(int shape, List<Integer> candidates, Predicate<Pod> test) {
    pairsLeft -= candidates.size();
    return pairsLeft < 0
        ? IntStream.empty()
        : candidates.stream()
            .mapToInt(other -> other)
            .filter(other -> other != shape && test.test(pods.get(other)));
  }

  /** Returns whether a shape's pods must share their node with certain others. */
  public boolean isTiedToHost(int shape) {
    return tiedToHost.get(shape);
  }

  /** Returns the node labels, such as the zone, in which a shape's pods count for some rule. */
  public Set<String> domainKeys(int shape) {
    return domainKeys.get(shape);
  }

  /** Returns the other shapes with which a shape cannot share a node. */
  public Set<Integer> conflicts(int shape) {
    return conflicts.get(shape);
  }
}
