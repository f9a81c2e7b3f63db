package dev.headroom.estimator;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Bounds on the work that one question may do. Immutable. */
public final class Limits {
  /** At most 250,000 simulated nodes and 2,147,483,647 replicas, and no limit on time. */
  public static final Limits DEFAULT =
      new Limits(250_000, Integer.MAX_VALUE, null, null, InstantSource.system());

  private final int maxNodes;
  private final int maxReplicas;
  private final @Nullable Duration maxTime;
  private final @Nullable Instant deadline;
  private final InstantSource clock;

  private Limits(
      int maxNodes,
      int maxReplicas,
      @Nullable Duration maxTime,
      @Nullable Instant deadline,
      InstantSource clock) {
    if (maxNodes < 0 || maxReplicas < 0 || (maxTime != null && maxTime.isNegative())) {
      throw new IllegalArgumentException(
          "limits must not be negative, but are %s nodes, %s replicas and a time of %s"
              .formatted(maxNodes, maxReplicas, maxTime));
    }
    this.maxNodes = maxNodes;
    this.maxReplicas = maxReplicas;
    this.maxTime = maxTime;
    this.deadline = deadline;
    this.clock = clock;
  }

  /** Returns these limits with another bound on the nodes that may be added. */
  public Limits withMaxNodes(int nodes) {
    return new Limits(nodes, maxReplicas, maxTime, deadline, clock);
  }

  /** Returns these limits with another bound on the replicas that are counted. */
  public Limits withMaxReplicas(int replicas) {
    return new Limits(maxNodes, replicas, maxTime, deadline, clock);
  }

  /** Returns these limits with a bound on each question's time, as a clock tells it. */
  public Limits withMaxTime(Duration time, InstantSource source) {
    return new Limits(maxNodes, maxReplicas, time, deadline, source);
  }

  /** Returns these limits with a moment, as a clock tells it, at which every question ends. */
  public Limits withDeadline(Instant end, InstantSource source) {
    return new Limits(maxNodes, maxReplicas, maxTime, end, source);
  }

  /** Returns the most nodes that may be added. */
  public int maxNodes() {
    return maxNodes;
  }

  /** Returns the most replicas that are counted. */
  public int maxReplicas() {
    return maxReplicas;
  }

  /** Returns the most time that a question may take, if it is bounded. */
  public Optional<Duration> maxTime() {
    return Optional.ofNullable(maxTime);
  }

  /** Returns the moment at which every question ends, if there is one. */
  public Optional<Instant> deadline() {
    return Optional.ofNullable(deadline);
  }

  /** Returns the clock that measures that time. */
  public InstantSource clock() {
    return clock;
  }
}
