package dev.headroom.snapshot.internal;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntIterator;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;

/**
 * The nodes of a scope grouped by the value of one label, with the domains numbered for use in
 * arrays.
 */
public final class Topology extends NodeIndexes.Index {
  /** The domain of a slot that is empty, out of scope or without the label. */
  public static final int NONE = 0;

  private final String key;
  private final NodeScope scope;
  private final DomainCounts nodeCounts = new DomainCounts();
  private final Object2IntOpenHashMap<String> numbers = new Object2IntOpenHashMap<>();
  private final IntArrayList unusedNumbers = new IntArrayList();
  private int[] domainBySlot = new int[0];
  private int numberLimit = NONE + 1;
  private int nodeCount;

  Topology(String key, NodeScope scope) {
    this.key = key;
    this.scope = scope;
  }

  @Override
  void nodeChanged(NodeState node, int change) {
    domainBySlot = IntArrays.grow(domainBySlot, node.slot() + 1);
    String value = node.label(key);
    if (value == null || !scope.test(node.node())) {
      return;
    }
    nodeCount += change;
    nodeCounts.add(value, change);
    int number = numbers.getInt(value);
    if (number == NONE) {
      number = unusedNumbers.isEmpty() ? numberLimit++ : unusedNumbers.popInt();
      numbers.put(value, number);
    } else if (change < 0 && nodeCounts.get(value) == 0) {
      unusedNumbers.push(numbers.removeInt(value));
    }
    domainBySlot[node.slot()] = change > 0 ? number : NONE;
  }

  DomainCounts nodeCounts() {
    return nodeCounts;
  }

  /** Returns the number of the domain that a slot is in. */
  public int domainOf(int slot) {
    return slot < domainBySlot.length ? domainBySlot[slot] : NONE;
  }

  /** Returns the number of a domain, or {@link #NONE} if no node in scope has that value. */
  public int numberOf(String value) {
    return numbers.getInt(value);
  }

  /** Returns the numbers of all domains. */
  public IntIterator numbers() {
    return numbers.values().iterator();
  }

  /** Returns a bound above every domain's number. */
  public int numberLimit() {
    return numberLimit;
  }

  /** Returns whether no two nodes share a domain, as is usual for host names. */
  public boolean isOnePerNode() {
    return nodeCount == numbers.size();
  }
}
