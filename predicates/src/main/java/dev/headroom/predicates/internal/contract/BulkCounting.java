package dev.headroom.predicates.internal.contract;

import dev.headroom.core.Node;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A constraint's optional shortcuts, which work on arrays with an element for each slot. A method
 * that returns false or null has done nothing, and the engine takes the long way.
 */
public interface BulkCounting {
  /** No shortcut, but each node can be counted by itself. */
  BulkCounting NODE_BY_NODE = new BulkCounting() {};

  /** No shortcut, and a copy on one node may change the verdict on another. */
  BulkCounting POD_BY_POD =
      new BulkCounting() {
        @Override
        public boolean couplesNodes(DeltaState cluster) {
          return true;
        }
      };

  /** Amounts that must be free on a node, a pod slot first. They follow from the pod's spec. */
  interface Demand {
    int size();

    String resource(int index);

    long amount(int index);
  }

  /**
   * Something other than a resource that pods use up, as planners of tight packings count it.
   *
   * @param amount no more than the pod takes
   * @param free no less than a node has left; the same function for all that have this name
   */
  record Dimension(String name, long amount, ToLongFunction<NodeState> free) {}

  /** Takes the slots that give some reasons. */
  interface Refusals {
    void add(BitSet slots, List<String> reasons);
  }

  /** Returns a test with value equality that is the whole constraint, to key an index. */
  default @Nullable Predicate<Node> nodeTest() {
    return null;
  }

  /** Returns a demand that is the whole constraint, by which full nodes are skipped. */
  default @Nullable Demand demand() {
    return null;
  }

  /** Returns tests with value equality that a node must pass, where they are only a part of it. */
  default List<Predicate<Node>> partialNodeTests() {
    return List.of();
  }

  default List<Dimension> dimensions() {
    return List.of();
  }

  /** Returns whether a node test or a demand is the whole constraint. */
  default boolean isPlain() {
    return nodeTest() != null || demand() != null;
  }

  /** Lowers each slot's room to what the constraint allows, leaving {@link #share}'s part aside. */
  default boolean limit(DeltaState cluster, int[] room) {
    return false;
  }

  /** Returns whether a copy on one node changes the verdict on another. */
  default boolean couplesNodes(DeltaState cluster) {
    return false;
  }

  /**
   * For a constraint that couples nodes, returns a numbering in which nodes with one number get the
   * same verdict. A copy of the pod may change the number of its own node only.
   */
  default @Nullable ToIntFunction<NodeState> cohorts(DeltaState cluster) {
    return null;
  }

  /** Lowers each slot's room to what first-fit would put there, if nothing else couples nodes. */
  default boolean share(DeltaState cluster, int[] room) {
    return false;
  }

  /**
   * Reports the nodes that would refuse once each had taken its number of copies. Those outside
   * {@code slots} do not matter. A plain constraint must, even for an empty array.
   */
  default boolean refusalsAfter(DeltaState cluster, int[] copies, BitSet slots, Refusals into) {
    return false;
  }
}
