package dev.headroom.predicates.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.predicates.NodeFilter;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.NodeState;
import java.util.BitSet;
import java.util.List;

/**
 * A filter that can also say how it behaves as copies of its pod are added, which is what bulk
 * placement needs. On a delta snapshot a rule reads live counts, so it stays right while copies of
 * the pod and new nodes are added, unless it {@link #expires}.
 *
 * <p>The defaults describe a rule that reads one node only, and never takes back a refusal.
 */
public abstract class Rule implements NodeFilter {
  public static final int UNLIMITED = Integer.MAX_VALUE;

  public abstract boolean accepts(NodeState node);

  /** Returns why a node that is not accepted is refused. */
  public abstract List<String> reasons(NodeState node);

  /**
   * Returns how many copies in a row an accepted node takes, at least 1. It must stop at a copy
   * that could change another node's refusal into a fit.
   */
  public int room(NodeState node) {
    return UNLIMITED;
  }

  /**
   * Lowers each slot's room to what this rule allows, leaving aside what {@link #share} decides.
   */
  public void limit(DeltaState cluster, int[] room) {
    for (int slot = 0; slot < room.length; slot++) {
      NodeState node = room[slot] > 0 ? cluster.at(slot) : null;
      if (node != null) {
        room[slot] = accepts(node) ? Math.min(room[slot], room(node)) : 0;
      }
    }
  }

  /**
   * Counts the reasons of the nodes among {@code slots} that it refuses, and removes those slots.
   */
  void countRefusals(DeltaState cluster, BitSet slots, ReasonCounts counts) {
    for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
      NodeState node = requireNonNull(cluster.at(slot));
      if (!accepts(node)) {
        counts.add(reasons(node), 1);
        slots.clear(slot);
      }
    }
  }

  /**
   * Does as {@link #countRefusals} would once each slot had taken its number of copies, all of
   * which fit. Returns false if this rule cannot tell without placing them.
   */
  public boolean countRefusalsAfter(
      DeltaState cluster, int[] copies, BitSet slots, ReasonCounts counts) {
    return false;
  }

  /** Returns whether a copy on one node changes the verdict on another. */
  public boolean couplesNodes(DeltaState cluster) {
    return false;
  }

  /**
   * Lowers each slot's room to what first-fit would put there, given that no other rule couples
   * nodes. Returns false if this rule cannot tell without placing the copies.
   */
  public boolean share(DeltaState cluster, int[] room) {
    return false;
  }

  /** Returns whether adding a node can make an earlier placement wrong. */
  public boolean dependsOnOtherNodes() {
    return false;
  }

  /**
   * Returns whether a refusal can turn into a fit; it then does so only when {@link #epoch}
   * changes.
   */
  public boolean mayRelent() {
    return false;
  }

  public int epoch() {
    return 0;
  }

  /**
   * Returns false if nominated pods cannot change this rule, which must be its plugin's only one.
   */
  public boolean seesNominatedPods() {
    return true;
  }

  /** Tells a rule, made for one verdict on a node, which of the node's pods are only nominated. */
  public void noteNominated(NodeState node, List<Pod> nominated) {}

  /** Returns whether PreFilter must run again after any change. Its refusals still stand then. */
  public boolean expires() {
    return false;
  }

  @Override
  public Verdict filter(NodeInfo node) {
    NodeState state = (NodeState) node;
    if (accepts(state)) {
      return Verdict.FITS;
    }
    List<String> reasons = reasons(state);
    return Verdict.refuse(
        reasons.get(0), reasons.subList(1, reasons.size()).toArray(new String[0]));
  }
}
