package dev.headroom.estimator.internal.scheduling;

import dev.headroom.predicates.internal.framework.PodCheck;
import java.util.BitSet;
import java.util.function.IntPredicate;

/**
 * Chooses nodes for a {@link Scheduler}. It follows the snapshot as an index until the fork in
 * which it was made is reverted, so nobody has to tell it of pods that come or go.
 */
public interface NodePicker {
  int NONE = -1;

  /** Allows every slot, in a way that a picker can tell without asking about each. */
  IntPredicate EVERY_SLOT = slot -> true;

  /** The search for nodes for some like pods, one after another. */
  interface Search {
    /** Returns the slot of the node for the next pod, or {@link #NONE}. */
    int next(PodCheck check);

    /** Tells that the cluster has changed, and whether PreFilter has run again. */
    default void clusterChanged(boolean newCheck) {}

    /** Returns whether the pods after the next belong on its node too, for as long as they fit. */
    default boolean fillsNodes() {
      return false;
    }
  }

  /** Starts a search among the slots that pass a test. */
  Search search(PodCheck first, IntPredicate allowed);

  /** Makes a node its last choice. */
  void add(int slot);

  /** Takes back the latest {@link #add}. */
  default void removeLast() {}

  /** Returns the slots that it chooses from, as a new set. */
  BitSet slots();
}
