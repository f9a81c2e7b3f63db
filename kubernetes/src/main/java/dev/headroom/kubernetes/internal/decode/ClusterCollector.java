package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gathers decoded objects into a cluster. Of two with one name the later stands, in the earlier's
 * place.
 */
public final class ClusterCollector implements Decoded {
  private final Warnings warnings;
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final List<Pod> pods = new ArrayList<>();
  private final Map<String, Map<String, Integer>> podIndexes = new HashMap<>();
  private final ClusterObjects.Builder objects = ClusterObjects.NONE.toBuilder();

  public ClusterCollector(Warnings warnings) {
    this.warnings = warnings;
  }

  @Override
  public void add(Node node) {
    Node earlier = nodes.put(node.name(), node);
    if (earlier != null && !earlier.equals(node)) {
      warnOfRepeat("Node " + node.name());
    }
  }

  @Override
  public void add(Pod pod) {
    Integer index =
        podIndexes
            .computeIfAbsent(pod.namespace(), unused -> new HashMap<>())
            .putIfAbsent(pod.name(), pods.size());
    if (index == null) {
      pods.add(pod);
    } else if (!pods.set(index, pod).equals(pod)) {
      warnOfRepeat("Pod " + pod.id());
    }
  }

  @Override
  public void add(ClusterObject object) {
    objects.add(object);
  }

  private void warnOfRepeat(String object) {
    warnings.add(object + " is given twice, with differences; the later one is used");
  }

  /** Returns the cluster, with the warnings of its reading. */
  public Cluster finish() {
    ClusterObjects all = Joins.complete(objects.build(), pods, List.of());
    List<Node> joined = new ArrayList<>();
    for (Node node : nodes.values()) {
      joined.add(Csi.joined(node, all));
    }
    Map<String, List<Pod>> homeless = new LinkedHashMap<>();
    for (int i = 0; i < pods.size(); i++) {
      Pod pod = pods.get(i);
      if (!pod.nodeName().isEmpty()
          && !nodes.containsKey(pod.nodeName())
          && !pod.status().isFinished()) {
        homeless.computeIfAbsent(pod.nodeName(), unused -> new ArrayList<>()).add(pod);
      }
      if (pod.spec().priority() == 0 && !pod.spec().priorityClassName().isEmpty()) {
        pods.set(i, withPriority(pod, all));
      }
    }
    warnOfGaps(homeless);
    return new Cluster(joined, pods, all, warnings.drain());
  }

  /** A stored pod has its class's value; one written by hand may have only the name. */
  private static Pod withPriority(Pod pod, ClusterObjects objects) {
    return PriorityClass.find(objects, pod.spec().priorityClassName())
        .filter(found -> found.value() != 0)
        .map(found -> pod.toBuilder().editSpec(spec -> spec.priority(found.value())).build())
        .orElse(pod);
  }

  private void warnOfGaps(Map<String, List<Pod>> homeless) {
    for (Map.Entry<String, List<Pod>> each : homeless.entrySet()) {
      int others = each.getValue().size() - 1;
      warnings.add(
          "pod "
              + each.getValue().get(0).id()
              + (others == 0 ? " is" : " and " + others + " more are")
              + " bound to node "
              + each.getKey()
              + ", which is missing from the input");
    }
    if (pods.isEmpty() && !nodes.isEmpty()) {
      warnings.add(
          "the cluster has nodes but no pods, so every node counts as empty;"
              + " was it saved with kubectl get nodes,pods -A?");
    }
  }
}
