package dev.headroom.predicates.internal.framework;

import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.ReplicaLabels;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.internal.contract.Signature;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.Nominations;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.collections.api.block.HashingStrategy;
import org.eclipse.collections.impl.map.strategy.mutable.UnifiedMapWithHashingStrategy;

/**
 * The one definition of "these pods are alike": they agree in every plugin's {@link Signature}.
 * Names and owners play no part unless a plugin reads them, so a StatefulSet's pods stay together.
 */
public final class Likeness {
  private final Nominations nominations;
  private final Set<String> labelKeys = new HashSet<>();
  private final Set<Function<Pod, Object>> read = new LinkedHashSet<>();
  private final Set<Function<Pod, Object>> presumed = new LinkedHashSet<>();

  /**
   * Asks the plugins at some points what they read. O(pods).
   *
   * @param joining all the pods that may join the cluster, new nodes' DaemonSet pods too
   */
  public Likeness(
      Profile profile, Indexes cluster, List<Collection<Pod>> joining, ExtensionPoint... points) {
    this.nominations = cluster.nominations();
    Map<PodSpec, Pod> bySpec = new LinkedHashMap<>();
    for (Collection<Pod> pods : joining) {
      PodSpec previous = null;
      for (Pod pod : pods) {
        if (!pod.spec().equals(previous)) {
          previous = pod.spec();
          bySpec.putIfAbsent(previous, pod);
        }
      }
    }
    nominations.all().forEach(pod -> bySpec.putIfAbsent(pod.spec(), pod));
    List<Pod> samples = List.copyOf(bySpec.values());
    for (ExtensionPoint point : points) {
      profile.pluginsAt(point).forEach(plugin -> add(plugin.signature(point, samples, cluster)));
    }
  }

  private void add(Signature signature) {
    labelKeys.addAll(signature.labelKeys());
    if (signature.more() != null) {
      (signature.presumed() ? presumed : read).add(signature.more());
    }
  }

  /** Returns whether a workload's replicas may be unlike. */
  public boolean readsNames() {
    return !read.isEmpty() || !presumed.isEmpty() || readsReplicaLabels();
  }

  public boolean readsReplicaLabels() {
    return ReplicaLabels.KEYS.stream().anyMatch(labelKeys::contains);
  }

  /**
   * Returns groups of like pods, in the order of their first pods. A presumed difference cuts a
   * group where it occurs, so that a plugin which reads nothing changes no pod's turn. O(pods).
   */
  public List<List<Pod>> group(Collection<Pod> pods) {
    List<List<Pod>> groups = group(pods, pod -> false);
    return presumed.isEmpty() ? groups : groups.stream().flatMap(this::cut).toList();
  }

  /** Like {@link #group(Collection)}, but presumed differences count only where a test says so. */
  public List<List<Pod>> group(Collection<Pod> pods, Predicate<Pod> minded) {
    Map<Object, Map<Pod, List<Pod>>> byRest = new HashMap<>();
    Map<Pod, List<Pod>> plain = UnifiedMapWithHashingStrategy.newMap(new BySpecAndLabels());
    List<List<Pod>> groups = new ArrayList<>();
    for (Pod pod : pods) {
      List<Object> rest = valuesOf(read, pod);
      if (!pod.status().nominatedNode().isEmpty() || nominations.has(pod)) {
        // A nomination goes by the pod's name.
        rest = List.of(pod);
      } else if (!presumed.isEmpty() && minded.test(pod)) {
        rest = List.of(rest, valuesOf(presumed, pod));
      }
      Map<Pod, List<Pod>> alike =
          rest.isEmpty()
              ? plain
              : byRest.computeIfAbsent(
                  rest, unused -> UnifiedMapWithHashingStrategy.newMap(new BySpecAndLabels()));
      List<Pod> group = alike.get(pod);
      if (group == null) {
        group = new ArrayList<>();
        groups.add(group);
        alike.put(pod, group);
      }
      group.add(pod);
    }
    return groups;
  }

  private Stream<List<Pod>> cut(List<Pod> group) {
    List<List<Pod>> parts = new ArrayList<>();
    int first = 0;
    List<Object> values = valuesOf(presumed, group.get(0));
    for (int i = 1; i <= group.size(); i++) {
      List<Object> own = i == group.size() ? List.of() : valuesOf(presumed, group.get(i));
      if (!own.equals(values)) {
        parts.add(group.subList(first, i));
        first = i;
        values = own;
      }
    }
    return parts.stream();
  }

  private static List<Object> valuesOf(Set<Function<Pod, Object>> parts, Pod pod) {
    if (parts.isEmpty()) {
      return List.of();
    }
    List<Object> values = new ArrayList<>(parts.size());
    for (Function<Pod, Object> part : parts) {
      values.add(part.apply(pod));
    }
    return values;
  }

  @SuppressWarnings("serial") // The library's strategies are serializable; this is never written.
  private final class BySpecAndLabels implements HashingStrategy<Pod> {
    @Override
    public int computeHashCode(Pod pod) {
      int hash = 31 * pod.spec().hashCode() + pod.namespace().hashCode();
      Labels labels = pod.labels();
      for (int i = 0; i < labels.size(); i++) {
        hash += labelKeys.contains(labels.key(i)) ? labels.value(i).hashCode() : 0;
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
              || (agree(one.labels(), other.labels()) && agree(other.labels(), one.labels())));
    }

    private boolean agree(Labels labels, Labels others) {
      for (int i = 0; i < labels.size(); i++) {
        if (labelKeys.contains(labels.key(i))
            && !labels.value(i).equals(others.get(labels.key(i)))) {
          return false;
        }
      }
      return true;
    }
  }
}
