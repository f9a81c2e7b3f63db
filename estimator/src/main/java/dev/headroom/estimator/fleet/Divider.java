package dev.headroom.estimator.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.estimator.fleet.Webster.Party;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Splits a workload's replicas across clusters, with Webster rounding.
 *
 * <p>In each method, {@code available} names the candidate clusters and says how many <em>more</em>
 * replicas each can take, and {@code previous} says how many each has now. Replicas on a cluster
 * that is no longer a candidate are placed anew. A negative count is an {@link
 * IllegalArgumentException}.
 *
 * <p>Immutable and thread-safe. A call costs O(clusters × log clusters), for any number of
 * replicas.
 */
public final class Divider {
  private static final double SMALLEST_WEIGHT = 1e-100;
  private static final double LARGEST_WEIGHT = 1e100;

  private enum Strategy {
    DUPLICATED,
    STATIC,
    DYNAMIC,
    AGGREGATED,
    SCORED
  }

  private record Candidate(String name, long available, long previous, boolean closed) {
    long room() {
      return available + previous;
    }

    /** Returns how many of some replicas it may have where capacity is ignored. */
    long allowed(int replicas) {
      return closed ? Math.min(previous, replicas) : replicas;
    }
  }

  private final Strategy strategy;
  private final Map<String, Double> weights;
  private final Comparator<String> names;
  private final Map<String, Closure> closures;

  private Divider(
      Strategy strategy,
      Map<String, Double> weights,
      Comparator<String> names,
      Map<String, Closure> closures) {
    this.strategy = strategy;
    this.weights = weights;
    this.names = names;
    this.closures = closures;
  }

  private static Divider of(Strategy strategy, Map<String, ? extends Number> weights) {
    Map<String, Double> checked = new HashMap<>();
    weights.forEach(
        (cluster, number) -> {
          double weight = number.doubleValue();
          if (weight != 0 && !(weight >= SMALLEST_WEIGHT && weight <= LARGEST_WEIGHT)) {
            throw new IllegalArgumentException(
                "the weight of %s must be 0 or from %s to %s, but is %s"
                    .formatted(cluster, SMALLEST_WEIGHT, LARGEST_WEIGHT, number));
          }
          checked.put(cluster, weight);
        });
    return new Divider(strategy, checked, Comparator.naturalOrder(), Map.of());
  }

  /** Gives every cluster the full count, whatever its capacity. */
  public static Divider duplicated() {
    return of(Strategy.DUPLICATED, Map.of());
  }

  /**
   * Splits by fixed weights, whatever the capacity and the previous assignment. A cluster without a
   * weight gets nothing; if no candidate has one, all weigh the same.
   */
  public static Divider staticWeights(Map<String, ? extends Number> weights) {
    return of(Strategy.STATIC, weights);
  }

  /** Splits in proportion to what each cluster can take. */
  public static Divider dynamicWeights() {
    return of(Strategy.DYNAMIC, Map.of());
  }

  /** Uses as few clusters as will do: those already in use first, and then the roomiest. */
  public static Divider aggregated() {
    return of(Strategy.AGGREGATED, Map.of());
  }

  /**
   * Splits in proportion to your own scores, but gives no cluster more than it can take. A cluster
   * without a score gains nothing, and is the first to lose replicas.
   */
  public static Divider scored(Map<String, ? extends Number> scores) {
    return of(Strategy.SCORED, scores);
  }

  /**
   * Returns a divider that breaks ties as Karmada does for the workload with this UID, so that the
   * odd replicas of many workloads do not all go to the first cluster by name.
   */
  public Divider forUid(String uid) {
    int hash = 0x811c9dc5; // 32-bit FNV-1a
    for (byte each : uid.getBytes(UTF_8)) {
      hash = (hash ^ (each & 0xff)) * 0x01000193;
    }
    boolean descending = !uid.isEmpty() && (hash & 1) == 1;
    return new Divider(
        strategy,
        weights,
        descending ? Comparator.reverseOrder() : Comparator.naturalOrder(),
        closures);
  }

  /**
   * Returns a divider that, under every strategy, gives these clusters no more than they have now.
   * It refuses if the others cannot make up for that.
   *
   * @param closed by cluster, in place of any given earlier
   */
  public Divider withClosures(Map<String, Closure> closed) {
    return new Divider(strategy, weights, names, Map.copyOf(closed));
  }

