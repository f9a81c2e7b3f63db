package dev.headroom.estimator.scaleup.internal.cheapest;

import static java.util.Objects.requireNonNull;

import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Packs some items from nothing: the present nodes first, and then one new node after another. Each
 * new node is for the most pressing item. A few promising types are filled for it, each is shrunk
 * to the cheapest type that holds those pods, and the one with the most worth for its cost is
 * bought.
 */
final class FleetBuilder {
  private static final int TYPES_TRIED = 5;

  /** How much more an item is wanted if it needs as many nodes as any does. */
  private static final double URGENCY = 0.25;

  private final FleetModel model;
  private final RemainingGrowth remaining;
  private final SplittableRandom random;
  private final BinFiller filler;
  private final int[] left;
  private final double[] appeal;
  private final double[] wanted;

  /** What part of its promise each type kept when it was last filled. */
  private final double[] kept;

  /** What each item is taken to be worth, which {@link FleetSearch} corrects. */
  final double[] values;

  /** It charges the limits for the nodes that it buys. */
  FleetBuilder(FleetModel model, RemainingGrowth remaining, SplittableRandom random) {
    this.model = model;
    this.remaining = remaining;
    this.random = random;
    this.filler = new BinFiller(model.types.get(0).capacity().length, model.items.size());
    this.left = new int[model.items.size()];
    this.appeal = new double[left.length];
    this.wanted = new double[left.length];
    this.values = model.items.stream().mapToDouble(item -> item.value).toArray();
    this.kept = new double[model.groupCount];
    Arrays.fill(kept, 1);
  }

  long steps() {
    return filler.steps;
  }

  void charge(List<Bin> bins, int sign) {
    for (Bin bin : bins) {
      GrowableGroup group = bin.type().group();
      if (group != null) {
        remaining.charge(group, sign);
      }
    }
  }

  /**
   * Returns other bins for the pods of some, with the same present nodes among them. Returns null,
   * and charges nothing, if it finds none within a cost.
   *
   * @param noise how far each item's appeal strays from its worth
   */
  @Nullable List<Bin> repack(List<Bin> bins, double most, double noise) {
    List<Item> waiting = new ArrayList<>();
    for (Bin bin : bins) {
      for (int i = 0; i < bin.items().length; i++) {
        Item item = bin.items()[i];
        if (left[item.id] == 0) {
          waiting.add(item);
          wanted[item.id] = values[item.id] * (1 + noise * random.nextDouble()) * scarcity(item);
        }
        left[item.id] += bin.counts()[i];
      }
    }
    filler.snugness = 0.1 + 4 * noise * random.nextDouble();
    List<Bin> packed = new ArrayList<>();
    rank(waiting);
    for (Bin bin : bins) {
      if (!bin.isNew()) {
        accept(requireNonNull(filler.fill(bin.type(), waiting, left, appeal, null)), 1, packed);
        waiting.removeIf(item -> left[item.id] == 0);
      }
    }
    double cost = 0;
    for (rank(waiting); !waiting.isEmpty() && cost <= most; rank(waiting)) {
      Bin bin = bestNewBin(waiting);
      if (bin == null) {
        break;
      }
      int copies = copies(bin);
      accept(bin, copies, packed);
      cost += copies * bin.type().cost();
    }
    if (waiting.isEmpty() && cost <= most) {
      return packed;
    }
    waiting.forEach(item -> left[item.id] = 0);
    charge(packed, -1);
    return null;
  }

  /** An item that no new node takes must have the present ones first. */
  private double scarcity(Item item) {
    return item.allowed.nextSetBit(0) >= model.groupCount ? 1000 : 1;
  }

  /** Drops the items that are done, and sorts the others: those that need the most nodes first. */
  private void rank(List<Item> waiting) {
    waiting.removeIf(item -> left[item.id] == 0);
    double most = 1;
    for (Item item : waiting) {
      most = Math.max(most, nodesNeeded(item));
    }
    for (Item item : waiting) {
      appeal[item.id] = wanted[item.id] * (1 + URGENCY * nodesNeeded(item) / most);
    }
    waiting.sort(
        (one, other) -> {
          int byNodes = Integer.compare(nodesNeeded(other), nodesNeeded(one));
          return byNodes != 0 ? byNodes : Double.compare(wanted[other.id], wanted[one.id]);
        });
    filler.steps += 4L * waiting.size();
  }

