package dev.headroom.predicates.internal.plugins.loadaware;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Resources;
import java.util.BitSet;

/** What a node's load is a percentage of. */
final class Capacity {
  private static final int MAX_CPUS = 4096;

  private Capacity() {}

  /** Returns what is allocatable, less what is reserved, unless the raw amount is given. */
  static Resources of(Node node) {
    Labels annotations = node.annotations();
    Resources reserved =
        Json.read(
            annotations.get("node.koordinator.sh/reservation"), Capacity::reserved, Resources.NONE);
    Resources raw =
        Json.read(
            annotations.get("node.koordinator.sh/raw-allocatable"),
            Json::resources,
            Resources.NONE);
    return node.allocatable().minus(reserved).withAll(raw);
  }

  private static Resources reserved(Json reservation) {
    String policy = reservation.get("applyPolicy").text();
    if (!policy.isEmpty() && !policy.equals("Default")) {
      return Resources.NONE;
    }
    Resources reserved =
        reservation
            .get("resources")
            .resources()
            .only(name -> !name.startsWith("kubernetes.io/batch-"));
    String cpus = reservation.get("reservedCPUs").text();
    return cpus.isEmpty() ? reserved : reserved.with(Resources.CPU, 1000L * count(cpus));
  }

  /** Counts a Linux CPU list, such as {@code 0-3,8}. */
  private static int count(String cpuList) {
    BitSet cpus = new BitSet();
    for (String range : cpuList.split(",", -1)) {
      String[] ends = range.split("-", 2);
      int first = Integer.parseInt(ends[0]);
      int last = Integer.parseInt(ends[ends.length - 1]);
      if (first > last || last > MAX_CPUS) {
        throw new IllegalArgumentException("not a range of CPUs: " + range);
      }
      cpus.set(first, last + 1);
    }
    return cpus.cardinality();
  }
}
