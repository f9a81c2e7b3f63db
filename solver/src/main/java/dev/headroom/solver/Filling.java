package dev.headroom.solver;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What one bin of a type holds: {@code counts[k]} of item {@code items[k]}, in item order. */
final class Filling {
  final int type;
  final int[] items;
  final int[] counts;

  /** Takes the first {@code length} entries, in any order; those with a count of 0 are dropped. */
  Filling(int type, int[] items, int[] counts, int length) {
    long[] pairs = new long[length];
    int kept = 0;
    for (int k = 0; k < length; k++) {
      if (counts[k] > 0) {
        pairs[kept++] = (long) items[k] << 32 | counts[k];
      }
    }
    Arrays.sort(pairs, 0, kept);
    this.type = type;
    this.items = new int[kept];
    this.counts = new int[kept];
    for (int k = 0; k < kept; k++) {
      this.items[k] = (int) (pairs[k] >> 32);
      this.counts[k] = (int) pairs[k];
    }
  }

  boolean isEmpty() {
    return items.length == 0;
  }

  /** Returns this filling without what exceeds a demand. */
  Filling within(int[] demand) {
    int[] clipped = new int[items.length];
    Arrays.setAll(clipped, k -> Math.min(counts[k], demand[items[k]]));
    return Arrays.equals(clipped, counts) ? this : new Filling(type, items, clipped, items.length);
  }

  /** Returns how many such bins a demand fills completely. */
  int timesIn(int[] demand) {
    int times = Integer.MAX_VALUE;
    for (int k = 0; k < items.length; k++) {
      times = Math.min(times, demand[items[k]] / counts[k]);
    }
    return times;
  }

  double value(double[] itemValues) {
    double value = 0;
    for (int k = 0; k < items.length; k++) {
      value += counts[k] * itemValues[items[k]];
    }
    return value;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Filling that
        && type == that.type
        && Arrays.equals(items, that.items)
        && Arrays.equals(counts, that.counts);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * type + Arrays.hashCode(items)) + Arrays.hashCode(counts);
  }
}
