package dev.headroom.estimator.scaleup;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The pods that need nodes, and the node groups that may grow for them. Immutable.
 *
 * <pre>{@code
 * ScaleUpRequest.builder().pods(cluster.pendingPods()).workloads(workloads).groups(groups).build()
 * }</pre>
 */
public final class ScaleUpRequest {
  /** Cluster Autoscaler's default for {@link #expendableBelow}. */
  public static final int DEFAULT_EXPENDABLE_BELOW = -10;

  private final List<Pod> pods;
  private final List<Workload> workloads;
  private final List<NodeGroup> groups;
  private final ClusterLimits clusterLimits;
  private final boolean allOrNothing;
  private final int expendableBelow;
  private final @Nullable Instant now;

  private ScaleUpRequest(Builder builder) {
    this.pods = builder.pods;
    this.workloads = builder.workloads;
    this.groups = builder.groups;
    this.clusterLimits = builder.clusterLimits;
    this.allOrNothing = builder.allOrNothing;
    this.expendableBelow = builder.expendableBelow;
    this.now = builder.now;
    Set<String> names = new HashSet<>();
    for (NodeGroup group : groups) {
      if (!names.add(group.name())) {
        throw new IllegalArgumentException("two node groups are named " + group.name());
      }
    }
  }

  /** Starts a request with no pods, no groups and no limits. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns a builder that starts from this one. */
  public Builder toBuilder() {
    return builder()
        .pods(pods)
        .workloads(workloads)
        .groups(groups)
        .clusterLimits(clusterLimits)
        .allOrNothing(allOrNothing)
        .expendableBelow(expendableBelow)
        .now(now);
  }

  /** Returns the pending pods, which keep their names. */
  public List<Pod> pods() {
    return pods;
  }

  /** Returns the workloads whose replicas are added, under names that no other pod has. */
  public List<Workload> workloads() {
    return workloads;
  }

  /** Returns the groups that may grow. A present node belongs to the first that contains it. */
  public List<NodeGroup> groups() {
    return groups;
  }

  /** Returns the limits that hold across the groups. */
  public ClusterLimits clusterLimits() {
    return clusterLimits;
  }

  /**
   * Returns whether the workloads are placed only if every replica of every one can be. With no
   * workloads, it applies to the pending pods.
   */
  public boolean allOrNothing() {
    return allOrNothing;
  }

  /** Returns the priority below which a pod is no reason to add a node. */
  public int expendableBelow() {
    return expendableBelow;
  }

  /**
   * Returns the present, which tells a node that is starting from one that has failed to. If it is
   * null, every node with a startup taint or missing GPUs is expected to finish starting.
   */
  public @Nullable Instant now() {
    return now;
  }

  /** Builds a {@link ScaleUpRequest}. Not thread-safe. */
  public static final class Builder {
    private List<Pod> pods = List.of();
    private List<Workload> workloads = List.of();
    private List<NodeGroup> groups = List.of();
    private ClusterLimits clusterLimits = ClusterLimits.NONE;
    private boolean allOrNothing;
    private int expendableBelow = DEFAULT_EXPENDABLE_BELOW;
    private @Nullable Instant now;

    private Builder() {}

    /** Sets {@link ScaleUpRequest#pods}. */
    public Builder pods(List<Pod> value) {
      pods = List.copyOf(value);
      return this;
    }

    /** Sets {@link ScaleUpRequest#workloads}. */
    public Builder workloads(List<Workload> value) {
      workloads = List.copyOf(value);
      return this;
    }

    /** Sets {@link ScaleUpRequest#groups}. */
    public Builder groups(List<NodeGroup> value) {
      groups = List.copyOf(value);
      return this;
    }

    /** Sets {@link ScaleUpRequest#clusterLimits}. */
    public Builder clusterLimits(ClusterLimits value) {
      clusterLimits = value;
      return this;
    }

    /** Sets {@link ScaleUpRequest#allOrNothing}. */
    public Builder allOrNothing(boolean value) {
      allOrNothing = value;
      return this;
    }

    /** Sets {@link ScaleUpRequest#expendableBelow}. */
    public Builder expendableBelow(int value) {
      expendableBelow = value;
      return this;
    }

    /** Sets {@link ScaleUpRequest#now}. */
    public Builder now(@Nullable Instant value) {
      now = value;
      return this;
    }

    /**
     * Returns the result.
     *
     * @throws IllegalArgumentException if two groups have one name
     */
    public ScaleUpRequest build() {
      return new ScaleUpRequest(this);
    }
  }
}
