package dev.headroom.predicates;

import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.PodSelection;
import dev.headroom.core.PodSpec;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Weighted;
import dev.headroom.predicates.internal.contract.DeviceSupport;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.framework.Likeness;
import dev.headroom.predicates.internal.framework.NodeSearch;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.predicates.internal.framework.Profile;
import dev.headroom.predicates.internal.framework.ProfileBuilder;
import dev.headroom.predicates.internal.plugins.loadaware.LoadAwareScheduling;
import dev.headroom.predicates.internal.plugins.spread.DefaultConstraints;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.Misuse;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import dev.headroom.snapshot.internal.state.ThreadCheck;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the scheduler's filter and score plugins for a pod against a snapshot. Nominated pods hold
 * their room against pods of equal or lower priority, and nothing is preempted.
 *
 * <p><b>Threading.</b> Immutable: one checker serves any number of threads, each with its own
 * snapshot. No method changes the snapshot, even if a plugin throws.
 *
 * <p><b>Cost.</b> Each call runs PreFilter once. On a {@link DeltaClusterSnapshot} that does not
 * depend on the size of the cluster, apart from building an index that no earlier pod has needed.
 */
public final class PredicateChecker {
  private static final PredicateChecker STANDARD = builder().build();

  private final Profile profile;

  private PredicateChecker(Profile profile) {
    this.profile = profile;
  }

  /**
   * Returns the checker with the plugins of kube-scheduler's default profile. They follow the
   * {@link dev.headroom.core.Features} among each snapshot's objects.
   */
  public static PredicateChecker standard() {
    return STANDARD;
  }

  /** Starts from the default profile. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns a checker with which the estimators of replicas, sets and outages let a pod that fits
   * nowhere evict pods of lower priority. Its own verdicts, and plans to add or remove nodes, stay
   * as they are. O(1).
   */
  public PredicateChecker preempting() {
    return new PredicateChecker(profile.preempting());
  }

  /**
   * Returns why a node refuses a pod, or nothing if it takes it.
   *
   * @throws IllegalArgumentException if the snapshot has no such node
   */
  public Optional<Refusal> check(ClusterSnapshot snapshot, Pod pod, String nodeName) {
    try (ThreadCheck unused = ThreadCheck.enter(snapshot)) {
      NodeState node = require(snapshot, nodeName);
      return Optional.ofNullable(prepare(snapshot, pod).refusal(node));
    }
  }

  /** Returns the first node, in the snapshot's order, that takes a pod. O(nodes) at most. */
  public Optional<String> findNode(ClusterSnapshot snapshot, Pod pod) {
    try (ThreadCheck unused = ThreadCheck.enter(snapshot)) {
      return Optional.ofNullable(NodeSearch.first(prepare(snapshot, pod), Indexes.of(snapshot)))
          .map(NodeState::name);
    }
  }

  /**
   * Returns the first of the given nodes that takes a pod. O(nodes tried).
   *
   * @throws IllegalArgumentException on reaching a name that the snapshot lacks
   */
  public Optional<String> findNode(ClusterSnapshot snapshot, Pod pod, Iterable<String> nodeNames) {
    try (ThreadCheck unused = ThreadCheck.enter(snapshot)) {
      PodCheck check = prepare(snapshot, pod);
      for (String name : nodeNames) {
        if (check.accepts(require(snapshot, name))) {
          return Optional.of(name);
        }
      }
      return Optional.empty();
    }
  }

  /** Lists the nodes that take a pod, and why the others do not. O(nodes). */
  public Explanation explain(ClusterSnapshot snapshot, Pod pod) {
    try (ThreadCheck unused = ThreadCheck.enter(snapshot)) {
      PodCheck check = prepare(snapshot, pod);
      List<String> feasible = new ArrayList<>();
      Map<String, Refusal> refusals = new LinkedHashMap<>();
      if (check.podRefusal() == null) {
        for (NodeState node : Indexes.of(snapshot).nodes()) {
          Refusal refusal = check.refusal(node);
          if (refusal == null) {
            feasible.add(node.name());
          } else {
            refusals.put(node.name(), refusal);
          }
        }
      }
      return new Explanation(feasible, refusals, Optional.ofNullable(check.podRefusal()));
    }
  }

