package dev.headroom.devices.internal.pools;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * For a few kinds of request, how many devices each node has free, in a column by slot. Counting
 * then visits only the nodes that have changed.
 */
public final class FreeCounts {
  /** The node has changed since it was counted. */
  public static final int UNKNOWN = Integer.MIN_VALUE;

  private static final int MAX_COLUMNS = 16;

  private final Map<DeviceFilter, int[]> columns = new HashMap<>();

  /** Returns a column for the caller to fill where it is unknown. */
  public int[] column(DeviceFilter filter, int slotLimit) {
    int[] column = columns.getOrDefault(filter, new int[0]);
    if (column.length < slotLimit) {
      int known = column.length;
      column = Arrays.copyOf(column, slotLimit);
      Arrays.fill(column, known, slotLimit, UNKNOWN);
      if (columns.size() == MAX_COLUMNS) {
        columns.clear();
      }
      columns.put(filter, column);
    }
    return column;
  }

  void forget(int slot) {
    for (int[] column : columns.values()) {
      if (slot >= 0 && slot < column.length) {
        column[slot] = UNKNOWN;
      }
    }
  }

  void forgetAll() {
    columns.clear();
  }
}
