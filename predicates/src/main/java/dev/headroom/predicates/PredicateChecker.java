package dev.headroom.predicates;

import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.predicates.internal.PodCheck;
import dev.headroom.predicates.internal.Profile;
import dev.headroom.predicates.internal.filters.DefaultFilters;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.Misuse;
import dev.headroom.snapshot.internal.NodeState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs the scheduler's filters for a pod against a snapshot. Nominated pods hold their room against
 * pods of equal or lower priority, and nothing is preempted.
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

  /** Returns the checker with the filters of kube-scheduler 1.34's default profile. */
  public static PredicateChecker standard() {
    return STANDARD;
  }

  /** Starts from the default profile. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns why a node refuses a pod, or nothing if it takes it.
   *
   * @throws IllegalArgumentException if the snapshot has no such node
   */
  public Optional<Refusal> check(ClusterSnapshot snapshot, Pod pod, String nodeName) {
    NodeState node = require(snapshot, nodeName);
    return Optional.ofNullable(prepare(snapshot, pod).refusal(node));
  }

  /** Returns the first node, in the snapshot's order, that takes a pod. O(nodes tried). */
  public Optional<String> findNode(ClusterSnapshot snapshot, Pod pod) {
    PodCheck check = prepare(snapshot, pod);
    for (NodeState node : Indexes.of(snapshot).nodes()) {
      if (check.accepts(node)) {
        return Optional.of(node.name());
      }
    }
    return Optional.empty();
  }

  /**
   * Returns the first of the given nodes that takes a pod. O(nodes tried).
   *
   * @throws IllegalArgumentException on reaching a name that the snapshot lacks
   */
  public Optional<String> findNode(ClusterSnapshot snapshot, Pod pod, Iterable<String> nodeNames) {
    PodCheck check = prepare(snapshot, pod);
    for (String name : nodeNames) {
      if (check.accepts(require(snapshot, name))) {
        return Optional.of(name);
      }
    }
    return Optional.empty();
  }

  /** Lists the nodes that take a pod, and why the others do not. O(nodes). */
  public Explanation explain(ClusterSnapshot snapshot, Pod pod) {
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

  /** Returns a sentence for each thing that a pod uses and this checker does not simulate. O(1). */
  public List<String> warnings(Pod pod) {
    List<String> warnings = new ArrayList<>();
    for (String feature : pod.spec().unsimulated()) {
      warnings.add(pod.id() + " uses " + feature + ", which Headroom does not simulate");
    }
    if (!pod.spec().schedulerName().equals(PodSpec.DEFAULT_SCHEDULER)) {
      warnings.add(
          pod.id()
              + " is for the scheduler "
              + pod.spec().schedulerName()
              + ", which Headroom does not simulate; the default profile stands in for it");
    }
    return warnings;
  }

  /**
   * Returns the plugins behind this checker, if they are of a type. For the engine's own modules.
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

  /** Builds a {@link PredicateChecker}. Not thread-safe. */
  public static final class Builder {
    private final List<PreFilterPlugin> filters = new ArrayList<>(DefaultFilters.all());

    private Builder() {}

    /**
     * Adds a filter after those already there.
     *
     * @throws IllegalArgumentException if one of them has the same name
     */
    public Builder plugin(PreFilterPlugin plugin) {
      if (filters.stream().anyMatch(present -> present.name().equals(plugin.name()))) {
        throw new IllegalArgumentException(
            "there is already a plugin named " + plugin.name() + "; disable it first");
      }
      filters.add(plugin);
      return this;
    }

    /**
     * Removes a plugin, such as {@code NodePorts}.
     *
     * @throws IllegalArgumentException if there is none of that name
     */
    public Builder disable(String pluginName) {
      if (!filters.removeIf(present -> present.name().equals(pluginName))) {
        throw new IllegalArgumentException(
            "there is no plugin named "
                + pluginName
                + "; the plugins are "
                + filters.stream().map(Plugin::name).toList());
      }
      return this;
    }

    /** Returns the checker. */
    public PredicateChecker build() {
      return new PredicateChecker(new Profile(filters));
    }
  }
}
