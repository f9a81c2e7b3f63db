package dev.headroom.snapshot;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.Misuse;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import dev.headroom.snapshot.internal.state.DeltaState;
import dev.headroom.snapshot.internal.state.ThreadCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The fast snapshot. It keeps one current state in columns, with a journal of changes to undo, so
 * neither reads nor writes slow down with the depth of forks.
 *
 * <p>A thread that uses it during another's call or question gets an {@link IllegalStateException},
 * and disturbs nothing.
 */
public final class DeltaClusterSnapshot implements ClusterSnapshot {
  private final ThreadCheck threads = new ThreadCheck();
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
    return new ArrayList<>(readable().nodes());
  }

  @Override
  public Optional<NodeInfo> node(String name) {
    return Optional.ofNullable(readable().node(name));
  }

  @Override
  public int nodeCount() {
    return readable().nodeCount();
  }

  @Override
  public List<Pod> nominatedPods() {
    return readable().nominations().all();
  }

  @Override
  public ClusterObjects objects() {
    return readable().objects();
  }

  @Override
  public <T> Optional<T> unwrap(Class<T> type) {
    Object part = type == ThreadCheck.class ? threads : readable();
    return type.isInstance(part) ? Optional.of(type.cast(part)) : Optional.empty();
  }

  @Override
  public void addNode(Node node) {
    try (ThreadCheck unused = threads.enter()) {
      state.addNode(node, null);
    }
  }

  @Override
  public void updateNode(Node node) {
    try (ThreadCheck unused = threads.enter()) {
      state.updateNode(require(node.name()), node);
    }
  }

  @Override
  public NodeInfo removeNode(String name) {
    try (ThreadCheck unused = threads.enter()) {
      NodeState node = require(name);
      state.removeNode(node);
      compactIfSparse();
      return node;
    }
  }

  @Override
  public void forceAddPod(Pod pod, String nodeName) {
    try (ThreadCheck unused = threads.enter()) {
      state.addPod(require(nodeName), pod);
    }
  }

  @Override
  public Pod removePod(String namespace, String name) {
    try (ThreadCheck unused = threads.enter()) {
      NodeState node = state.nodeOf(namespace, name);
      if (node == null) {
        throw Misuse.unknownPod(namespace, name);
      }
      PodRun run = requireNonNull(node.find(namespace, name));
      state.removeRun(node, run);
      return run.pod();
    }
  }

  @Override
  public Optional<Pod> pod(String namespace, String name) {
    return Optional.ofNullable(readable().nodeOf(namespace, name))
        .map(node -> node.find(namespace, name))
        .map(PodRun::pod);
  }

  @Override
  public Optional<NodeInfo> nodeOf(String namespace, String name) {
    return Optional.ofNullable(readable().nodeOf(namespace, name));
  }

  @Override
  public void nominate(Pod pod) {
    try (ThreadCheck unused = threads.enter()) {
      state.setNominations(state.nominations().with(pod, nodeOf(pod.namespace(), pod.name())));
    }
  }

  @Override
  public void clearNomination(String namespace, String name) {
    try (ThreadCheck unused = threads.enter()) {
      state.setNominations(state.nominations().without(namespace, name));
    }
  }

  @Override
  public void setObjects(ClusterObjects objects) {
    try (ThreadCheck unused = threads.enter()) {
      state.setObjects(objects);
    }
  }

  @Override
  public void fork() {
    try (ThreadCheck unused = threads.enter()) {
      state.journal().fork();
    }
  }

  @Override
  public void revert() {
    try (ThreadCheck unused = threads.enter()) {
      state.journal().revert();
    }
  }

  @Override
  public void commit() {
    try (ThreadCheck unused = threads.enter()) {
      state.journal().commit();
      compactIfSparse();
    }
  }

  @Override
  public int forkDepth() {
    return state.journal().depth();
  }

  @Override
  public DeltaClusterSnapshot branch() {
    return threads.copying(() -> new DeltaClusterSnapshot(state.branch()));
  }

  private DeltaState readable() {
    threads.requireNoOther();
    return state;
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