  private int nodesNeeded(Item item) {
    return item.isCapped() ? (left[item.id] - 1) / item.cap + 1 : 0;
  }

  private @Nullable Bin bestNewBin(List<Item> waiting) {
    Item seed = waiting.get(0);
    double[] promise = promises(seed, waiting);
    Bin best = null;
    double highest = -1;
    for (int tried = 0; tried < TYPES_TRIED; ) {
      int id = mostPromising(promise);
      if (id < 0) {
        break;
      }
      BinType type = model.types.get(id);
      double promised = promise[id];
      promise[id] = -1;
      Bin full =
          remaining.room(requireNonNull(type.group())) == 0
              ? null
              : filler.fill(type, waiting, left, appeal, seed);
      if (full != null) {
        tried++;
        Bin bin = full.shrunk(model.types, remaining);
        double worth = worth(bin);
        kept[id] = Math.min(1, kept[id] * worth / (type.cost() * promised + Double.MIN_NORMAL));
        if (worth / (bin.type().cost() + Double.MIN_NORMAL) > highest) {
          highest = worth / (bin.type().cost() + Double.MIN_NORMAL);
          best = bin;
        }
      }
    }
    return best;
  }

  /** Returns what each type might be worth for its cost, or -1 if it does not take the seed. */
  private double[] promises(Item seed, List<Item> waiting) {
    double[] demand = new double[seed.size.length];
    for (Item item : waiting) {
      for (int d = 0; d < demand.length; d++) {
        demand[d] += (double) item.size[d] * Math.min(left[item.id], item.cap);
      }
    }
    double[] promise = new double[model.groupCount];
    Arrays.fill(promise, -1);
    for (int id = seed.allowed.nextSetBit(0);
        id >= 0 && id < promise.length;
        id = seed.allowed.nextSetBit(id + 1)) {
      BinType type = model.types.get(id);
      double filled = 1e-6;
      for (int d = 0; d < demand.length; d++) {
        double share = type.shares()[d];
        double capacity = (double) Math.max(1, type.capacity()[d]);
        filled += demand[d] >= capacity || share == 0 ? share : share * (demand[d] / capacity);
      }
      // A type that disappointed is tried again in time, since the items have changed.
      kept[id] += 0.03 * (1 - kept[id]);
      promise[id] = type.efficiency() * filled * kept[id] * (1 + 0.04 * random.nextDouble());
    }
    filler.steps += 2L * promise.length + waiting.size();
    return promise;
  }

  private static int mostPromising(double[] promise) {
    int best = -1;
    double highest = -1;
    for (int id = 0; id < promise.length; id++) {
      if (promise[id] > highest) {
        highest = promise[id];
        best = id;
      }
    }
    return best;
  }

  private double worth(Bin bin) {
    double worth = 0;
    for (int i = 0; i < bin.items().length; i++) {
      worth += values[bin.items()[i].id] * bin.counts()[i];
    }
    return worth;
  }

  /** Half of the copies that there are pods for, so that the rest can still find a better mix. */
  private int copies(Bin bin) {
    int copies = remaining.room(requireNonNull(bin.type().group()));
    for (int i = 0; i < bin.items().length; i++) {
      copies = Math.min(copies, Math.max(1, left[bin.items()[i].id] / bin.counts()[i] / 2));
    }
    return copies;
  }

  private void accept(Bin bin, int copies, List<Bin> into) {
    for (int i = 0; i < bin.items().length; i++) {
      left[bin.items()[i].id] -= copies * bin.counts()[i];
    }
    List<Bin> all = Collections.nCopies(copies, bin);
    into.addAll(all);
    charge(all, 1);
  }
}
