package dev.headroom.estimator.scaleup.internal.cheapest;

import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntComparators;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Looks for the cheapest bins for a {@link FleetModel}, in two stages.
 *
 * <ol>
 *   <li>It packs everything a few times. After each pass an item is worth more if its nodes were
 *       poor buys, so that the awkward ones go first in the next: sequential value correction.
 *   <li>It takes a wasteful node and a few that could take its pods, packs those again, and keeps
 *       the result unless it is dearer: a large neighbourhood search.
 * </ol>
 *
 * <p>Effort is counted in steps and the seed is fixed, so the result is the same on every machine.
 */
final class FleetSearch {
  private static final double SAME_COST = 1e-9;
  private static final int MAX_NEIGHBOURS = 5;

  /** The part of the effort that whole passes may take. */
  private static final double PASSES = 0.35;

  private final FleetModel model;
  private final Deadline deadline;
  private final long effort;
  private final SplittableRandom random = new SplittableRandom(1);
  private final FleetBuilder builder;

  FleetSearch(FleetModel model, RemainingGrowth remaining, Deadline deadline, long effort) {
    this.model = model;
    this.deadline = deadline;
    this.effort = effort;
    this.builder = new FleetBuilder(model, remaining, random);
  }

  List<Bin> run() {
    List<Bin> best = passes();
    builder.charge(best, 1);
    Arrays.setAll(builder.values, id -> model.items.get(id).value);
    double cost = Bin.cost(best);
    // A search that has long found nothing ends early, as it does on the many small plans.
    long patience = (2 + best.size()) * Math.max(10, effort / 2_000_000);
    for (long idle = 0; idle < patience && mayGoOn(1, cost); idle++) {
      double saving = improve(best);
      cost -= saving;
      idle = saving > SAME_COST ? 0 : idle;
    }
    return best;
  }

  private boolean mayGoOn(double part, double cost) {
    return (double) builder.steps() < part * (double) effort
        && cost > model.lowerBound + SAME_COST
        && !deadline.isSpent();
  }

  private List<Bin> passes() {
    List<Bin> best = new ArrayList<>(model.start);
    for (int pass = 0; pass < 10 + effort / 10_000_000 && mayGoOn(PASSES, Bin.cost(best)); pass++) {
      List<Bin> packed =
          builder.repack(model.start, Double.POSITIVE_INFINITY, pass == 0 ? 0 : 0.02);
      if (packed != null) {
        builder.charge(packed, -1);
        best = Bin.cost(packed) < Bin.cost(best) ? packed : best;
        correctValues(packed);
      }
    }
    return best;
  }

  private void correctValues(List<Bin> bins) {
    double[] paid = new double[builder.values.length];
    double[] counted = new double[paid.length];
    for (Bin bin : bins) {
      for (int i = 0; i < bin.items().length && bin.isNew(); i++) {
        Item item = bin.items()[i];
        paid[item.id] += bin.counts()[i] * item.value * bin.type().cost() / bin.value();
        counted[item.id] += bin.counts()[i];
      }
    }
    for (int id = 0; id < paid.length; id++) {
      if (paid[id] > 0) {
        builder.values[id] += 0.3 * (paid[id] / counted[id] - builder.values[id]);
      }
    }
  }

  /** Repacks a few of the bins in place, and returns what that saves. */
  private double improve(List<Bin> bins) {
    IntArrayList chosen = neighbourhood(bins);
    List<Bin> before = chosen.intStream().mapToObj(bins::get).toList();
    builder.charge(before, -1);
    List<Bin> after =
        builder.repack(before, Bin.cost(before) + SAME_COST, 0.15 * random.nextDouble());
    double saving = after == null ? 0 : Bin.cost(before) - Bin.cost(after);
    if (after == null
        || (saving < SAME_COST && valueOnNew(after) > valueOnNew(before) + SAME_COST)) {
      builder.charge(after == null ? List.of() : after, -1);
      builder.charge(before, 1);
      return 0;
    }
    chosen.sort(IntComparators.OPPOSITE_COMPARATOR);
    for (int i = 0; i < chosen.size(); i++) {
      Collections.swap(bins, chosen.getInt(i), bins.size() - 1);
      bins.remove(bins.size() - 1);
    }
    bins.addAll(after);
    return saving;
  }

  private static double valueOnNew(List<Bin> bins) {
    return bins.stream().filter(Bin::isNew).mapToDouble(Bin::value).sum();
  }

  private IntArrayList neighbourhood(List<Bin> bins) {
    int worst = random.nextInt(bins.size());
    for (int tries = 0; tries < 200 && (tries < 4 || !bins.get(worst).isNew()); tries++) {
      int other = random.nextInt(bins.size());
      worst = waste(bins.get(other)) > waste(bins.get(worst)) ? other : worst;
    }
    IntArrayList chosen = IntArrayList.of(worst);
    int wanted = 2 + random.nextInt(MAX_NEIGHBOURS);
    for (int tries = 0; tries < 20 * wanted && chosen.size() < wanted; tries++) {
      int other = random.nextInt(bins.size());
      Item[] items = bins.get(chosen.getInt(random.nextInt(chosen.size()))).items();
      if (items.length > 0
          && !chosen.contains(other)
          && items[random.nextInt(items.length)].allowed.get(bins.get(other).type().id())) {
        chosen.add(other);
      }
    }
    return chosen;
  }

  private static double waste(Bin bin) {
    return bin.isNew() ? bin.type().cost() - bin.value() : Double.NEGATIVE_INFINITY;
  }
}
