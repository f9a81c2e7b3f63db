package dev.headroom.predicates.internal.plugins.resources;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.DeviceSupport;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.FreeAmounts;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** What a pod needs of a node's free resources. */
final class ResourceConstraint extends Constraint implements BulkCounting, BulkCounting.Demand {

  private final String[] names;
  private final long[] amounts;
  private final FreeAmounts[] free;

  /** The first so many must be free on every node. */
  private final int size;

  /** Those up to here are left to devices on a node that has none of them allocatable. */
  private final int end;

  private final boolean resized;

  ResourceConstraint(PodSpec spec, Predicate<String> checked, Indexes cluster) {
    super(Reads.ROOM);
    Resources requests = spec.requests();
    names = new String[requests.size() + 1];
    amounts = new long[names.length];
    free = new FreeAmounts[names.length];
    int count = 0;
    int last = names.length;
    for (int i = 0; i <= requests.size(); i++) {
      String name = i == 0 ? Resources.PODS : requests.name(i - 1);
      long amount = i == 0 ? 1 : requests.amount(i - 1);
      if (i == 0 || (amount > 0 && checked.test(name))) {
        int at = i > 0 && DeviceSupport.serves(name, cluster.objects()) ? --last : count++;
        names[at] = name;
        amounts[at] = amount;
        free[at] = cluster.free(name);
      }
    }
    size = count;
    for (; last < names.length; last++, count++) {
      names[count] = names[last];
      amounts[count] = amounts[last];
      free[count] = free[last];
    }
    end = count;
    resized = !spec.heldRequests().equals(requests);
  }

  @Override
  public BulkCounting bulk() {
    return this;
  }

  @Override
  public Demand demand() {
    return this;
  }

  @Override
  public boolean isPlain() {
    return size == end;
  }

  private boolean applies(int index, NodeState node) {
    return index < size || node.node().allocatable().get(names[index]) > 0;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public String resource(int index) {
    return names[index];
  }

  @Override
  public long amount(int index) {
    return amounts[index];
  }

  @Override
  public boolean accepts(NodeState node) {
    for (int i = 0; i < end; i++) {
      if (free[i].on(node) < amounts[i] && applies(i, node)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public List<String> reasons(NodeState node) {
    List<String> reasons = new ArrayList<>(2);
    for (int i = 0; i < end; i++) {
      if (free[i].on(node) < amounts[i] && applies(i, node)) {
        reasons.add(reason(i));
      }
    }
    return reasons;
  }

  @Override
  public boolean resolvable(NodeState node) {
    for (int i = 1; i < end; i++) {
      if (node.node().allocatable().get(names[i]) < amounts[i] && applies(i, node)) {
        return false;
      }
    }
    return true;
  }

  private String reason(int index) {
    return index == 0 ? "Too many pods" : "Insufficient " + names[index];
  }

  @Override
  public boolean refusalsAfter(DeltaState cluster, int[] copies, BitSet slots, Refusals into) {
    for (int i = 0; i < end; i++) {
      BitSet lacking = lacking(cluster.free(names[i]).bySlot(), amounts[i], copies, slots.length());
      for (int slot = i < size ? -1 : slots.nextSetBit(0);
          slot >= 0;
          slot = slots.nextSetBit(slot + 1)) {
        lacking.set(slot, lacking.get(slot) && applies(i, requireNonNull(cluster.at(slot))));
      }
      into.add(lacking, List.of(reason(i)));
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
    for (int i = 1; i < end; i++) {
      room = applies(i, node) ? Math.min(room, free[i].on(node) / amounts[i]) : room;
    }
    return (int) room;
  }

  @Override
  public boolean limit(DeltaState cluster, int[] room) {
    for (int i = 0; i < size; i++) {
      limit(cluster.free(names[i]).bySlot(), amounts[i], room);
    }
    for (int slot = 0; slot < room.length && size < end; slot++) {
      room[slot] =
          room[slot] == 0
              ? 0
              : Math.max(0, Math.min(room[slot], room(requireNonNull(cluster.at(slot)))));
    }
    return true;
  }

  private static void limit(long[] left, long amount, int[] room) {
    Divisor perCopy = Divisor.of(amount);
    for (int slot = 0; slot < room.length; slot++) {
      room[slot] = (int) Math.min(room[slot], perCopy.quotient(left[slot]));
    }
  }
}
