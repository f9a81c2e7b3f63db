package dev.headroom.predicates.internal.contract;

import dev.headroom.core.Pod;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.Plugin;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one contract between the engine and a plugin. PreFilter runs once for all the pods that have
 * one {@link #signature}, and its constraints say how long their verdicts hold. Thread-safe.
 */
public abstract class IncrementalPlugin implements Plugin {
  /** Takes what PreFilter decides. A plugin that tells it nothing has skipped the pod. */
  public interface Decision {
    /** Each node must meet the constraints, in their order. */
    void require(Constraint constraint);

    /** Rules out all nodes but the named ones. */
    void onlyOn(Set<String> nodeNames);

    /** No node can take the pod. */
    void refuse(String reason);

    /** What follows, even a skip, holds only for this very pod and the cluster as it is. */
    void readsAnything();

    /** Returns whether the plugins before this one take a node. */
    boolean passesSoFar(NodeState node);
  }

  private final String name;
  private final boolean filters;
  private final int weight;

  /** The weight is the default for its scores, or 0 if it gives none. */
  protected IncrementalPlugin(String name, boolean filters, int weight) {
    this.name = name;
    this.filters = filters;
    this.weight = weight;
  }

  @Override
  public final String name() {
    return name;
  }

  public final int weight() {
    return weight;
  }

  public final boolean runsAt(ExtensionPoint point) {
    return point == ExtensionPoint.SCORE ? weight > 0 : filters;
  }

  public void preFilter(Pod pod, Indexes cluster, Decision decision) {}

  /** Prepares to score nodes for a pod, or returns null to skip it. */
  public @Nullable Scorer preScore(Pod pod, Indexes cluster) {
    return null;
  }

  /**
   * Says what it reads of pods at a point, whether they are being placed or are placed already.
   *
   * @param samples one pod for each spec that is about to join the cluster
   */
  public Signature signature(ExtensionPoint point, List<Pod> samples, Indexes cluster) {
    return Signature.NONE;
  }

  /** Returns a sentence for each thing that it misses in a cluster. */
  public List<String> warnings(ClusterView cluster) {
    return List.of();
  }
}