  /** Returns whether this divider keeps within what the clusters can take. */
  public boolean respectsCapacity() {
    return strategy != Strategy.DUPLICATED && strategy != Strategy.STATIC;
  }

  /** Divides a workload that runs nowhere yet. */
  public Division divide(int replicas, Map<String, Integer> available) {
    return reschedule(replicas, available, Map.of());
  }

  /** Scales steadily: on the way up no cluster shrinks, and on the way down none grows. */
  public Division scale(
      int replicas, Map<String, Integer> available, Map<String, Integer> previous) {
    if (!respectsCapacity()) {
      return reschedule(replicas, available, previous);
    }
    List<Candidate> candidates = candidates(replicas, available, previous);
    return replicas >= sum(candidates, Candidate::previous)
        ? scaleUp(replicas, candidates)
        : scaleDown(replicas, candidates);
  }

  /** Divides afresh. Replicas may move, and the room that they hold now counts as free. */
  public Division reschedule(
      int replicas, Map<String, Integer> available, Map<String, Integer> previous) {
    List<Candidate> all = candidates(replicas, available, previous);
    if (strategy == Strategy.DUPLICATED && !all.isEmpty()) {
      long most = all.stream().mapToLong(each -> each.allowed(replicas)).max().orElseThrow();
      return most < replicas
          ? division(all, Candidate::previous, (int) (replicas - most))
          : division(all, each -> each.allowed(replicas), 0);
    }
    // Karmada filters out a closed cluster that has no replicas before it looks at the weights.
    boolean weighted = all.stream().anyMatch(each -> weight(each) > 0 && each.allowed(1) > 0);
    Function<Candidate, Party> party =
        switch (strategy) {
          case DUPLICATED, STATIC ->
              each ->
                  new Party(each.name(), weighted ? weight(each) : 1, 0, each.allowed(replicas));
          case SCORED -> each -> new Party(each.name(), weight(each), 0, each.room());
          case DYNAMIC, AGGREGATED -> each -> proportional(each, each.room());
        };
    return apportion(replicas, all, largestFirst(Candidate::room), party, each -> 0);
  }

  /**
   * Moves unschedulable replicas to clusters that have none, or refuses if those lack the room.
   *
   * @param unschedulable as {@link Fleet#unschedulable} gives it
   * @throws IllegalStateException unless this divider {@link #respectsCapacity}
   */
  public Division moveUnschedulable(
      int replicas,
      Map<String, Integer> available,
      Map<String, Integer> previous,
      Map<String, Integer> unschedulable) {
    if (!respectsCapacity()) {
      throw new IllegalStateException(
          "a duplicated or statically weighted workload has no replicas that may move");
    }
    Map<String, Integer> room = new LinkedHashMap<>(available);
    Map<String, Integer> staying = new HashMap<>(previous);
    unschedulable.forEach(
        (cluster, stuck) -> {
          if (checked("unschedulable replicas of " + cluster, stuck) > 0) {
            room.replace(cluster, 0);
            staying.computeIfPresent(cluster, (name, count) -> Math.max(0, count - stuck));
          }
        });
    Division moved = scale(replicas, room, staying);
    return moved.isRefused()
        ? division(
            candidates(replicas, available, previous), Candidate::previous, moved.shortfall())
        : moved;
  }

  /**
   * Reschedules if any cluster's score has changed by more than a threshold, and otherwise scales
   * steadily, so that noise in the scores moves nothing.
   *
   * @param previousScores the scores by which the workload was last rescheduled
   * @param threshold a fraction of the previous score, such as 0.2
   * @throws IllegalStateException unless this divider is {@link #scored}
   */
  public Division followScores(
      int replicas,
      Map<String, Integer> available,
      Map<String, Integer> previous,
      Map<String, ? extends Number> previousScores,
      double threshold) {
    if (strategy != Strategy.SCORED) {
      throw new IllegalStateException("only a scored divider has scores to follow");
    }
    if (threshold < 0 || Double.isNaN(threshold)) {
      throw new IllegalArgumentException("the threshold must be 0 or more, but is " + threshold);
    }
    Map<String, Double> before = scored(previousScores).weights;
    for (String cluster : available.keySet()) {
      double old = before.getOrDefault(cluster, 0.0);
      if (Math.abs(weights.getOrDefault(cluster, 0.0) - old) > threshold * old) {
        return reschedule(replicas, available, previous);
      }
    }
    return scale(replicas, available, previous);
  }

