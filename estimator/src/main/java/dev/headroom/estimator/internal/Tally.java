package dev.headroom.estimator.internal;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.predicates.internal.Amounts;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** A sum of resources that stops at {@link Long#MAX_VALUE} where it would overflow. */
public final class Tally {
  private final Map<String, Long> amounts = new TreeMap<>();

  public void add(String name, long amount, long times) {
    amounts.merge(name, Amounts.product(amount, times), Amounts::sum);
  }

  public void add(Resources resources, long times) {
    for (int i = 0; i < resources.size(); i++) {
      add(resources.name(i), resources.amount(i), times);
    }
  }

  /** Adds the requests and the slots of some copies of a pod. */
  public void addPods(Pod pod, long copies) {
    add(pod.spec().requests().with(Resources.PODS, 1), copies);
  }

  public long get(String name) {
    return amounts.getOrDefault(name, 0L);
  }

  /**
   * Returns how often this sum fits in what there is of each resource; a negative amount is none.
   */
  public long timesWithin(ToLongFunction<String> room) {
    long times = Long.MAX_VALUE;
    for (Map.Entry<String, Long> entry : amounts.entrySet()) {
      if (entry.getValue() > 0) {
        times = Math.min(times, Math.max(0, room.applyAsLong(entry.getKey())) / entry.getValue());
      }
    }
    return times;
  }

  public Resources total() {
    Resources total = Resources.NONE;
    for (Map.Entry<String, Long> entry : amounts.entrySet()) {
      total = total.with(entry.getKey(), entry.getValue());
    }
    return total;
  }
}
