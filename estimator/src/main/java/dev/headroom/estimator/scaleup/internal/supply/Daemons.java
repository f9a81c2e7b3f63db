package dev.headroom.estimator.scaleup.internal.supply;

import dev.headroom.core.DaemonSet;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.lifecycle.VerticalScaling;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The DaemonSet pods that come with a new node. */
final class Daemons {
  private final List<Pod> declared = new ArrayList<>();
  private final Map<String, Pod> observed = new LinkedHashMap<>();

  /** Takes each DaemonSet from its object or, where there is none, from a pod that it runs. */
  Daemons(ClusterView cluster) {
    Set<String> known = new HashSet<>();
    for (DaemonSet set : cluster.objects().list(DaemonSet.class)) {
      known.add(set.template().id());
      declared.add(set.template());
    }
    Map<String, List<Pod>> resized = new HashMap<>();
    for (NodeInfo node : cluster.nodes()) {
      for (Pod pod : ((NodeState) node).memo(Daemons.class, Pod[].class, Daemons::runningOn)) {
        if (known.add(setOf(pod))) {
          observed.put(setOf(pod), unpinned(pod));
        }
        if (VerticalScaling.hasSized(pod)) {
          resized.computeIfAbsent(setOf(pod), unused -> new ArrayList<>()).add(pod);
        }
      }
    }
    resized.forEach(
        (set, pods) ->
            declared.replaceAll(
                each -> each.id().equals(set) ? VerticalScaling.sized(each, pods) : each));
  }

  private static Pod[] runningOn(NodeInfo node) {
    return node.pods().stream()
        .filter(pod -> PodLifecycle.isDaemon(pod) && !pod.status().terminating())
        .toArray(Pod[]::new);
  }

  /** Returns {@code namespace/name} of the DaemonSet that a pod is from, or is the template of. */
  static String setOf(Pod daemon) {
    Owner owner = daemon.controller();
    return owner == null ? daemon.id() : daemon.namespace() + "/" + owner.name();
  }

  /**
   * Returns the DaemonSet pods that would run on a node. A running pod no longer shows its
   * DaemonSet's node affinity, so it counts only if it runs on a peer, or there are none to go by.
   *
   * @param peers the settled nodes of the same group
   */
  List<Pod> on(Node node, List<NodeInfo> peers) {
    List<Pod> pods = new ArrayList<>(declared);
    Map<String, Pod> seen = new LinkedHashMap<>(observed);
    if (!seen.isEmpty() && !peers.isEmpty()) {
      seen.keySet()
          .retainAll(
              peers.stream()
                  .flatMap(peer -> peer.pods().stream())
                  .filter(PodLifecycle::isDaemon)
                  .map(Daemons::setOf)
                  .collect(Collectors.toSet()));
    }
    pods.addAll(seen.values());
    pods.removeIf(pod -> !new DaemonSet(pod).runsOn(node));
    return pods;
  }

  /** The controller ties each of its pods to one node, by that node's name. */
  private static Pod unpinned(Pod pod) {
    NodeSelector affinity = pod.spec().nodeAffinity();
    List<NodeSelectorTerm> terms =
        affinity == null
            ? List.of()
            : affinity.terms().stream()
                .map(t -> new NodeSelectorTerm(t.labels(), List.of()))
                .toList();
    boolean anywhere = terms.isEmpty() || terms.stream().anyMatch(t -> t.labels().isEmpty());
    return pod.replacement().toBuilder()
        .editSpec(spec -> spec.nodeAffinity(anywhere ? null : new NodeSelector(terms)))
        .build();
  }
}
