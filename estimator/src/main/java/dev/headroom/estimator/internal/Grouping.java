package dev.headroom.estimator.internal;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Requirement;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.estimator.PodGroup;
import dev.headroom.predicates.internal.Profile;
import dev.headroom.snapshot.internal.DeclaredTerm;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.PodClaims;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.eclipse.collections.api.block.HashingStrategy;
import org.eclipse.collections.impl.map.strategy.mutable.UnifiedMapWithHashingStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Sorts pods into groups that schedule alike. Owners and names play no part, and a label does only
 * if some selector reads it, so that a StatefulSet's pods stay together.
 */
public final class Grouping {
  private Grouping() {}

  /**
   * Returns the groups in the order of their first pods. O(pods).
   *
   * @param joining other pods that will be in the cluster, such as new nodes' DaemonSet pods
   */
  public static List<PodGroup> group(
      Simulation simulation, Collection<Pod> pods, Collection<Pod> joining) {
    Profile profile = Profile.of(simulation.checker());
    boolean allMetadata = profile.readsPodMetadata();
    Shape shape = new Shape(allMetadata ? null : keysRead(simulation.state(), pods, joining));
    Map<@Nullable Object, Map<Pod, List<Pod>>> byDistinction = new HashMap<>();
    List<List<Pod>> groups = new ArrayList<>();
    for (Pod pod : pods) {
      boolean unique =
          !pod.status().nominatedNode().isEmpty()
              || PodClaims.hasOwnClaimIn(pod, simulation.state().objects());
      Map<Pod, List<Pod>> byShape =
          byDistinction.computeIfAbsent(
              profile.distinction(pod, simulation.state().objects()),
              unused -> UnifiedMapWithHashingStrategy.newMap(shape));
      List<Pod> group = unique ? null : byShape.get(pod);
      if (group == null) {
        group = new ArrayList<>();
        groups.add(group);
        if (!unique) {
          byShape.put(pod, group);
        }
      }
      group.add(pod);
    }
    return groups.stream().map(PodGroup::ofAlike).toList();
  }

  private static Set<String> keysRead(
      DeltaState state, Collection<Pod> pods, Collection<Pod> joining) {
    Set<String> keys = new HashSet<>();
    for (DeclaredTerm term : state.declaredTerms()) {
      addKeys(term.query().selector(), keys);
    }
    for (Collection<Pod> some : List.of(pods, joining, state.nominations().all())) {
      PodSpec previous = null;
      for (Pod pod : some) {
        if (!pod.spec().equals(previous)) {
          previous = pod.spec();
          addKeys(pod, keys);
        }
      }
    }
    return keys;
  }

  private static void addKeys(Pod pod, Set<String> keys) {
    for (DeclaredTerm term : DeclaredTerm.allOf(pod)) {
      addKeys(term.query().selector(), keys);
    }
    for (SpreadConstraint constraint : pod.spec().spreadConstraints()) {
      addKeys(constraint.selector(), keys);
      keys.addAll(constraint.matchLabelKeys());
    }
  }

  private static void addKeys(LabelSelector selector, Set<String> keys) {
    for (Requirement requirement : selector.requirements()) {
      keys.add(requirement.key());
    }
  }

  @SuppressWarnings(
      "serial") // The library's strategies are serializable; this one is never written.
  private static final class Shape implements HashingStrategy<Pod> {
    /** Null if a plugin may read any label or annotation. */
    private final @Nullable Set<String> keys;

    Shape(@Nullable Set<String> keys) {
      this.keys = keys;
    }

    @Override
    public int computeHashCode(Pod pod) {
      int hash = 31 * pod.spec().hashCode() + pod.namespace().hashCode();
      Labels labels = pod.labels();
      for (int i = 0; i < labels.size(); i++) {
        hash += isRead(labels.key(i)) ? labels.value(i).hashCode() : 0;
      }
      return hash;
    }

    @Override
    public boolean equals(Pod one, Pod other) {
      return one.spec().equals(other.spec())
          && one.namespace().equals(other.namespace())
          && one.nodeName().equals(other.nodeName())
          && one.status().terminating() == other.status().terminating()
          && (one.labels().equals(other.labels())
              || (agree(one.labels(), other.labels()) && agree(other.labels(), one.labels())))
          && (keys != null
              || (one.annotations().equals(other.annotations())
                  && Objects.equals(one.controller(), other.controller())));
    }

    private boolean agree(Labels labels, Labels others) {
      for (int i = 0; i < labels.size(); i++) {
        if (isRead(labels.key(i)) && !labels.value(i).equals(others.get(labels.key(i)))) {
          return false;
        }
      }
      return true;
    }

    private boolean isRead(String key) {
      return keys == null || keys.contains(key);
    }
  }
}
