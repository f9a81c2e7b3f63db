package dev.headroom.snapshot.internal.index;

import dev.headroom.core.Labels;
import dev.headroom.snapshot.internal.nodes.NodeState;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntIterator;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import it.unimi.dsi.fastutil.objects.ObjectArrays;
import java.util.function.ToIntFunction;

/**
 * The nodes of a scope grouped by the value of one label, with the domains numbered for use in
 * arrays.
 */
public final class Topology implements ClusterIndex {
  public record Of(String key, NodeScope scope) implements Key<Topology> {
    @Override
    public Topology create() {
      return new Topology(key, scope);
    }
  }

  /** The domain of a slot that is empty, out of scope or without the label. */
  public static final int NONE = 0;

  private final String key;
  private final NodeScope scope;
  private final DomainCounts nodeCounts = new DomainCounts();
  private final Object2IntOpenHashMap<String> numbers = new Object2IntOpenHashMap<>();
  private final IntArrayList unusedNumbers = new IntArrayList();
  private int[] domainBySlot = new int[0];
  private String[] values = new String[0];
  private int numberLimit = NONE + 1;
  private int nodeCount;

  Topology(String key, NodeScope scope) {
    this.key = key;
    this.scope = scope;
  }

  @Override
  public boolean followsPods() {
    return false;
  }

  @Override
  public void nodeChanged(NodeState node, int change) {
    domainBySlot = IntArrays.grow(domainBySlot, node.slot() + 1);
    if (change < 0 ? domainBySlot[node.slot()] == NONE : !scope.test(node.node())) {
      return;
    }
    String value = change < 0 ? values[domainBySlot[node.slot()]] : node.label(key);
    if (value == null) {
      return;
    }
    nodeCount += change;
    nodeCounts.add(value, change);
    int number = numbers.getInt(value);
    if (number == NONE) {
      number = unusedNumbers.isEmpty() ? numberLimit++ : unusedNumbers.popInt();
      numbers.put(value, number);
      values = ObjectArrays.grow(values, number + 1);
      values[number] = value;
    } else if (change < 0 && nodeCounts.get(value) == 0) {
      unusedNumbers.push(numbers.removeInt(value));
    }
    domainBySlot[node.slot()] = change > 0 ? number : NONE;
  }

  public DomainCounts nodeCounts() {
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

  /** Returns the label value of a number that is in use. */
  public String valueOf(int number) {
    return values[number];
  }

  /** Returns the numbers of all domains. */
  public IntIterator numbers() {
    return numbers.values().iterator();
  }

  /** Returns a bound above every domain's number. */
  public int numberLimit() {
    return numberLimit;
  }

  /**
   * Returns a numbering in which nodes with one number have the same count, whatever pods are
   * added. A pod changes the number of its own node only. Where hosts are the domains, few numbers
   * are used.
   */
  public ToIntFunction<NodeState> cohortsBy(DomainCounts pods) {
    if (!isByHost()) {
      return node -> domainOf(node.slot());
    }
    return node -> domainOf(node.slot()) == NONE ? -1 : pods.get(values[domainOf(node.slot())]);
  }

  /** Returns whether the label is the host name, and no two nodes have the same. */
  public boolean isByHost() {
    return key.equals(Labels.HOSTNAME) && isOnePerNode();
  }

  /** Returns whether no two nodes share a domain, as is usual for host names. */
  public boolean isOnePerNode() {
    return nodeCount == numbers.size();
  }
}
