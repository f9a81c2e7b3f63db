package dev.headroom.estimator.scaledown;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.ProgressListener;
import java.util.List;

/** Which nodes may be considered for removal, and under which drain rules. Immutable. */
public final class ScaleDownRequest {
  final List<NodeGroup> groups;
  final List<Pod> pendingPods;
  final LabelSelector candidates;
  final double utilizationThreshold;
  final boolean skipNodesWithSystemPods;
  final boolean skipNodesWithLocalStorage;
  final boolean skipNodesWithCustomControllerPods;
  final ProgressListener progress;

  private ScaleDownRequest(Builder builder) {
    this.groups = builder.groups;
    this.pendingPods = builder.pendingPods;
    this.candidates = builder.candidates;
    this.utilizationThreshold = builder.utilizationThreshold;
    this.skipNodesWithSystemPods = builder.skipNodesWithSystemPods;
    this.skipNodesWithLocalStorage = builder.skipNodesWithLocalStorage;
    this.skipNodesWithCustomControllerPods = builder.skipNodesWithCustomControllerPods;
    this.progress = builder.progress;
  }

  /** Starts a request in which every node is a candidate. */
  public static Builder builder() {
    return new Builder();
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
