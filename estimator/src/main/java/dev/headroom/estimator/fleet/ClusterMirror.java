package dev.headroom.estimator.fleet;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Node;
import dev.headroom.core.NodeLoad;
import dev.headroom.core.Pod;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A cluster's state, kept current by changes while any number of threads ask questions of it.
 *
 * <p>Changes may come in any order: a pod may precede its node. They stay unseen until {@link
 * #publish}, and a question sees one published state throughout. Thread-safe; questions never wait
 * for changes. A change costs O(pods on the node).
 */
public final class ClusterMirror {
  private record PodName(String namespace, String name) {
    PodName(Pod pod) {
      this(pod.namespace(), pod.name());
    }
  }

  private final ClusterSnapshot snapshot = new DeltaClusterSnapshot();

  /** The pods that the snapshot cannot hold: those without a node, or whose node is missing. */
  private final Map<PodName, Pod> unplaced = new HashMap<>();

  private final Map<String, Map<PodName, Pod>> unplacedByNode = new HashMap<>();

  /** The load reports as they were given, with the shares of pods that may be gone. */
  private List<NodeLoad> reports = List.of();

  private boolean changed;
  private boolean pendingChanged;
  private volatile PublishedState published = new PublishedState(snapshot.branch(), List.of());

  /** Makes the mirror of an empty cluster. */
  public ClusterMirror() {}

  /** Returns a mirror in which a cluster is published. O(nodes + pods). */
  public static ClusterMirror of(Cluster cluster) {
    ClusterMirror mirror = new ClusterMirror();
    mirror.setObjects(Quotas.withUsage(cluster).objects());
    cluster.nodes().forEach(mirror::put);
    cluster.pods().forEach(mirror::put);
    mirror.publish();
    return mirror;
  }

  /** Adds or replaces a node. */
  public synchronized void put(Node node) {
    Optional<NodeInfo> present = snapshot.node(node.name());
    if (present.isEmpty()) {
      snapshot.addNode(node);
      changed = true;
      List.copyOf(unplacedOn(node.name())).forEach(this::put);
    } else if (!present.get().node().equals(node)) {
      snapshot.updateNode(node);
      changed = true;
    }
  }

  /** Adds or replaces a pod, or forgets it if it has finished. */
  public synchronized void put(Pod pod) {
    if (snapshot.pod(pod.namespace(), pod.name()).filter(pod::equals).isPresent()) {
      return;
    }
    removePod(pod.namespace(), pod.name());
    if (pod.status().isFinished()) {
      return;
    }
    changed = true;
    if (snapshot.node(pod.nodeName()).isPresent()) {
      snapshot.forceAddPod(pod, pod.nodeName());
      return;
    }
    unplaced.put(new PodName(pod), pod);
    unplacedByNode
        .computeIfAbsent(pod.nodeName(), node -> new HashMap<>())
        .put(new PodName(pod), pod);
    pendingChanged |= pod.isPending();
    if (pod.isPending() && !pod.status().nominatedNode().isEmpty()) {
      snapshot.nominate(pod);
    }
  }

  /** Replaces everything but nodes and pods. O(1). */
  public synchronized void setObjects(ClusterObjects objects) {
    snapshot.setObjects(objects);
    reports = objects.list(NodeLoad.class);
    changed = true;
  }

  /** Removes a node, if it is there. Its pods count again should it return. */
  public synchronized void removeNode(String name) {
    if (snapshot.node(name).isPresent()) {
      snapshot.removeNode(name).pods().forEach(this::put);
      changed = true;
    }
  }

  /** Removes a pod, if it is there. */
  public synchronized void removePod(String namespace, String name) {
    PodName key = new PodName(namespace, name);
    Pod pod = unplaced.remove(key);
    if (pod != null) {
      unplacedByNode.computeIfPresent(
          pod.nodeName(),
          (node, pods) -> {
            pods.remove(key);
            return pods.isEmpty() ? null : pods;
          });
      snapshot.clearNomination(namespace, name);
      pendingChanged |= pod.isPending();
      changed = true;
    } else if (snapshot.nodeOf(namespace, name).isPresent()) {
      snapshot.removePod(namespace, name);
      changed = true;
    }
  }

  /** Shows the changes so far to the questions that follow. O(nodes), or O(1) if there are none. */
  public synchronized void publish() {
    if (changed) {
      keepLoadOfDeletedPods();
      List<Pod> pending =
          pendingChanged
              ? unplacedOn("").stream().filter(Pod::isPending).toList()
              : published.pending();
      published = new PublishedState(snapshot.branch(), pending);
      changed = false;
      pendingChanged = false;
    }
  }

  private void keepLoadOfDeletedPods() {
    List<NodeLoad> current = new ArrayList<>(reports.size());
    for (NodeLoad report : reports) {
      NodeState node = Indexes.of(snapshot).node(report.name());
      current.add(
          node == null
              ? report
              : node.memo(report, NodeLoad.class, now -> report.among(now.pods())));
    }
    if (!current.equals(snapshot.objects().list(NodeLoad.class))) {
      snapshot.setObjects(snapshot.objects().toBuilder().addAll(current).build());
    }
  }

  /** Sums up the published state, without grades. O(nodes). */
  public ResourceSummary summary() {
    PublishedState state = published;
    return state.ask(branch -> ResourceSummary.of(branch, state.pending()));
  }

  /** Returns the published state's objects other than nodes and pods. O(1). */
  public ClusterObjects objects() {
    return published.objects();
  }

  PublishedState published() {
    return published;
  }

  private Collection<Pod> unplacedOn(String nodeName) {
    return unplacedByNode.getOrDefault(nodeName, Map.of()).values();
  }
}
