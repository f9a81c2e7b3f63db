package dev.headroom.estimator.fleet;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a mirrored cluster: a snapshot, and the pods that a snapshot cannot hold. Copies that
 * are given the same changes stay equal. Each change returns whether it made a difference. One
 * thread at a time.
 */
final class MirrorState {
  private record PodName(String namespace, String name) {
    static final Comparator<PodName> ORDER =
        Comparator.comparing(PodName::namespace).thenComparing(PodName::name);
  }

  private final ClusterSnapshot snapshot;

  /** The pods without a node, or whose node is missing. */
  private final Map<PodName, Pod> unplaced;

  private final Map<String, Map<PodName, Pod>> unplacedByNode = new HashMap<>();
  private @Nullable List<Pod> pending;

  MirrorState() {
    snapshot = new DeltaClusterSnapshot();
    unplaced = new HashMap<>();
  }

  /** O(nodes + unplaced pods). Several threads may copy a state that none changes. */
  MirrorState(MirrorState original) {
    snapshot = original.snapshot.branch();
    unplaced = new HashMap<>(original.unplaced);
    original.unplacedByNode.forEach(
        (node, pods) -> unplacedByNode.computeIfAbsent(node, MirrorState::noPods).putAll(pods));
  }

  private static Map<PodName, Pod> noPods(String unused) {
    return new TreeMap<>(PodName.ORDER);
  }

  ClusterSnapshot snapshot() {
    return snapshot;
  }

  /** Returns what a copy costs. */
  int size() {
    return snapshot.nodeCount() + unplaced.size();
  }

  List<Pod> pending() {
    if (pending == null) {
      pending = unplacedOn("").stream().filter(Pod::isPending).toList();
    }
    return pending;
  }

  boolean put(Node node) {
    Optional<NodeInfo> present = snapshot.node(node.name());
    if (present.isEmpty()) {
      snapshot.addNode(node);
      unplacedOn(node.name()).forEach(this::put);
    } else if (present.get().node().equals(node)) {
      return false;
    } else {
      snapshot.updateNode(node);
    }
    return true;
  }

  boolean put(Pod pod) {
    PodName key = new PodName(pod.namespace(), pod.name());
    boolean placed = snapshot.node(pod.nodeName()).isPresent();
    if (pod.equals(
        placed ? snapshot.pod(pod.namespace(), pod.name()).orElse(null) : unplaced.get(key))) {
      return false;
    }
    boolean removed = removePod(pod.namespace(), pod.name());
    if (pod.status().isFinished()) {
      return removed;
    }
    if (placed) {
      snapshot.forceAddPod(pod, pod.nodeName());
      return true;
    }
    unplaced.put(key, pod);
    unplacedByNode.computeIfAbsent(pod.nodeName(), MirrorState::noPods).put(key, pod);
    pending = null;
    if (pod.isPending() && !pod.status().nominatedNode().isEmpty()) {
      snapshot.nominate(pod);
    }
    return true;
  }

  boolean removeNode(String name) {
    boolean present = snapshot.node(name).isPresent();
    if (present) {
      snapshot.removeNode(name).pods().forEach(this::put);
    }
    return present;
  }

  boolean removePod(String namespace, String name) {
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
      pending = null;
      return true;
    }
    boolean present = snapshot.nodeOf(namespace, name).isPresent();
    if (present) {
      snapshot.removePod(namespace, name);
    }
    return present;
  }

  private List<Pod> unplacedOn(String nodeName) {
    return List.copyOf(unplacedByNode.getOrDefault(nodeName, Map.of()).values());
  }
}
