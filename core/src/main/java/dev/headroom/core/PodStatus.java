package dev.headroom.core;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a pod. Times are null where the pod does not report them.
 *
 * @param terminating whether it is being deleted
 * @param nominatedNode the node on which preemption is making room for it, or empty
 * @param scheduledAt when {@code PodScheduled} became true
 * @param initializedAt when {@code Initialized} became true
 * @param unschedulableSince when {@code PodScheduled} became false, if the reason is {@code
 *     Unschedulable}
 * @param unready whether it is on a node and known not to be ready, so that no budget counts it as
 *     healthy
 * @param startedAt when the kubelet took it on
 */
public record PodStatus(
    Phase phase,
    boolean terminating,
    String nominatedNode,
    @Nullable Instant createdAt,
    @Nullable Instant scheduledAt,
    @Nullable Instant initializedAt,
    @Nullable Instant unschedulableSince,
    boolean unready,
    @Nullable Instant startedAt) {
  /** The status of a pod that has just been made. */
  public static final PodStatus PENDING = of(Phase.PENDING);

  /** A pod's phase. */
  public enum Phase {
    PENDING,
    RUNNING,
    SUCCEEDED,
    FAILED,
    UNKNOWN
  }

  /** Makes the status of a pod that is ready if it is on a node. */
  public PodStatus(
      Phase phase,
      boolean terminating,
      String nominatedNode,
      @Nullable Instant createdAt,
      @Nullable Instant scheduledAt,
      @Nullable Instant initializedAt,
      @Nullable Instant unschedulableSince) {
    this(
        phase,
        terminating,
        nominatedNode,
        createdAt,
        scheduledAt,
        initializedAt,
        unschedulableSince,
        false,
        null);
  }

  /** Returns a status with nothing but a phase. */
  public static PodStatus of(Phase phase) {
    return new PodStatus(phase, false, "", null, null, null, null);
  }

  /** Returns this status for a pod that is being deleted. */
  public PodStatus asTerminating() {
    return new PodStatus(
        phase,
        true,
        nominatedNode,
        createdAt,
        scheduledAt,
        initializedAt,
        unschedulableSince,
        unready,
        startedAt);
  }

  /** Returns this status for a pod that waits for preemption on a node. */
  public PodStatus nominatedTo(String node) {
    return new PodStatus(
        phase,
        terminating,
        node,
        createdAt,
        scheduledAt,
        initializedAt,
        unschedulableSince,
        unready,
        startedAt);
  }

  /** Returns whether the pod has ended, and so holds nothing on its node. */
  public boolean isFinished() {
    return phase == Phase.SUCCEEDED || phase == Phase.FAILED;
  }
}
