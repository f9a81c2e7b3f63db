package dev.headroom.predicates.internal;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.predicates.CountingPlugin;
import dev.headroom.predicates.NodeScore;
import dev.headroom.predicates.PreFilterPlugin;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The plugins of the default scheduler, in their order, and the profiles of any other schedulers.
 * Each method picks the profile by the pod's scheduler name. Immutable.
 */
public final class Profile {
  private final List<PreFilterPlugin> filters;
  private final List<Scoring.Entry> scorers;
  private final Map<String, Profile> others;
  private final boolean opaque;
  private final boolean readsPodMetadata;

  /** The built-in plugins of all profiles: a pod of one profile also bears on those of another. */
  private final List<NativePlugin> natives;

  private final List<NativePlugin> distinguishing;

  Profile(List<PreFilterPlugin> filters, List<Scoring.Entry> scorers, Map<String, Profile> others) {
    this.filters = List.copyOf(filters);
    this.scorers = List.copyOf(scorers);
    this.others = Map.copyOf(others);
    this.opaque =
        !filters.stream()
            .allMatch(plugin -> plugin instanceof NativePlugin || plugin instanceof CountingPlugin);
    this.readsPodMetadata =
        others.values().stream().anyMatch(Profile::readsPodMetadata)
            || filters.stream()
                .anyMatch(
                    plugin -> !(plugin instanceof NativePlugin own) || own.readsPodMetadata());
    this.natives =
        Stream.<Stream<?>>of(
                filters.stream(),
                scorers.stream().map(Scoring.Entry::plugin),
                others.values().stream().flatMap(other -> other.natives.stream()))
            .<Object>flatMap(plugins -> plugins)
            .filter(NativePlugin.class::isInstance)
            .map(NativePlugin.class::cast)
            .distinct()
            .toList();
    this.distinguishing = natives.stream().filter(NativePlugin::distinguishesPods).toList();
  }

  public static Profile of(PredicateChecker checker) {
    return checker.unwrap(Profile.class).orElseThrow();
  }

  private Profile forPod(Pod pod) {
    return others.isEmpty() ? this : others.getOrDefault(pod.spec().schedulerName(), this);
  }

  public boolean simulates(String schedulerName) {
    return schedulerName.equals(PodSpec.DEFAULT_SCHEDULER) || others.containsKey(schedulerName);
  }

  /**
   * Runs PreFilter. Earlier checks on the snapshot may be {@linkplain PodCheck#isCurrent stale}
   * afterwards.
   */
  public PodCheck prepare(ClusterSnapshot snapshot, Pod pod) {
    Profile own = forPod(pod);
    Indexes cluster = Indexes.of(snapshot);
    cluster.trim();
    return new PodCheck(own.filters, own.opaque, snapshot, cluster, pod);
  }

  List<Scoring.Entry> scorers(Pod pod) {
    return forPod(pod).scorers;
  }

  /** Runs every filter and score plugin on every node; the best come first, ties in their order. */
  public List<NodeScore> score(ClusterSnapshot snapshot, Pod pod) {
    List<NodeState> feasible = new ArrayList<>(Indexes.of(snapshot).nodes());
    feasible.removeIf(Predicate.not(prepare(snapshot, pod)::accepts));
    if (feasible.isEmpty()) {
      return List.of();
    }
    List<Map<String, Long>> byPlugin = new ArrayList<>();
    feasible.forEach(node -> byPlugin.add(new LinkedHashMap<>()));
    for (Scoring.Entry entry : scorers(pod)) {
      Scorer scorer = entry.plugin().preScore(pod, snapshot);
      long[] scores = scorer == null ? null : scorer.scores(feasible);
      for (int i = 0; scores != null && i < scores.length; i++) {
        byPlugin.get(i).put(entry.name(), scores[i] * entry.weight());
      }
    }
    return IntStream.range(0, feasible.size())
        .mapToObj(i -> new NodeScore(feasible.get(i).name(), byPlugin.get(i)))
        .sorted(Comparator.comparingLong(NodeScore::total).reversed())
        .toList();
  }

  /** Returns whether pods must agree in all labels and annotations to be sure to schedule alike. */
  public boolean readsPodMetadata() {
    return readsPodMetadata;
  }

  /**
   * Returns what else two pods must have equal to schedule alike, such as their load. It may depend
   * on a pod's name, and on its controller's.
   */
  public @Nullable Object distinction(Pod pod, ClusterObjects objects) {
    if (distinguishing.isEmpty()) {
      return null;
    }
    List<Object> parts = new ArrayList<>(distinguishing.size());
    for (NativePlugin plugin : distinguishing) {
      parts.add(plugin.distinction(pod, objects));
    }
    return parts;
  }

  /** Returns what the plugins miss in a cluster. */
  public List<String> warnings(ClusterView cluster) {
    return natives.stream()
        .flatMap(plugin -> plugin.warnings(cluster).stream())
        .distinct()
        .sorted()
        .toList();
  }
}
