package dev.headroom.core;

/**
 * How a {@link Controller} replaces its pods when its template changes.
 *
 * @param maxSurge of a Deployment or a DaemonSet
 * @param partition a StatefulSet leaves this many of its lowest ordinals alone
 * @param ordered whether a StatefulSet's {@code podManagementPolicy} is {@code OrderedReady}
 * @param paused whether a Deployment's rollouts are paused
 */
public record UpdateStrategy(
    Type type,
    Share maxSurge,
    Share maxUnavailable,
    int partition,
    boolean ordered,
    boolean paused) {
  /** The strategy's type. */
  public enum Type {
    ROLLING_UPDATE,
    RECREATE,
    /** Only pods that are deleted are replaced, as with a ReplicaSet. */
    ON_DELETE
  }

  /** Returns a rolling update of a Deployment or a DaemonSet. */
  public static UpdateStrategy rolling(Share maxSurge, Share maxUnavailable) {
    return new UpdateStrategy(Type.ROLLING_UPDATE, maxSurge, maxUnavailable, 0, false, false);
  }

  /** Returns what the API server gives a kind whose manifest names no strategy. */
  public static UpdateStrategy defaultOf(String kind) {
    return switch (kind) {
      case Controller.DEPLOYMENT -> rolling(new Share(25, true), new Share(25, true));
      case Controller.DAEMON_SET -> rolling(Share.NONE, Share.of(1));
      case Controller.STATEFUL_SET ->
          new UpdateStrategy(Type.ROLLING_UPDATE, Share.NONE, Share.of(1), 0, true, false);
      default -> new UpdateStrategy(Type.ON_DELETE, Share.NONE, Share.NONE, 0, false, false);
    };
  }
}