  /** Counts the refusals of a pod, and says which binds. O(nodes). */
  public Reasons reasons(ClusterSnapshot snapshot, Pod pod) {
    try (ThreadCheck unused = ThreadCheck.enter(snapshot)) {
      ClusterSnapshot delta =
          snapshot instanceof DeltaClusterSnapshot
              ? snapshot
              : DeltaClusterSnapshot.copyOf(snapshot);
      DeltaState state = delta.unwrap(DeltaState.class).orElseThrow();
      return prepare(delta, pod).refusals(state, state.occupiedSlots()).toReasons(List.of());
    }
  }

  /**
   * Scores the nodes that take a pod. The best comes first, and ties keep the snapshot's order.
   * O(nodes × plugins).
   *
   * @throws IllegalStateException if a plugin's normalised score is out of range
   */
  public List<NodeScore> score(ClusterSnapshot snapshot, Pod pod) {
    try (ThreadCheck unused = ThreadCheck.enter(snapshot)) {
      return profile.score(snapshot, pod);
    }
  }

  /**
   * Sorts pods into groups that get the same verdict and score from every node, so that asking
   * about one pod answers for its group. O(pods).
   */
  public List<List<Pod>> groupAlike(ClusterSnapshot snapshot, Collection<Pod> pods) {
    try (ThreadCheck unused = ThreadCheck.enter(snapshot)) {
      return new Likeness(
              profile,
              Indexes.of(snapshot),
              List.of(pods),
              ExtensionPoint.FILTER,
              ExtensionPoint.SCORE)
          .group(pods).stream()
              .flatMap(
                  group ->
                      prepare(snapshot, group.get(0)).reads(Reads.ANYTHING)
                          ? group.stream().map(List::of)
                          : Stream.of(List.copyOf(group)))
              .toList();
    }
  }

  /**
   * Returns a sentence for each thing that the plugins miss in a cluster, such as current metrics.
   * O(nodes).
   */
  public List<String> warnings(ClusterView cluster) {
    return profile.warnings(cluster);
  }

  /** Returns a sentence for each thing that a pod uses and this checker does not simulate. O(1). */
  public List<String> warnings(Pod pod) {
    List<String> warnings = new ArrayList<>();
    for (String feature : pod.spec().unsimulated()) {
      warnings.add(pod.id() + " uses " + feature + ", which Headroom does not simulate");
    }
    if (pod.spec().trait(PodResourceClaims.class) != null && DeviceSupport.find() == null) {
      warnings.add(
          pod.id()
              + " uses resource claims, which Headroom does not simulate without headroom-devices on the class path");
    }
    if (!profile.simulates(pod.spec().schedulerName())) {
      warnings.add(
          pod.id()
              + " is for the scheduler "
              + pod.spec().schedulerName()
              + ", which Headroom does not simulate; the default profile stands in for it");
    }
    return warnings;
  }

  /**
   * Returns the plugins behind this checker, if they are of a type. Not API: it may change or go.
   */
  public <T> Optional<T> unwrap(Class<T> type) {
    return type.isInstance(profile) ? Optional.of(type.cast(profile)) : Optional.empty();
  }

  private PodCheck prepare(ClusterSnapshot snapshot, Pod pod) {
    return profile.prepare(snapshot, pod);
  }

  private static NodeState require(ClusterSnapshot snapshot, String nodeName) {
    return (NodeState) snapshot.node(nodeName).orElseThrow(() -> Misuse.unknownNode(nodeName));
  }

  /**
   * Builds a {@link PredicateChecker}, with the settings of a {@code KubeSchedulerConfiguration}.
   * Not thread-safe. An unknown plugin name or a value out of range throws {@link
   * IllegalArgumentException}.
   */
  public static final class Builder {
    private final ProfileBuilder draft = new ProfileBuilder();
    private final Map<String, Profile> others = new HashMap<>();

    private Builder() {}

    /**
     * Adds a {@link PreFilterPlugin}, a {@link PreScorePlugin} or one that is both, after those
     * already there. To replace a built-in plugin, disable it first.
     */
    public Builder plugin(Plugin plugin) {
      draft.add(plugin);
      return this;
    }

    /** Switches a plugin off everywhere, such as {@code NodePorts}. */
    public Builder disable(String pluginName) {
      draft.disable(pluginName);
      return this;
    }

    /** Switches a plugin off at one point. */
    public Builder disable(ExtensionPoint point, String pluginName) {
      draft.disable(point, pluginName);
      return this;
    }

    /** Runs a plugin at one point, after all the others there. */
    public Builder enable(ExtensionPoint point, String pluginName) {
      draft.enable(point, pluginName);
      return this;
    }

