package dev.headroom.devices.internal.pools;

import dev.headroom.core.Device;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is taken of one pool. One thread only. */
public final class PoolUse {
  private record Counter(String set, String name) {}

  private record Capacity(int device, String name) {}

  private final Pool pool;
  private final int[] holders;
  private final int[] sharers;
  private final Map<Record, BigDecimal> taken = new HashMap<>();
  private int overdrawnCounters;
  private int users;

  PoolUse(Pool pool) {
    this.pool = pool;
    this.holders = new int[pool.size()];
    this.sharers = new int[pool.size()];
  }

  /** Takes a device or, with a sign of -1, gives it back. Without a share it is taken whole. */
  public void change(int index, @Nullable Map<String, BigDecimal> share, int sign) {
    Device device = pool.device(index);
    boolean wasInUse = isInUse(index);
    users += sign;
    if (share == null || !pool.isShareable(device)) {
      holders[index] += sign;
    } else {
      sharers[index] += sign;
      share.forEach((name, amount) -> add(new Capacity(index, name), amount, sign));
    }
    if (wasInUse != isInUse(index) && !device.consumes().isEmpty()) {
      device
          .consumes()
          .forEach(
              (set, amounts) ->
                  amounts.forEach(
                      (name, amount) -> {
                        Counter counter = new Counter(set, name);
                        overdrawnCounters -= has(counter, BigDecimal.ZERO) ? 0 : 1;
                        add(counter, amount, sign);
                        overdrawnCounters += has(counter, BigDecimal.ZERO) ? 0 : 1;
                      }));
    }
  }

  private void add(Record what, BigDecimal amount, int sign) {
    taken.merge(what, sign > 0 ? amount : amount.negate(), BigDecimal::add);
  }

  private BigDecimal taken(Record what) {
    return taken.getOrDefault(what, BigDecimal.ZERO);
  }

  private boolean has(Counter counter, BigDecimal more) {
    BigDecimal total = pool.counters().getOrDefault(counter.set(), Map.of()).get(counter.name());
    return total == null || taken(counter).add(more).compareTo(total) <= 0;
  }

  public boolean isHeld(int index) {
    return holders[index] > 0;
  }

  public boolean isInUse(int index) {
    return holders[index] + sharers[index] > 0;
  }

  boolean isIdle() {
    return users == 0;
  }

  /** Returns whether a share is left of a device. */
  public boolean hasCapacity(int index, Map<String, BigDecimal> share) {
    for (Map.Entry<String, Device.Capacity> each : pool.device(index).capacity().entrySet()) {
      BigDecimal after =
          taken(new Capacity(index, each.getKey()))
              .add(share.getOrDefault(each.getKey(), BigDecimal.ZERO));
      if (after.compareTo(each.getValue().value()) > 0) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether the counters allow a device. One that is being shared has had its part. */
  public boolean hasCounters(int index) {
    Map<String, Map<String, BigDecimal>> consumes = pool.device(index).consumes();
    if (consumes.isEmpty() || sharers[index] > 0) {
      return true;
    }
    for (Map.Entry<String, Map<String, BigDecimal>> set : consumes.entrySet()) {
      for (Map.Entry<String, BigDecimal> amount : set.getValue().entrySet()) {
        if (!has(new Counter(set.getKey(), amount.getKey()), amount.getValue())) {
          return false;
        }
      }
    }
    return overdrawnCounters == 0;
  }

  /**
   * Returns the share in use: of each counter set its fullest counter, and of other devices all or
   * nothing.
   */
  public double utilization() {
    double used = 0;
    int units = pool.counters().size();
    for (Map.Entry<String, Map<String, BigDecimal>> set : pool.counters().entrySet()) {
      used +=
          set.getValue().entrySet().stream()
              .filter(total -> total.getValue().signum() > 0)
              .mapToDouble(
                  total ->
                      taken(new Counter(set.getKey(), total.getKey())).doubleValue()
                          / total.getValue().doubleValue())
              .max()
              .orElse(0);
    }
    for (int i = 0; i < pool.size(); i++) {
      if (pool.device(i).consumes().isEmpty()) {
        units++;
        used += isInUse(i) ? 1 : 0;
      }
    }
    return units == 0 ? 0 : used / units;
  }
}
