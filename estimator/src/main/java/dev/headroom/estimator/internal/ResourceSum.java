package dev.headroom.estimator.internal;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.predicates.internal.contract.Amounts;
import it.unimi.dsi.fastutil.objects.Object2LongMap;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.function.ToLongFunction;

/** A sum of resources that stops at {@link Long#MAX_VALUE} where it would overflow. */
public final class ResourceSum {
  private final Object2LongMap<String> amounts = new Object2LongOpenHashMap<>(4);

  public void add(String name, long amount, long times) {
    amounts.put(name, Amounts.sum(amounts.getLong(name), Amounts.product(amount, times)));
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
    return amounts.getLong(name);
  }

  /**
   * Returns how often this sum fits in what there is of each resource; a negative amount is none.
   */
  public long timesWithin(ToLongFunction<String> room) {
    long times = Long.MAX_VALUE;
    for (Object2LongMap.Entry<String> entry : amounts.object2LongEntrySet()) {
      if (entry.getLongValue() > 0) {
        times =
            Math.min(times, Math.max(0, room.applyAsLong(entry.getKey())) / entry.getLongValue());
      }
    }
    return times;
  }

  public Resources total() {
    Resources total = Resources.NONE;
    for (Object2LongMap.Entry<String> entry : amounts.object2LongEntrySet()) {
      total = total.with(entry.getKey(), entry.getLongValue());
    }
    return total;
  }
}
