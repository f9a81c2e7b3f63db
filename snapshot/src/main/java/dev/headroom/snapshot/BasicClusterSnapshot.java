package dev.headroom.snapshot;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.internal.index.Assumptions;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.ScanningIndexes;
import dev.headroom.snapshot.internal.nodes.Misuse;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.Nominations;
import dev.headroom.snapshot.internal.nodes.PodRun;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The obvious snapshot, which defines what {@link DeltaClusterSnapshot} must answer. A fork copies
 * the list of nodes, and every question scans the cluster, so it suits tests and small clusters.
 */
public final class BasicClusterSnapshot implements ClusterSnapshot {
  private record Saved(
      Map<String, NodeState> nodes, Nominations nominations, ClusterObjects objects) {}

  private final Deque<Saved> forks = new ArrayDeque<>();
  private Map<String, NodeState> nodes = new LinkedHashMap<>();
  private Nominations nominations = Nominations.NONE;
  private ClusterObjects objects = ClusterObjects.NONE;

  /** Makes an empty snapshot. */
  public BasicClusterSnapshot() {}

  /** Returns a snapshot of a cluster, like {@link DeltaClusterSnapshot#of}. O(pods²). */
  public static BasicClusterSnapshot of(Cluster cluster) {
    return SnapshotLoader.load(new BasicClusterSnapshot(), cluster);
  }

  @Override
  public List<NodeInfo> nodes() {
    return new ArrayList<>(nodes.values());
  }

  @Override
  public Optional<NodeInfo> node(String name) {
    return Optional.ofNullable(nodes.get(name));
  }

  @Override
  public int nodeCount() {
    return nodes.size();
  }

  @Override
  public List<Pod> nominatedPods() {
    return nominations.all();
  }

  @Override
  public ClusterObjects objects() {
    return objects;
  }

  @Override
  public <T> Optional<T> unwrap(Class<T> type) {
    return Optional.of(indexes()).filter(type::isInstance).map(type::cast);
  }

  private Indexes indexes() {
    return new ScanningIndexes(List.copyOf(nodes.values()), nominations, objects);
  }

  @Override
  public void addNode(Node node) {
    if (nodes.containsKey(node.name())) {
      throw Misuse.duplicateNode(node.name());
    }
    nodes.put(node.name(), new NodeState(NodeState.NO_SLOT, node, null));
  }

  @Override
  public void updateNode(Node node) {
    nodes.put(node.name(), require(node.name()).withNode(node));
  }

  @Override
  public NodeInfo removeNode(String name) {
    NodeState removed = require(name);
    nodes.remove(name);
    return removed;
  }

  @Override
  public void forceAddPod(Pod pod, String nodeName) {
    NodeState node = require(nodeName);
    Optional<NodeInfo> holder = nodeOf(pod.namespace(), pod.name());
    if (holder.isPresent()) {
      throw Misuse.duplicatePod(pod, holder.get().name());
    }
    if (!pod.status().isFinished()) {
      PodRun run = PodRun.named(pod, Assumptions.forNamed(pod, node, indexes()), node.newest());
      node.requireRoomInLong(run);
      nodes.put(nodeName, node.with(run));
      clearNomination(pod.namespace(), pod.name());
    }
  }

  @Override
  public Pod removePod(String namespace, String name) {
    for (NodeState node : nodes.values()) {
      PodRun run = node.find(namespace, name);
      if (run != null) {
        nodes.put(node.name(), node.without(run));
        return run.pod();
      }
    }
    throw Misuse.unknownPod(namespace, name);
  }

  @Override
  public Optional<Pod> pod(String namespace, String name) {
    return nodes.values().stream()
        .map(node -> node.find(namespace, name))
        .filter(Objects::nonNull)
        .map(PodRun::pod)
        .findFirst();
  }

  @Override
  public Optional<NodeInfo> nodeOf(String namespace, String name) {
    return nodes.values().stream()
        .filter(node -> node.find(namespace, name) != null)
        .map(NodeInfo.class::cast)
        .findFirst();
  }

  @Override
  public void nominate(Pod pod) {
    nominations = nominations.with(pod, nodeOf(pod.namespace(), pod.name()));
  }

  @Override
  public void clearNomination(String namespace, String name) {
    nominations = nominations.without(namespace, name);
  }

  @Override
  public void setObjects(ClusterObjects replacement) {
    objects = replacement;
  }

  @Override
  public void fork() {
    forks.push(new Saved(new LinkedHashMap<>(nodes), nominations, objects));
  }

  @Override
  public void revert() {
    Saved saved = closeFork("revert");
    nodes = saved.nodes();
    nominations = saved.nominations();
    objects = saved.objects();
  }

  @Override
  public void commit() {
    closeFork("commit");
  }

  private Saved closeFork(String action) {
    if (forks.isEmpty()) {
      throw Misuse.noFork(action);
    }
    return forks.pop();
  }

  @Override
  public int forkDepth() {
    return forks.size();
  }

  @Override
  public BasicClusterSnapshot branch() {
    BasicClusterSnapshot branch = new BasicClusterSnapshot();
    branch.nodes.putAll(nodes);
    branch.nominations = nominations;
    branch.objects = objects;
    return branch;
  }

  private NodeState require(String nodeName) {
    NodeState node = nodes.get(nodeName);
    if (node == null) {
      throw Misuse.unknownNode(nodeName);
    }
    return node;
  }
}
