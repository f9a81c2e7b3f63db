package dev.headroom.predicates.internal.framework;

import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.NodeScore;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Kept;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The plugins of the default scheduler, in their order, and the profiles of any other schedulers.
 * Each method picks the profile by the pod's scheduler name. Immutable.
 */
public final class Profile {
  /**
   * A plugin's place in a profile.
   *
   * @param weight of its scores; among the filters, 0 if only its PreFilter is on
   */
  public record Step(IncrementalPlugin plugin, int weight) {}

  /** The name of the PostFilter plugin. */
  public static final String PREEMPTION = "DefaultPreemption";

  private final List<Step> filters;
  private final List<Step> scorers;
  private final Map<String, Profile> others;
  private final boolean hasPreemption;
  private final boolean preempting;

  Profile(
      List<Step> filters,
      List<Step> scorers,
      Map<String, Profile> others,
      boolean hasPreemption,
      boolean preempting) {
    this.filters = List.copyOf(filters);
    this.scorers = List.copyOf(scorers);
    this.others = Map.copyOf(others);
    this.hasPreemption = hasPreemption;
    this.preempting = preempting;
  }

  /** See {@link PredicateChecker#preempting}. */
  public Profile preempting() {
    return new Profile(filters, scorers, others, hasPreemption, true);
  }

  public boolean isPreempting() {
    return preempting;
  }

  /** Returns whether a pod's scheduler runs {@link #PREEMPTION}. */
  public boolean hasPreemption(Pod pod) {
    return forPod(pod).hasPreemption;
  }

  /** Returns whether a pod's scheduler runs the filters of all these plugins. */
  public boolean hasFilters(Pod pod, List<String> plugins) {
    return forPod(pod).filters.stream()
        .filter(step -> step.weight() > 0)
        .map(step -> step.plugin().name())
        .toList()
        .containsAll(plugins);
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

    Indexes cluster = Indexes.of(snapshot);
    cluster.trim();
    return new PodCheck(forPod(pod).filters, snapshot, cluster, pod);
  }

  public List<Step> scorers(Pod pod) {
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
    for (Step entry : scorers(pod)) {
      Scorer scorer = entry.plugin().preScore(pod, Indexes.of(snapshot));
      long[] scores = scorer == null ? null : scorer.scores(feasible);
      for (int i = 0; scores != null && i < scores.length; i++) {
        byPlugin.get(i).put(entry.plugin().name(), scores[i] * entry.weight());
      }
    }
    return IntStream.range(0, feasible.size())
        .mapToObj(i -> new NodeScore(feasible.get(i).name(), byPlugin.get(i)))
        .sorted(Comparator.comparingLong(NodeScore::total).reversed())
        .toList();
  }

  /** Returns the plugins of all profiles at a point: a pod of one bears on those of another. */
  Stream<IncrementalPlugin> pluginsAt(ExtensionPoint point) {
    return Stream.concat(
        (point == ExtensionPoint.SCORE ? scorers : filters).stream().map(Step::plugin),
        others.values().stream().flatMap(other -> other.pluginsAt(point)));
  }

  private Stream<IncrementalPlugin> plugins() {
    return Stream.concat(pluginsAt(ExtensionPoint.FILTER), pluginsAt(ExtensionPoint.SCORE))
        .distinct();
  }

  /** Returns what the reader must keep for the plugins. */
  public Kept kept() {
    return Kept.of(plugins().map(Plugin.class::cast).toList());
  }

  /** Returns what the plugins miss in a cluster. */
  public List<String> warnings(ClusterView cluster) {
    return plugins()
        .flatMap(plugin -> plugin.warnings(cluster).stream())
        .distinct()
        .sorted()
        .toList();
  }
}
