package dev.headroom.estimator.scaledown;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.ProgressListener;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which nodes may be considered for removal, and under which drain rules. Immutable. */
public final class ScaleDownRequest {
  private final List<NodeGroup> groups;
  private final List<Pod> pendingPods;
  private final LabelSelector candidates;
  private final double utilizationThreshold;
  private final boolean skipNodesWithSystemPods;
  private final boolean skipNodesWithLocalStorage;
  private final boolean skipNodesWithCustomControllerPods;
  private final boolean refillBudgets;
  private final @Nullable Instant now;
  private final ProgressListener progress;

  private ScaleDownRequest(Builder builder) {
    this.groups = builder.groups;
    this.pendingPods = builder.pendingPods;
    this.candidates = builder.candidates;
    this.utilizationThreshold = builder.utilizationThreshold;
    this.skipNodesWithSystemPods = builder.skipNodesWithSystemPods;
    this.skipNodesWithLocalStorage = builder.skipNodesWithLocalStorage;
    this.skipNodesWithCustomControllerPods = builder.skipNodesWithCustomControllerPods;
    this.refillBudgets = builder.refillBudgets;
    this.now = builder.now;
    this.progress = builder.progress;
  }

  /** Starts a request in which every node is a candidate. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the groups, which give minimum sizes and prices. */
  public List<NodeGroup> groups() {
    return groups;
  }

  /** Returns the pending pods. */
  public List<Pod> pendingPods() {
    return pendingPods;
  }

  /** Returns which nodes may be removed. */
  public LabelSelector candidates() {
    return candidates;
  }

  /** Returns the share below which a node's utilization must be; infinite if there is none. */
  public double utilizationThreshold() {
    return utilizationThreshold;
  }

  /** Returns whether a kube-system pod with no disruption budget keeps its node. */
  public boolean skipNodesWithSystemPods() {
    return skipNodesWithSystemPods;
  }

  /** Returns whether a pod with local storage keeps its node. */
  public boolean skipNodesWithLocalStorage() {
    return skipNodesWithLocalStorage;
  }

  /** Returns whether a pod of a custom controller keeps its node. */
  public boolean skipNodesWithCustomControllerPods() {
    return skipNodesWithCustomControllerPods;
  }

  /** Returns whether a disruption budget refills as replacements become ready. */
  public boolean refillBudgets() {
    return refillBudgets;
  }

  /** Returns the present, if it is known. */
  public @Nullable Instant now() {
    return now;
  }

  /** Returns who is told of progress. */
  public ProgressListener progress() {
    return progress;
  }

  /** Builds a {@link ScaleDownRequest}. Not thread-safe. */
  public static final class Builder {
    private List<NodeGroup> groups = List.of();
    private List<Pod> pendingPods = List.of();
    private LabelSelector candidates = LabelSelector.EVERYTHING;
    private double utilizationThreshold = Double.POSITIVE_INFINITY;
    private boolean skipNodesWithSystemPods = true;
    private boolean skipNodesWithLocalStorage = true;
    private boolean skipNodesWithCustomControllerPods;
    private boolean refillBudgets = true;
    private @Nullable Instant now;
    private ProgressListener progress = ProgressListener.NONE;

    private Builder() {}

    /**
     * Sets the groups, for their minimum sizes and prices. A node belongs to the first that
     * contains it.
     */
    public Builder groups(List<NodeGroup> value) {
      groups = List.copyOf(value);
      return this;
    }

    /** Sets the pending pods. Those that fit now still fit after the plan. */
    public Builder pendingPods(List<Pod> value) {
      pendingPods = List.copyOf(value);
      return this;
    }

    /** Considers only the nodes that match a selector. The others can still receive pods. */
    public Builder candidates(LabelSelector value) {
      candidates = value;
      return this;
    }

    /**
     * Considers only the nodes whose utilization is below a share. Utilization is the larger of the
     * requested shares of CPU and memory; on a node with GPUs, it is the share of those.
     *
     * @throws IllegalArgumentException unless the share is from 0 to 1
     */
    public Builder utilizationThreshold(double share) {
      if (!(share >= 0 && share <= 1)) {
        throw new IllegalArgumentException(
            "the utilization threshold must be from 0 to 1, but is " + share);
      }
      utilizationThreshold = share;
      return this;
    }

    /** Sets whether a kube-system pod with no disruption budget keeps its node. True by default. */
    public Builder skipNodesWithSystemPods(boolean value) {
      skipNodesWithSystemPods = value;
      return this;
    }

    /**
     * Sets whether a pod with an {@code emptyDir} or {@code hostPath} volume keeps its node. True
     * by default.
     */
    public Builder skipNodesWithLocalStorage(boolean value) {
      skipNodesWithLocalStorage = value;
      return this;
    }

    /**
     * Sets whether a pod keeps its node if its controller is not one of Kubernetes' own. False by
     * default.
     */
    public Builder skipNodesWithCustomControllerPods(boolean value) {
      skipNodesWithCustomControllerPods = value;
      return this;
    }

    /**
     * Sets whether a disruption budget refills as replacements become ready, as it does by default.
     * If not, what it allows now must cover the whole plan.
     */
    public Builder refillBudgets(boolean value) {
      refillBudgets = value;
      return this;
    }

    /**
     * Sets the present, for the ages of starting nodes and of {@code do-not-disrupt} periods.
     * Without it, none of them has run out.
     */
    public Builder now(@Nullable Instant value) {
      now = value;
      return this;
    }

    /** Sets who is told as nodes are examined. */
    public Builder progress(ProgressListener value) {
      progress = value;
      return this;
    }

    /** Returns the request. */
    public ScaleDownRequest build() {
      return new ScaleDownRequest(this);
    }
  }
}
