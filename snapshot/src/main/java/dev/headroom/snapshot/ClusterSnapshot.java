package dev.headroom.snapshot;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import java.util.Collection;
import java.util.Optional;

/**
 * Cluster state that can be changed and put back.
 *
 * <pre>{@code
 * try (Fork fork = snapshot.openFork()) {
 *   snapshot.removeNode("n1");
 *   // ask questions; closing the fork brings the node back
 * }
 * }</pre>
 *
 * <p><b>Threading.</b> One thread at a time, even for reading, since questions fill indexes. Give
 * each thread its own {@link #branch}.
 *
 * <p><b>Misuse</b> throws {@link IllegalArgumentException} or {@link IllegalStateException} and
 * changes nothing. The costs given are those of {@link DeltaClusterSnapshot}.
 */
public sealed interface ClusterSnapshot extends ClusterView
    permits BasicClusterSnapshot, DeltaClusterSnapshot {
  /** Adds a node with no pods; its name must be new. O(resources). */
  void addNode(Node node);

  /** Adds a node and its pods, or nothing if any of them is refused. O(pods added). */
  default void addNode(Node node, Collection<Pod> pods) {
    try (Fork fork = openFork()) {
      addNode(node);
      for (Pod pod : pods) {
        forceAddPod(pod, node.name());
      }
      fork.commit();
    }
  }

  /** Replaces the node of the same name, which keeps its pods and place. O(pods on the node). */
  void updateNode(Node node);

  /** Removes a node with its pods, and returns them. O(pods on the node). */
  NodeInfo removeNode(String name);

  /**
   * Puts a pod on a node without running any filter, and ends its nomination if it has one. The
   * pod's namespace and name must be new. A finished pod holds nothing, and is left out. If the pod
   * names no node of its own, its unbound claims take the volumes that the scheduler would give
   * them, and its device claims the devices, until the pod is removed. O(1) without claims.
   */
  void forceAddPod(Pod pod, String nodeName);

  /** Removes a pod, and returns it. O(pods on its node). */
  Pod removePod(String namespace, String name);

  /** Finds a pod that is on a node. O(pods on that node). */
  Optional<Pod> pod(String namespace, String name);

  /** Finds the node that a pod is on. O(1). */
  Optional<NodeInfo> nodeOf(String namespace, String name);

  /**
   * Holds room for a pending pod on the nominated node that its status names, against pods of equal
   * or lower priority. It replaces any earlier nomination of the pod. O(nominated pods).
   */
  void nominate(Pod pod);

  /** Ends a pod's nomination, if it has one. O(nominated pods). */
  void clearNomination(String namespace, String name);

  /** Replaces everything but nodes and pods. O(1). */
  void setObjects(ClusterObjects objects);

  /** Removes all nodes, pods and objects. Open forks stay open, and can undo it. O(pods). */
  default void clear() {
    for (NodeInfo node : nodes()) {
      removeNode(node.name());
    }
    for (Pod pod : nominatedPods()) {
      clearNomination(pod.namespace(), pod.name());
    }
    setObjects(ClusterObjects.NONE);
  }

  /** Marks a point to come back to. Forks nest to any depth. O(1). */
  void fork();

  /** Undoes all changes since the latest open fork, and closes it. O(changes). */
  void revert();

  /**
   * Closes the latest open fork and keeps its changes, which an outer fork can still undo.
   * O(changes) at most.
   */
  void commit();

  /** Returns the number of open forks. O(1). */
  int forkDepth();

  /** Forks, and returns a handle that reverts when closed unless it was committed. O(1). */
  default Fork openFork() {
    return new Fork(this);
  }

  /**
   * Returns an independent snapshot of the present state, with no open forks. The two share what
   * neither changes, and may be used by different threads. Several threads may call this method at
   * once, as long as nothing else is being done with this snapshot. O(nodes).
   */
  ClusterSnapshot branch();
}