    /** Returns the names of the plugins that can run at a point, whether or not they are on. */
    public List<String> pluginsAt(ExtensionPoint point) {
      return List.copyOf(draft.available(point));
    }

    /** Sets what a plugin's scores are multiplied by. An added plugin starts at 1. */
    public Builder weight(String pluginName, int weight) {
      draft.weigh(pluginName, Ranges.require("a weight", weight, 1, Integer.MAX_VALUE));
      return this;
    }

    /** Sets the extended resources that the {@code NodeResourcesFit} filter does not check. */
    public Builder ignoredResources(Collection<String> names) {
      draft.args().ignoredResources = Set.copyOf(names);
      return this;
    }

    /** Sets the domains, such as {@code example.com}, whose resources it does not check. */
    public Builder ignoredResourceGroups(Collection<String> groups) {
      for (String group : groups) {
        if (group.contains("/")) {
          throw new IllegalArgumentException("a resource group has no slash, but got " + group);
        }
      }
      draft.args().ignoredResourceGroups = Set.copyOf(groups);
      return this;
    }

    /** Sets how {@code NodeResourcesFit} scores. */
    public Builder scoringStrategy(ScoringStrategy strategy) {
      draft.args().scoringStrategy = strategy;
      return this;
    }

    /** Sets what {@code NodeResourcesBalancedAllocation} balances, in place of CPU and memory. */
    public Builder balancedResources(List<String> names) {
      if (names.isEmpty() || Set.copyOf(names).size() < names.size()) {
        throw new IllegalArgumentException("name one or more resources once each, not " + names);
      }
      draft.args().balancedResources = List.copyOf(names);
      return this;
    }

    /**
     * Sets how {@code VolumeBinding} scores, where the gate {@code StorageCapacityScoring} is on:
     * from 0 to 10 at each of some percentages of the storage that a pod's claims would take.
     */
    public Builder storageShape(Map<Integer, Integer> shape) {
      draft.args().storageShape =
          new ScoringStrategy(ScoringStrategy.Type.REQUESTED_TO_CAPACITY_RATIO, Map.of(), shape)
              .shape();
      return this;
    }

    /** Sets node affinity that {@code NodeAffinity} adds to every pod's own. */
    public Builder addedAffinity(
        @Nullable NodeSelector required, List<Weighted<NodeSelectorTerm>> preferred) {
      preferred.forEach(each -> Ranges.require("a preference's weight", each.weight(), 0, 100));
      draft.args().addedAffinity = required;
      draft.args().addedPreferences = List.copyOf(preferred);
      return this;
    }

    /**
     * Replaces the spread constraints of pods that have none. Their selectors are not read: each
     * pod's is made from the {@link PodSelection}s of its Services and its controller.
     */
    public Builder defaultConstraints(List<SpreadConstraint> constraints) {
      draft.args().defaultConstraints = new DefaultConstraints(List.copyOf(constraints), false);
      return this;
    }

    /** Sets the score, from 0 to 100, for each placed pod that requires the pod near it. */
    public Builder hardPodAffinityWeight(int weight) {
      draft.args().hardPodAffinityWeight = Ranges.require("hardPodAffinityWeight", weight, 0, 100);
      return this;
    }

    /** Sets whether {@code InterPodAffinity} skips scoring pods that have no preferred terms. */
    public Builder ignorePreferredTermsOfExistingPods(boolean ignore) {
      draft.args().ignorePreferredTermsOfExistingPods = ignore;
      return this;
    }

    /** Switches {@code LoadAwareScheduling} on, as a filter and as a score of weight 1. */
    public Builder loadAware(LoadAwareArgs args) {
      draft.args().load = args.settings;
      draft.enable(LoadAwareScheduling.NAME);
      return this;
    }

    /**
     * Gives the pods that name another scheduler the default profile of another checker. This
     * builder's own settings are for {@code default-scheduler}, and stand in for unknown names.
     */
    public Builder profile(String schedulerName, PredicateChecker checker) {
      if (schedulerName.equals(PodSpec.DEFAULT_SCHEDULER)) {
        throw new IllegalArgumentException("set " + schedulerName + "'s plugins on this builder");
      }
      others.put(schedulerName, checker.profile);
      return this;
    }

    /** Returns the checker. */
    public PredicateChecker build() {
      return new PredicateChecker(draft.build(others));
    }
  }
}
