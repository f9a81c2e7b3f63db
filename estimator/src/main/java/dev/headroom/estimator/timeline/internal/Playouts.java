package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.Pod;
import dev.headroom.estimator.internal.scheduling.BestScore;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.timeline.Orders;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Plays one question's timelines, each from the same start. */
public final class Playouts {
  private static final int MOST_ORDERS = 32;

  /**
   * Of nodes looked at, in all the orders: for any change, and for one in a small cluster or short
   * of room.
   */
  private static final long USUAL_EFFORT = 50_000;

  private static final long TIGHT_EFFORT = 400_000;

  /** A pod's way through the timeline costs about as much as looking at this many nodes. */
  private static final int EFFORT_PER_POD = 100;

  /**
   * The end of one timeline.
   *
   * @param outcome what two orders must have in common to agree
   */
  record Ending<T>(T result, boolean passes, Object outcome) {}

  /** The ending to report. */
  record Verdict<T>(T result, Orders orders) {}

  private final Simulation start;
  private final Census census;
  private long effort;
  private boolean tight;

  /** O(pods). */
  public Playouts(Simulation start, List<Pod> pending) {
    this.start = start;
    this.census = new Census(start, pending);
  }

  Simulation start() {
    return start;
  }

  /** Plays one order, and puts the cluster back. */
  <T> T play(int order, boolean evicts, Function<Timeline, T> script) {
    try (Simulation simulation =
        new Simulation(start.snapshot(), start.checker(), start.deadline())) {
      Timeline timeline = new Timeline(simulation, census, new Order(order), evicts);
      T result = script.apply(timeline);
      effort +=
          timeline.queue.effort()
              + (long) EFFORT_PER_POD * timeline.created()
              + simulation.state().nodeCount();
      tight |= timeline.queue.hasRefusedAny();
      return result;
    }
  }

  /** Plays as many orders as are affordable, and reports the commonest of the worst endings. */
  <T> Verdict<T> playAll(boolean evicts, Function<Timeline, Ending<T>> script) {
    return playAll(evicts, script, unused -> false);
  }

  /** Likewise, but no further than the first ending that settles the question. */
  <T> Verdict<T> playAll(
      boolean evicts, Function<Timeline, Ending<T>> script, Predicate<T> settles) {
    effort = 0;
    tight = start.state().nodeCount() <= BestScore.ALWAYS_SCORED;
    List<Ending<T>> endings = new ArrayList<>(List.of(play(0, evicts, script)));
    while (endings.size() < MOST_ORDERS
        && !settles.test(endings.get(endings.size() - 1).result())
        && effort + effort / endings.size() <= (tight ? TIGHT_EFFORT : USUAL_EFFORT)
        && !start.deadline().ranOut()) {
      Ending<T> next = play(endings.size(), evicts, script);
      if (!start.deadline().ranOut()) {
        endings.add(next);
      }
    }
    Map<Object, Long> counts =
        endings.stream().collect(Collectors.groupingBy(Ending::outcome, Collectors.counting()));
    Ending<T> worst =
        Collections.min(
            endings,
            Comparator.comparing((Ending<T> each) -> each.passes())
                .thenComparing(each -> -counts.getOrDefault(each.outcome(), 0L)));
    Orders orders =
        new Orders(
            endings.size(),
            (int) endings.stream().filter(Ending::passes).count(),
            counts.getOrDefault(worst.outcome(), 0L).intValue());
    return new Verdict<>(worst.result(), orders);
  }
}
