package dev.headroom.kubernetes.internal.live;

import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Judges, from what its reflector meets, whether one kind is being followed. Thread-safe. */
public final class Contact {
  /** A server that takes each watch and drops it at once is not being followed. */
  private static final Duration STEADY = Duration.ofSeconds(1);

  /** Longer than a watch may be silent. It also catches a plugin or a request that hangs. */
  public static final Duration STALE = Duration.ofSeconds(50);

  /** How things stand with a kind. */
  public enum State {
    /** It has not been read yet. */
    STARTING,
    /** It is followed, or the cluster does not have it. */
    CURRENT,
    /** The server refuses it or fails on it alone, and answers can do without it. */
    EXCUSED,
    /** It was followed, and is not now. */
    LOST
  }

  /**
   * A kind's state at one moment.
   *
   * @param age the time since the server last vouched for its objects; zero if it never has
   * @param problem why it is not followed, or empty
   */
  public record Report(State state, Duration age, String problem) {}

  /** For an optional kind, that of a required one, which shows whether the server is there. */
  private final @Nullable Contact witness;

  private final LongSupplier nanos;
  private boolean everOpened;
  private boolean open;
  private boolean steady;
  private boolean served = true;
  private boolean excused;
  private int failures;
  private String problem = "";
  private long openedAt;
  private long heardAt;

  Contact(@Nullable Contact witness, LongSupplier nanos) {
    this.witness = witness;
    this.nanos = nanos;
  }

  /**
   * The server took a watch.
   *
   * @param justListed if so, the objects are fresh whatever went wrong before
   */
  synchronized void opened(boolean justListed) {
    if (justListed || !everOpened) {
      forgetFailures();
    }
    everOpened = true;
    served = true;
    open = true;
    openedAt = nanos.getAsLong();
    if (failures == 0) {
      heard();
    }
  }

  synchronized void heard() {
    heardAt = nanos.getAsLong();
  }

  /** The server ended a watch in good order. */
  synchronized void ended() {
    if (isSteady()) {
      close();
      heard();
    } else {
      failed("the server ends each watch at once");
    }
  }

  synchronized void failed(String reason) {
    close();
    failures++;
    // A kind that was already missing is no more so while the server is away.
    if (everOpened || !excused) {
      excused = witness != null && witness.isOpen() && (failures > 1 || !everOpened);
      problem = reason;
    }
  }

  /** The server is there, but will not give this kind. */
  synchronized void refused(String reason) {
    failed(reason);
    served = true;
    excused = witness != null;
    problem = reason;
  }

  synchronized void notServed() {
    close();
    served = false;
    everOpened = false;
  }

  /** Returns whether the last attempt held a watch open for a while. */
  synchronized boolean wasSteady() {
    return steady;
  }

  synchronized Report report() {
    recover();
    Duration age = everOpened ? since(heardAt) : Duration.ZERO;
    if (!served) {
      return new Report(State.CURRENT, Duration.ZERO, "");
    }
    if (excused) {
      return new Report(State.EXCUSED, age, problem);
    }
    if (!everOpened) {
      return new Report(State.STARTING, age, problem);
    }
    // Connections are cut and versions expire in normal running, so one failure is no loss.
    if (failures > 1) {
      return new Report(State.LOST, age, problem);
    }
    return age.compareTo(STALE) > 0
        ? new Report(State.LOST, age, "no word from the server")
        : new Report(State.CURRENT, age, "");
  }

  private void close() {
    recover();
    steady = isSteady();
    open = false;
  }

  private void recover() {
    if (failures > 0 && isSteady()) {
      forgetFailures();
      heardAt = heardAt - openedAt < 0 ? openedAt : heardAt;
    }
  }

  private void forgetFailures() {
    failures = 0;
    excused = false;
    problem = "";
  }

  private synchronized boolean isOpen() {
    return open;
  }

  private boolean isSteady() {
    return open && since(openedAt).compareTo(STEADY) >= 0;
  }

  private Duration since(long then) {
    return Duration.ofNanos(nanos.getAsLong() - then);
  }
}
