package dev.headroom.devices.internal.pools;

import dev.headroom.core.Device;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a request takes of a device's capacities. Mirrors {@code consumable_capacity.go}. */
final class Shares {
  private Shares() {}

  /** Returns the amount of each, or null if even an idle device could not serve the request. */
  static @Nullable Map<String, BigDecimal> of(Map<String, BigDecimal> asked, Device device) {
    if (!device.capacity().keySet().containsAll(asked.keySet())) {
      return null;
    }
    Map<String, BigDecimal> share = new HashMap<>();
    for (Map.Entry<String, Device.Capacity> each : device.capacity().entrySet()) {
      Device.Capacity capacity = each.getValue();
      BigDecimal wanted = asked.get(each.getKey());
      BigDecimal amount = wanted == null ? capacity.usual() : roundedUp(wanted, capacity);
      if (amount == null || amount.compareTo(capacity.value()) > 0) {
        return null;
      }
      share.put(each.getKey(), amount);
    }
    return Map.copyOf(share);
  }

  private static @Nullable BigDecimal roundedUp(BigDecimal wanted, Device.Capacity capacity) {
    Device.Range range = capacity.range();
    if (range == null) {
      return capacity.steps().isEmpty()
          ? wanted
          : capacity.steps().stream()
              .filter(step -> step.compareTo(wanted) >= 0)
              .findFirst()
              .orElse(null);
    }
    BigDecimal amount = wanted.max(range.min());
    BigDecimal step = range.step();
    if (step != null && step.signum() > 0) {
      amount =
          range
              .min()
              .add(amount.subtract(range.min()).divide(step, 0, RoundingMode.UP).multiply(step));
    }
    return range.max() != null && amount.compareTo(range.max()) > 0 ? null : amount;
  }
}
