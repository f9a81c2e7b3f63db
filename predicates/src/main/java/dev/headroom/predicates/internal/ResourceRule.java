package dev.headroom.predicates.internal;

import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** What a pod needs of a node's free resources. The estimators also read it, to skip full nodes. */
public final class ResourceRule extends Rule {
  private static final int[] NO_COPIES = {};

  private final String[] names;
  private final long[] amounts;
  private final Indexes.FreeAmounts[] free;
  private final int size;
  private final boolean resized;

  public ResourceRule(PodSpec spec, Predicate<String> checked, Indexes cluster) {
    Resources requests = spec.requests();
    names = new String[requests.size() + 1];
    amounts = new long[names.length];
    free = new Indexes.FreeAmounts[names.length];
    int count = 0;
    for (int i = 0; i <= requests.size(); i++) {
      String name = i == 0 ? Resources.PODS : requests.name(i - 1);
      long amount = i == 0 ? 1 : requests.amount(i - 1);
      if (i == 0 || (amount > 0 && checked.test(name))) {
        names[count] = name;
        amounts[count] = amount;
        free[count++] = cluster.free(name);
      }
    }
    size = count;
    resized = !spec.heldRequests().equals(requests);
  }

  /** Returns the number of resources needed, pod slots included. */
  public int size() {
    return size;
  }

  public String resource(int index) {
    return names[index];
  }

  public long amount(int index) {
    return amounts[index];
  }

  @Override
  public boolean accepts(NodeState node) {
    for (int i = 0; i < size; i++) {
      if (free[i].on(node) < amounts[i]) {
        return false;
      }
    }
    return true;
  }

  @Override
  public List<String> reasons(NodeState node) {
    List<String> reasons = new ArrayList<>(2);
    for (int i = 0; i < size; i++) {
      if (free[i].on(node) < amounts[i]) {
        reasons.add(reason(i));
      }
    }
    return reasons;
  }

  private String reason(int index) {
    return index == 0 ? "Too many pods" : "Insufficient " + names[index];
  }

  @Override
  void countRefusals(DeltaState cluster, BitSet slots, ReasonCounts counts) {
    countRefusalsAfter(cluster, NO_COPIES, slots, counts);
  }

  @Override
  public boolean countRefusalsAfter(
      DeltaState cluster, int[] copies, BitSet slots, ReasonCounts counts) {
    BitSet asked = (BitSet) slots.clone();
    for (int i = 0; i < size; i++) {
      BitSet refused = lacking(cluster.free(names[i]).bySlot(), amounts[i], copies, asked.length());
      refused.and(asked);
      counts.add(List.of(reason(i)), refused.cardinality());
      slots.andNot(refused);
    }
    return true;
  }

  private static BitSet lacking(long[] left, long amount, int[] copies, int slotLimit) {
    long[] words = new long[slotLimit / Long.SIZE + 1];
    for (int slot = 0; slot < slotLimit; slot++) {
      long taken = slot < copies.length ? copies[slot] * amount : 0;
      words[slot / Long.SIZE] |= (left[slot] - taken < amount ? 1L : 0L) << slot;
    }
    return BitSet.valueOf(words);
  }

  /**
   * A pod in mid-resize takes up another amount than it asks for, so copies cannot be counted by
   * division.
   */
  @Override
  public boolean expires() {
    return resized;
  }

  @Override
  public int room(NodeState node) {
    long room = Math.min(UNLIMITED, free[0].on(node));
    for (int i = 1; i < size; i++) {
      room = Math.min(room, free[i].on(node) / amounts[i]);
    }
    return (int) room;
  }

  @Override
  public void limit(DeltaState cluster, int[] room) {
    for (int i = 0; i < size; i++) {
      limit(cluster.free(names[i]).bySlot(), amounts[i], room);
    }
  }

  private static void limit(long[] left, long amount, int[] room) {
    Divisor perCopy = Divisor.of(amount);
    for (int slot = 0; slot < room.length; slot++) {
      room[slot] = (int) Math.min(room[slot], perCopy.quotient(left[slot]));
    }
  }
}
