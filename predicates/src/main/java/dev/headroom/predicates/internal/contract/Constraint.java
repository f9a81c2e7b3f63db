package dev.headroom.predicates.internal.contract;

import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node must meet for one pod. On a delta snapshot it reads live indexes, so it stays right
 * as pods and nodes come and go, unless it {@link #expires}. One thread only.
 */
public abstract class Constraint {
  public static final int UNLIMITED = Integer.MAX_VALUE;

  private final Reads reads;
  protected final List<String> reasons;

  /** The reasons are those of every refusal, unless {@link #reasons(NodeState)} is overridden. */
  protected Constraint(Reads reads, String... reasons) {
    this.reads = reads;
    this.reasons = List.of(reasons);
  }

  public final Reads reads() {
    return reads;
  }

  public abstract boolean accepts(NodeState node);

  /** Returns why the node that it has just refused is refused. */
  public List<String> reasons(NodeState node) {
    return reasons;
  }

  /**
   * Returns how many copies in a row an accepted node takes, at least 1. It must stop at a copy
   * that could change another node's refusal into a fit.
   */
  public int room(NodeState node) {
    return UNLIMITED;
  }

  /**
   * Returns a number that changes whenever a refusal by a {@link Reads#DOMAIN} constraint may have
   * been lifted, such as the count in the emptiest zone.
   */
  public int epoch() {
    return 0;
  }

  /** Returns whether PreFilter must run again after any change. Its refusals still stand then. */
  public boolean expires() {
    return false;
  }

  /** Returns false if nominated pods cannot change it; it must then be its plugin's only one. */
  public boolean seesNominatedPods() {
    return true;
  }

  /** Tells it, when made for one verdict on a node, which of the node's pods are only nominated. */
  public void noteNominated(NodeState node, List<Pod> nominated) {}

  /**
   * Returns whether preemption is worth trying on a node that it refuses, which kube-scheduler
   * tells by {@code Unschedulable} as against {@code UnschedulableAndUnresolvable}.
   */
  public boolean resolvable(NodeState node) {
    return reads != Reads.NODE && seesNominatedPods();
  }

  /** Returns false if the verdict on a victim's node stands while that victim is tried away. */
  public boolean isMovedBy(Pod victim) {
    return reads != Reads.NODE && seesNominatedPods();
  }

  /** Returns whether a node that it accepts stays accepted, whichever of its pods leave. */
  public boolean outlastsEvictions() {
    return reads.compareTo(Reads.ROOM) <= 0;
  }

  /** Tells it, when made for one verdict on a node, which pods were taken away from that node. */
  public void noteEvicted(NodeState node, List<Pod> victims) {}

  /** Returns whether it is an embedder's, so that a planner cannot tell it from the pod's spec. */
  public boolean isForeign() {
    return reads == Reads.PODS || reads == Reads.ANYTHING;
  }

  /** Returns the label by whose values a foreign constraint shares out room, or null. */
  public @Nullable String foreignTopologyKey() {
    return null;
  }

  /** Returns its shortcuts. They change no answer. */
  public BulkCounting bulk() {
    return reads.compareTo(Reads.DOMAIN) < 0 ? BulkCounting.NODE_BY_NODE : BulkCounting.POD_BY_POD;
  }
}
