package dev.headroom.estimator;

import dev.headroom.core.Pod;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Cuts a question short, and shows what it left behind. */
public final class Questions {
  private Questions() {}

  /** Time that runs out at a given look at the clock, so that a test does not depend on speed. */
  public static Limits timeFor(int looks) {
    AtomicLong ticks = new AtomicLong();
    return Limits.DEFAULT.withMaxTime(
        Duration.ofSeconds(looks), () -> Instant.ofEpochSecond(ticks.getAndIncrement()));
  }

  /** Everything that a question could leave behind in a snapshot, indexes included. */
  public static List<Object> stateOf(ClusterSnapshot snapshot, Pod probe) {
    List<Object> state =
        new ArrayList<>(
            List.of(snapshot.forkDepth(), snapshot.nominatedPods(), snapshot.objects()));
    snapshot.nodes().forEach(node -> state.add(List.of(node.node(), node.pods())));
    state.add(PredicateChecker.standard().explain(snapshot, probe));
    return state;
  }
}
