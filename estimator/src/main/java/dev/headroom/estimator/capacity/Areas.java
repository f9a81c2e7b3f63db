package dev.headroom.estimator.capacity;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.capacity.CapacityReport.Area;
import dev.headroom.estimator.internal.lifecycle.NodeLifecycle;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.NodeInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Sums up the nodes' room by pool and zone. O(pods + nodes × their pool's sizes of pod). */
final class Areas {
  private Areas() {}

  static List<Area> of(ClusterView cluster, Function<Node, String> poolOf) {
    Map<String, List<NodeInfo>> pools =
        cluster.nodes().stream()
            .filter(node -> isWorker(node.node()))
            .collect(
                Collectors.groupingBy(
                    node -> poolOf.apply(node.node()), TreeMap::new, Collectors.toList()));
    List<Area> areas = new ArrayList<>();
    pools.forEach(
        (pool, nodes) -> {
          Sizes sizes = new Sizes(nodes);
          Map<String, Area> zones = new TreeMap<>();
          for (NodeInfo node : nodes) {
            Area own = of(node, pool, sizes);
            zones.merge(own.zone(), own, Area::plus);
          }
          areas.addAll(zones.values());
        });
    return areas;
  }

  /** A virtual node's room is nominal, and a tainted control plane's is not for workloads. */
  private static boolean isWorker(Node node) {
    return !NodeLifecycle.isVirtual(node)
        && (!NodeLifecycle.isControlPlane(node) || node.isToleratedBy(List.of()));
  }

  private static Area of(NodeInfo info, String pool, Sizes sizes) {
    Node node = info.node();
    Resources allocatable = node.allocatable().only(name -> node.allocatable().get(name) > 0);
    Resources requested =
        info.requested().with(Resources.PODS, info.podCount()).only(allocatable::has);
    boolean closed = node.unschedulable() || !node.ready();
    Resources free = closed ? Resources.NONE : allocatable.max(requested).minus(requested);
    boolean hasSlot = !closed && (!allocatable.has(Resources.PODS) || free.get(Resources.PODS) > 0);
    double wasted = hasSlot ? sizes.shareTooLargeFor(free) : 1;
    Resources stranded = Resources.NONE;
    for (String name : free.names()) {
      stranded = stranded.with(name, Math.round(wasted * free.get(name)));
    }
    return new Area(
        pool,
        node.labels().getOrDefault(Labels.ZONE, ""),
        1,
        closed ? 1 : 0,
        allocatable,
        requested,
        free,
        stranded,
        hasSlot ? free.only(name -> !name.equals(Resources.PODS)) : Resources.NONE);
  }

  /** What a pool's pods ask for. The measure is that of Weng et al., "Beware of Fragmentation". */
  private static final class Sizes {
    private final List<String> names;
    private final long[][] amounts;
    private final int[] pods;
    private final int total;

    Sizes(List<NodeInfo> nodes) {
      Map<Resources, Integer> counts = new HashMap<>();
      Set<String> offered = new HashSet<>();
      for (NodeInfo node : nodes) {
        offered.addAll(node.node().allocatable().names());
        for (Pod pod : node.pods()) {
          if (!PodLifecycle.staysBehind(pod)) {
            counts.merge(pod.spec().requests(), 1, Integer::sum);
          }
        }
      }
      names = List.copyOf(offered);
      amounts = counts.keySet().stream().map(this::amountsOf).toArray(long[][]::new);
      pods = counts.values().stream().mapToInt(Integer::intValue).toArray();
      total = Arrays.stream(pods).sum();
    }

    private long[] amountsOf(Resources resources) {
      return names.stream().mapToLong(resources::get).toArray();
    }

    double shareTooLargeFor(Resources free) {
      long[] room = amountsOf(free);
      int refused = 0;
      for (int size = 0; size < amounts.length; size++) {
        int fitting = 0;
        while (fitting < room.length && amounts[size][fitting] <= room[fitting]) {
          fitting++;
        }
        refused += fitting < room.length ? pods[size] : 0;
      }
      return total == 0 ? 0 : (double) refused / total;
    }
  }
}
