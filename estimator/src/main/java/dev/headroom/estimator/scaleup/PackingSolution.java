package dev.headroom.estimator.scaleup;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Filled bins for a {@link PackingProblem}. They keep within the budgets and hold no more of an
 * item than there is. They may hold less, if the solver ran out of budget or effort.
 *
 * @param lowerBound a cost below which no packing of all the items exists; 0 if none is known
 */
public record PackingSolution(List<Bins> bins, double lowerBound) {
  /** Copies the list. */
  public PackingSolution {
    bins = List.copyOf(bins);
  }

  /**
   * A number of bins that are filled alike.
   *
   * @param contents how many of each item one of them holds, by the item's index
   */
  public record Bins(int binType, int count, Map<Integer, Integer> contents) {
    /** Copies the map, in the order of its keys. */
    public Bins {
      contents = Collections.unmodifiableMap(new TreeMap<>(contents));
    }
  }
}