  private Division scaleUp(int replicas, List<Candidate> all) {
    Comparator<Candidate> order =
        largestFirst(each -> Math.min(1, each.previous()))
            .thenComparing(largestFirst(Candidate::available))
            .thenComparing(largestFirst(Candidate::room));
    if (strategy == Strategy.SCORED) {
      // Scores do not fall as a cluster fills, so what it already has must count against it.
      Function<Candidate, Party> party =
          each -> new Party(each.name(), weight(each), each.previous(), each.room());
      return apportion(replicas, all, order, party, each -> 0);
    }
    int more = (int) (replicas - sum(all, Candidate::previous));
    return apportion(
        more, all, order, each -> proportional(each, each.available()), Candidate::previous);
  }

  private Division scaleDown(int replicas, List<Candidate> all) {
    // The stand-in weight lets an unscored cluster keep what the scored ones do not hold.
    Function<Candidate, Party> party =
        strategy == Strategy.SCORED
            ? each ->
                new Party(
                    each.name(),
                    Math.max(weight(each), SMALLEST_WEIGHT * SMALLEST_WEIGHT),
                    0,
                    each.previous())
            : each -> proportional(each, each.previous());
    return apportion(replicas, all, largestFirst(Candidate::previous), party, each -> 0);
  }

  /** Gives each cluster what it keeps plus its seats; aggregation takes clusters in the order. */
  private Division apportion(
      int seats,
      List<Candidate> all,
      Comparator<Candidate> order,
      Function<Candidate, Party> partyOf,
      ToLongFunction<Candidate> kept) {
    List<Party> parties = new ArrayList<>();
    long reach = 0;
    for (Candidate each : all.stream().sorted(order.thenComparing(Candidate::name)).toList()) {
      if (strategy != Strategy.AGGREGATED || reach < seats) {
        Party party = partyOf.apply(each);
        parties.add(party);
        reach += party.reach();
      }
    }
    if (reach < seats) {
      return division(all, Candidate::previous, (int) (seats - reach));
    }
    Map<String, Integer> won = Webster.apportion(seats, parties, names);
    return division(all, each -> kept.applyAsLong(each) + won.getOrDefault(each.name(), 0), 0);
  }

  private double weight(Candidate candidate) {
    return weights.getOrDefault(candidate.name(), 0.0);
  }

  private static Party proportional(Candidate candidate, long room) {
    return new Party(candidate.name(), (double) room, 0, room);
  }

  private static Comparator<Candidate> largestFirst(ToLongFunction<Candidate> key) {
    return Comparator.comparingLong(key).reversed();
  }

  private static long sum(List<Candidate> all, ToLongFunction<Candidate> amount) {
    return all.stream().mapToLong(amount).sum();
  }

  private static Division division(
      List<Candidate> all, ToLongFunction<Candidate> replicas, int shortfall) {
    Map<String, Integer> assigned = new LinkedHashMap<>();
    all.forEach(each -> assigned.put(each.name(), (int) replicas.applyAsLong(each)));
    return new Division(assigned, shortfall);
  }

  private List<Candidate> candidates(
      int replicas, Map<String, Integer> available, Map<String, Integer> previous) {
    checked("replicas", replicas);
    List<Candidate> all = new ArrayList<>();
    available.forEach(
        (name, count) -> {
          int more = checked("available replicas of " + name, count);
          int now = checked("previous replicas of " + name, previous.getOrDefault(name, 0));
          Closure closure = closures.get(name);
          all.add(
              closure == null
                  ? new Candidate(name, more, now, false)
                  : new Candidate(name, 0, closure.keepsReplicas() ? now : 0, true));
        });
    return all;
  }

  private static int checked(String what, int count) {
    if (count < 0) {
      throw new IllegalArgumentException(what + " must not be negative, but is " + count);
    }
    return count;
  }
}
