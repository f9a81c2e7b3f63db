package dev.headroom.estimator;

/** Which of the {@link Limits} ended a question early. The answer holds, but is not the whole. */
public enum StopReason {
  NODE_LIMIT,
  REPLICA_LIMIT,
  TIME_LIMIT
}
