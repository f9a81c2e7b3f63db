package dev.headroom.snapshot.internal.nodes;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The nodes in dense slots, with their free resources in columns. Slots are handed out in order and
 * a removed node leaves a hole, so slot order is the order in which nodes were added.
 */
public final class NodeTable {
  private static final int FIRST_CAPACITY = 16;
  private static final int MAX_COLUMNS_KEPT = 64;
  private static final int COMMON_COLUMNS = 8;

  private final Map<String, Column> columns = new HashMap<>();

  /** The first few columns. Resource names are interned, so comparing references beats hashing. */
  private final @Nullable Column[] commonColumns = new Column[COMMON_COLUMNS];

  private final Column podColumn;
  private @Nullable NodeState[] states;

  /** Kept apart, so that listing many nodes' names need not visit the nodes. */
  private String[] names;

  private Object2IntOpenHashMap<String> slotByName;
  private boolean namesShared;
  private final BitSet occupied;
  private int slotLimit;

  public NodeTable() {
    states = new NodeState[FIRST_CAPACITY];
    names = new String[FIRST_CAPACITY];
    occupied = new BitSet();
    slotByName = new UnshrinkingMap();
    slotByName.defaultReturnValue(NodeState.NO_SLOT);
    podColumn = column(Resources.PODS);
  }

  private NodeTable(NodeTable original) {
    int capacity = original.slotLimit + FIRST_CAPACITY;
    states = Arrays.copyOf(original.states, capacity);
    names = Arrays.copyOf(original.names, capacity);
    occupied = BitSet.valueOf(original.occupied.toLongArray());
    slotByName = original.slotByName;
    namesShared = true;
    slotLimit = original.slotLimit;
    original.columns.forEach(
        (name, column) -> addColumn(name, Arrays.copyOf(column.free, capacity)));
    podColumn = column(Resources.PODS);
  }

  public NodeTable branch() {
    namesShared = true;
    return new NodeTable(this);
  }

  public int slotLimit() {
    return slotLimit;
  }

  public int count() {
    return slotByName.size();
  }

  public @Nullable NodeState at(int slot) {
    return states[slot];
  }

  public String nameAt(int slot) {
    return names[slot];
  }

  public @Nullable NodeState named(String name) {
    int slot = slotByName.getInt(name);
    return slot == NodeState.NO_SLOT ? null : states[slot];
  }

  public List<NodeState> list() {
    List<NodeState> nodes = new ArrayList<>(count());
    for (int slot = 0; slot < slotLimit; slot++) {
      NodeState node = states[slot];
      if (node != null) {
        nodes.add(node);
      }
    }
    return nodes;
  }

  @SuppressWarnings("ReferenceEquality") // An equal name that is not interned is found in the map.
  public Column column(String resource) {
    for (Column common : commonColumns) {
      if (common != null && common.resource() == resource) {
        return common;
      }
    }
    Column column = columns.get(resource);
    return column != null ? column : addColumn(resource.intern(), new long[states.length]);
  }

  private Column addColumn(String resource, long[] free) {
    Column column = new Column(resource, free);
    if (columns.size() < COMMON_COLUMNS) {
      commonColumns[columns.size()] = column;
    }
    columns.put(resource, column);
    return column;
  }

  public int appendSlot() {
    if (slotLimit == states.length) {
      states = Arrays.copyOf(states, 2 * slotLimit);
      names = Arrays.copyOf(names, states.length);
      for (Column column : columns.values()) {
        column.free = Arrays.copyOf(column.free, states.length);
      }
    }
    return slotLimit++;
  }

  public void dropLastSlot() {
    slotLimit--;
  }

  /** Puts a version of a node in its slot; the caller accounts for what has changed. */
  public void set(int slot, @Nullable NodeState node) {
    states[slot] = node;
  }

  public BitSet occupied() {
    return (BitSet) occupied.clone();
  }

  public void membershipChanged(NodeState node, int change) {
    occupied.set(node.slot(), change > 0);
    if (namesShared) {
      slotByName = slotByName.clone();
      namesShared = false;
    }
    if (change > 0) {
      names[node.slot()] = node.name();
      slotByName.put(node.name(), node.slot());
    } else {
      slotByName.removeInt(node.name());
    }
  }

  public void addFree(int slot, Resources amounts, long factor) {
    for (int i = 0; i < amounts.size(); i++) {
      column(amounts.name(i)).free[slot] += factor * amounts.amount(i);
    }
  }

  public void podsChanged(int slot, Pod pod, int change) {
    addFree(slot, pod.spec().heldRequests(), -change);
    podColumn.free[slot] -= change;
  }

  /** Returns whether a run is sure to fit in what is free, which rules out an overflow cheaply. */
  public boolean surelyHolds(int slot, PodRun run) {
    Resources requests = run.pod().spec().heldRequests();
    for (int i = 0; i < requests.size(); i++) {
      long total = requests.amount(i) * run.count();
      if (Math.multiplyHigh(requests.amount(i), run.count()) != 0
          || total < 0
          || total > column(requests.name(i)).free[slot]) {
        return false;
      }
    }
    return true;
  }

  /** Drops all-zero columns once there are many, since any request can name a new resource. */
  public boolean trim() {
    List<Column> common = Arrays.asList(commonColumns);
    return columns.size() > MAX_COLUMNS_KEPT
        && columns
            .values()
            .removeIf(
                column ->
                    column != podColumn
                        && !common.contains(column)
                        && Arrays.stream(column.free).allMatch(free -> free == 0));
  }

  /** Each revert would otherwise shrink the table, for the next question to grow it again. */
  @SuppressWarnings("serial")
  private static final class UnshrinkingMap extends Object2IntOpenHashMap<String> {
    @Override
    protected void rehash(int capacity) {
      if (capacity > n) {
        super.rehash(capacity);
      }
    }
  }
}
