package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.NodeSelector;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.PodVolume;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pod, from its creation until it is gone. Only the {@link Timeline} changes its state. */
final class Replica {
  /** In the order in which a ReplicaSet prefers to delete them, as far as {@link #READY}. */
  enum State {
    PENDING,
    STARTING,
    /**
     * It was not ready when the timeline began, for no reason that is known, and so never will be.
     */
    UNREADY,
    READY,
    TERMINATING,
    GONE
  }

  final Pod pod;

  /** The claims that it names, which other pods may name too. */
  final List<String> claims;

  /** Counts up from 1 as pods are created; 0 for those of the cluster. */
  final int serial;

  State state;

  /** The node that it is on, or empty. */
  String node;

  /** The only node that a DaemonSet's pod may go to; empty for other pods. */
  String pin = "";

  /** Null for a bare pod. */
  @Nullable Reconciler owner;

  List<Budget> budgets = List.of();

  /** How often the scheduler has refused it, and the step before which it need not try again. */
  int refusals;

  long retryAt;

  Replica(Pod pod, int serial, State state, String node) {
    this.pod = pod;
    this.claims = pod.spec().volumes().isEmpty() ? List.of() : claimsOf(pod);
    this.serial = serial;
    this.state = state;
    this.node = node;
  }

  /** Returns a pod of the cluster as it is. */
  static Replica of(Placement found) {
    PodStatus status = found.pod().status();
    State state =
        found.node().isEmpty()
            ? State.PENDING
            : status.terminating()
                ? State.TERMINATING
                : status.unready() ? State.UNREADY : State.READY;
    Replica replica = new Replica(found.pod(), 0, state, found.node());
    if (PodLifecycle.isDaemon(found.pod())) {
      replica.pin = state == State.PENDING ? namedNode(found.pod()) : found.node();
    }
    return replica;
  }

  private static List<String> claimsOf(Pod pod) {
    List<String> claims = new ArrayList<>(1);
    for (PodVolume volume : pod.spec().volumes()) {
      if (volume instanceof PodVolume.Claim claim) {
        claims.add(claim.claimName());
      }
    }
    return claims;
  }

  private static String namedNode(Pod daemon) {
    NodeSelector affinity = daemon.spec().nodeAffinity();
    return Stream.ofNullable(affinity)
        .flatMap(each -> each.terms().stream())
        .flatMap(term -> term.fields().stream())
        .flatMap(field -> field.values().stream())
        .findFirst()
        .orElse("");
  }

  /** Returns whether its controller still counts it. */
  boolean isActive() {
    return state.compareTo(State.READY) <= 0;
  }

  boolean isReady() {
    return state == State.READY;
  }
}
