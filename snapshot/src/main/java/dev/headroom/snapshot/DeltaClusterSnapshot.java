package dev.headroom.snapshot;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.Misuse;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The fast snapshot. It keeps one current state in columns, with a journal of changes to undo, so
 * neither reads nor writes slow down with the depth of forks.
 */
public final class DeltaClusterSnapshot implements ClusterSnapshot {
  private DeltaState state;

  /** Makes an empty snapshot. */
  public DeltaClusterSnapshot() {
    this(new DeltaState());
  }

  private DeltaClusterSnapshot(DeltaState state) {
    this.state = state;
  }

  /**
   * Returns a snapshot of a cluster's nodes, bound pods, nominations and other objects. As in the
   * scheduler, finished pods and pods bound to a missing node are left out. O(nodes + pods).
   *
   * @throws IllegalArgumentException if two nodes or two pods have one name
   */
  public static DeltaClusterSnapshot of(Cluster cluster) {
    return SnapshotLoader.load(new DeltaClusterSnapshot(), cluster);
  }

  /** Returns a snapshot of another's present state. O(nodes + pods). */
  public static DeltaClusterSnapshot copyOf(ClusterView cluster) {
    return new DeltaClusterSnapshot(DeltaState.copyOf(Indexes.of(cluster)));
  }

  @Override
  public List<NodeInfo> nodes() {
    return new ArrayList<>(state.nodes());
  }

  @Override
  public Optional<NodeInfo> node(String name) {
    return Optional.ofNullable(state.node(name));
  }

  @Override
  public int nodeCount() {
    return state.nodeCount();
  }

  @Override
  public List<Pod> nominatedPods() {
    return state.nominations().all();
  }

  @Override
  public ClusterObjects objects() {
    return state.objects();
  }

  @Override
  public <T> Optional<T> unwrap(Class<T> type) {
    return type.isInstance(state) ? Optional.of(type.cast(state)) : Optional.empty();
  }

  @Override
  public void addNode(Node node) {
    state.addNode(node, null);
  }

  @Override
  public void updateNode(Node node) {
    state.updateNode(require(node.name()), node);
  }

  @Override
  public NodeInfo removeNode(String name) {
    NodeState node = require(name);
    state.removeNode(node);
    compactIfSparse();
    return node;
  }

  @Override
  public void forceAddPod(Pod pod, String nodeName) {
    state.addPod(require(nodeName), pod);
  }

  @Override
  public Pod removePod(String namespace, String name) {
    NodeState node = state.nodeOf(namespace, name);
    if (node == null) {
      throw Misuse.unknownPod(namespace, name);
    }
    Run run = requireNonNull(node.find(namespace, name));
    state.removeRun(node, run);
    return run.pod();
  }

  @Override
  public Optional<Pod> pod(String namespace, String name) {
    return Optional.ofNullable(state.nodeOf(namespace, name))
        .map(node -> node.find(namespace, name))
        .map(Run::pod);
  }

  @Override
  public Optional<NodeInfo> nodeOf(String namespace, String name) {
    return Optional.ofNullable(state.nodeOf(namespace, name));
  }

  @Override
  public void nominate(Pod pod) {
    state.setNominations(state.nominations().with(pod, nodeOf(pod.namespace(), pod.name())));
  }

  @Override
  public void clearNomination(String namespace, String name) {
    state.setNominations(state.nominations().without(namespace, name));
  }

  @Override
  public void setObjects(ClusterObjects objects) {
    state.setObjects(objects);
  }

  @Override
  public void fork() {
    state.journal().fork();
  }

  @Override
  public void revert() {
    state.journal().revert();
  }

  @Override
  public void commit() {
    state.journal().commit();
    compactIfSparse();
  }

  @Override
  public int forkDepth() {
    return state.journal().depth();
  }

  @Override
  public DeltaClusterSnapshot branch() {
    return new DeltaClusterSnapshot(state.branch());
  }

  /** Slots are never reused, so a long-lived snapshot must shed those of removed nodes. */
  private void compactIfSparse() {
    if (forkDepth() == 0 && state.isSparse()) {
      state = DeltaState.copyOf(state);
    }
  }

  private NodeState require(String nodeName) {
    NodeState node = state.node(nodeName);
    if (node == null) {
      throw Misuse.unknownNode(nodeName);
    }
    return node;
  }
}
