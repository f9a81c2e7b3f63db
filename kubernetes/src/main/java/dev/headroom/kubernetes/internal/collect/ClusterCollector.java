package dev.headroom.kubernetes.internal.collect;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Features;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.devices.DeviceJoins;
import dev.headroom.kubernetes.internal.decode.gangs.Memberships;
import dev.headroom.kubernetes.internal.decode.pods.Gating;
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
  public Cluster finish(Detection detection, int serverMinor) {
    int kubelet = Detection.newestKubelet(nodes.values());
    if (Math.max(serverMinor, kubelet) > Features.NEWEST) {
      objects.add(new Detection.Newer());
    } else if (serverMinor == 0) {
      // Nothing says that an API server has taken these objects, or that it is a newer one.
      warnings.refuseUnknownValues();
    }
    objects.add(detection.features(serverMinor, kubelet, warnings)).add(detection.kept());
    ClusterObjects read = objects.build();
    List<Pod> claiming =
        pods.stream()
            .filter(pod -> DeviceJoins.hasClaims(pod) && nodes.containsKey(pod.nodeName()))
            .toList();
    DeviceJoins.warnOfGaps(read, claiming, warnings);
    DeviceJoins.add(read, claiming, objects);
    ClusterObjects all = Joins.complete(objects.build(), pods, List.of());
    List<Node> joined = nodes.values().stream().map(node -> Joins.node(node, all)).toList();
    Gating gating = new Gating(Features.of(all), warnings);
    gating.check(all, ClusterObjects.NONE);
    pods.replaceAll(pod -> DeviceJoins.pod(Joins.pod(gating.pod(pod), all), all));
    Memberships.join(pods, all);
    warnOfGaps();
    return new Cluster(joined, pods, all, warnings.drain());
  }

  private void warnOfGaps() {
    Map<String, List<Pod>> homeless = new LinkedHashMap<>();
    for (Pod pod : pods) {
      if (!pod.nodeName().isEmpty()
          && !nodes.containsKey(pod.nodeName())
          && !pod.status().isFinished()) {
        homeless.computeIfAbsent(pod.nodeName(), unused -> new ArrayList<>()).add(pod);
      }
    }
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
