package dev.headroom.estimator.scaleup;

import java.util.List;
import java.util.Set;

/**
 * A vector bin packing problem, free of Kubernetes: put every item into bins at the least cost.
 * Items and bin types are known by their index.
 */
public record PackingProblem(List<Item> items, List<BinType> binTypes, List<Budget> budgets) {
  /** Copies the lists. */
  public PackingProblem {
    items = List.copyOf(items);
    binTypes = List.copyOf(binTypes);
    budgets = List.copyOf(budgets);
  }

  /**
   * A number of equal pods.
   *
   * @param size what one takes, in each dimension
   * @param maxPerBin for each bin type, the most that one bin may hold; 0 where it may not go
   * @param conflicts the other items with which it cannot share a bin; each lists this one too
   */
  public record Item(int count, List<Long> size, List<Integer> maxPerBin, Set<Integer> conflicts) {
    /** Copies the collections. */
    public Item {
      size = List.copyOf(size);
      maxPerBin = List.copyOf(maxPerBin);
      conflicts = Set.copyOf(conflicts);
    }
  }

  /**
   * A kind of node.
   *
   * @param capacity what one bin holds, in each dimension
   * @param cost the price of one bin, which may be 0
   */
  public record BinType(List<Long> capacity, double cost) {
    /** Copies the list. */
    public BinType {
      capacity = List.copyOf(capacity);
    }
  }

  /**
   * A limit on the bins in use.
   *
   * @param usePerBin for each bin type, how much of the amount one bin takes
   */
  public record Budget(List<Long> usePerBin, long amount) {
    /** Copies the list. */
    public Budget {
      usePerBin = List.copyOf(usePerBin);
    }
  }
}
