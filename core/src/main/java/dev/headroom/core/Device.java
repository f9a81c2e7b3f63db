package dev.headroom.core;

import dev.headroom.core.ResourceSlice.Reach;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A device that a driver offers in a {@link ResourceSlice}. Immutable. The name of an attribute or
 * a capacity without a domain is in the driver's.
 *
 * @param attributes each a {@code String}, {@code Long}, {@code Boolean} or {@link Version}
 * @param consumes what it takes of its pool's counters while in use, by counter set and name
 * @param shareable whether several claims may each take a share of its capacity
 * @param reach the nodes that can use it, where its slice leaves that to each device
 * @param bindsToNode whether an allocation is tied to its first node, whatever the reach
 * @param awaitsBinding whether it has binding conditions, and so is chosen last
 */
public record Device(
    String name,
    Map<String, Object> attributes,
    Map<String, Capacity> capacity,
    List<Taint> taints,
    Map<String, Map<String, BigDecimal>> consumes,
    boolean shareable,
    @Nullable Reach reach,
    boolean bindsToNode,
    boolean awaitsBinding) {
  /** A semantic version, as it was written. */
  public record Version(String text) {}

  /**
   * An amount that a device has, and how requests for a share of it are rounded up.
   *
   * @param usual the share of a request that names no amount
   * @param steps the valid shares in ascending order, or none
   * @param range the valid shares, if they are a range
   */
  public record Capacity(
      BigDecimal value, BigDecimal usual, List<BigDecimal> steps, @Nullable Range range) {
    /** Copies the list. */
    public Capacity {
      steps = List.copyOf(steps);
    }

    /** Returns a capacity of which any share may be asked, and by default all. */
    public static Capacity of(String quantity) {
      BigDecimal value = Quantity.parse(quantity).decimal();
      return new Capacity(value, value, List.of(), null);
    }
  }

  /** The shares from {@code min} to {@code max}, in steps if there is one. */
  public record Range(BigDecimal min, @Nullable BigDecimal max, @Nullable BigDecimal step) {}

  /** Copies the collections. */
  public Device {
    attributes = Map.copyOf(attributes);
    capacity = Map.copyOf(capacity);
    taints = List.copyOf(taints);
    consumes = Map.copyOf(consumes);
  }

  /** Returns a device that one claim takes whole. */
  public static Device of(
      String name, Map<String, Object> attributes, Map<String, Capacity> capacity) {
    return new Device(name, attributes, capacity, List.of(), Map.of(), false, null, false, false);
  }
}
