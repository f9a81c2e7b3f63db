package dev.headroom.estimator.scaleup.internal.cheapest;

import static java.util.Objects.requireNonNull;

import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import java.util.BitSet;
import java.util.List;

/**
 * A node and its pods.
 *
 * @param counts of each of the items
 * @param value what they are worth
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and read in hot loops.
record Bin(BinType type, Item[] items, int[] counts, double value) {
  static Bin of(BinType type, Item[] items, int[] counts) {
    double value = 0;
    for (int i = 0; i < items.length; i++) {
      value += items[i].value * counts[i];
    }
    return new Bin(type, items, counts, value);
  }

  static double cost(List<Bin> bins) {
    double cost = 0;
    for (Bin bin : bins) {
      cost += bin.type.cost();
    }
    return cost;
  }

  boolean isNew() {
    return type.group() != null;
  }

  /** Returns the same pods on the cheapest new node that holds them and that the limits allow. */
  Bin shrunk(List<BinType> types, RemainingGrowth remaining) {
    long[] load = new long[type.capacity().length];
    for (int i = 0; i < items.length; i++) {
      for (int d = 0; d < load.length; d++) {
        load[d] += items[i].size[d] * counts[i];
      }
    }
    BitSet allowed = items[0].allowed;
    for (int id = allowed.nextSetBit(0);
        id >= 0 && id < type.id() && types.get(id).cost() < type.cost();
        id = allowed.nextSetBit(id + 1)) {
      BinType other = types.get(id);
      if (holds(other, load) && remaining.room(requireNonNull(other.group())) > 0) {
        return new Bin(other, items, counts, value);
      }
    }
    return this;
  }

  private boolean holds(BinType other, long[] load) {
    for (int d = 0; d < load.length; d++) {
      if (load[d] > other.capacity()[d]) {
        return false;
      }
    }
    for (Item item : items) {
      if (!item.allowed.get(other.id())) {
        return false;
      }
    }
    return true;
  }
}
