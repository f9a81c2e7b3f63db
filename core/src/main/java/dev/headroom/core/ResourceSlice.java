package dev.headroom.core;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Some of the devices of one driver's pool. Immutable.
 *
 * @param generation only a pool's highest counts
 * @param sliceCount how many slices the pool has when it is complete
 * @param reach the nodes that can use the devices, or null if each device says so itself
 * @param counters what the pool's partitionable devices share, by counter set and name
 */
public record ResourceSlice(
    String name,
    String driver,
    String pool,
    long generation,
    long sliceCount,
    @Nullable Reach reach,
    List<Device> devices,
    Map<String, Map<String, BigDecimal>> counters)
    implements ClusterObject {
  /**
   * The nodes that can use a device.
   *
   * @param nodeName the only one, or empty
   * @param selector those that match; null for the named node, or for all
   */
  public record Reach(String nodeName, @Nullable NodeSelector selector) {
    /** Every node. */
    public static final Reach ALL = new Reach("", null);

    /** Returns whether a node is within reach. O(conditions). */
    public boolean includes(Node node) {
      return nodeName.isEmpty()
          ? selector == null || selector.matches(node)
          : nodeName.equals(node.name());
    }
  }

  /** Copies the collections. */
  public ResourceSlice {
    devices = List.copyOf(devices);
    counters = Map.copyOf(counters);
  }

  /** Returns the one slice of a node's own pool. */
  public static ResourceSlice local(String node, String driver, List<Device> devices) {
    return new ResourceSlice(
        node + "-" + driver, driver, node, 1, 1, new Reach(node, null), devices, Map.of());
  }

  /** Returns the one node that can use all of it, or an empty string. O(devices). */
  public String nodeName() {
    if (reach != null) {
      return reach.nodeName();
    }
    List<String> names =
        devices.stream()
            .map(Device::reach)
            .map(own -> own == null ? "" : own.nodeName())
            .distinct()
            .toList();
    return names.size() == 1 ? names.get(0) : "";
  }
}
