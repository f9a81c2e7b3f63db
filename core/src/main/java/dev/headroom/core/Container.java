package dev.headroom.core;

import org.jspecify.annotations.Nullable;

/**
 * What one container asks of its node.
 *
 * @param sidecar whether this is an init container that keeps running
 * @param allocated what the kubelet reports as given to it, where a resize has made that differ
 *     from the requests; otherwise null
 */
public record Container(
    Resources requests, Resources limits, boolean sidecar, @Nullable Resources allocated) {
  /** Returns a container with requests and no limits. */
  public static Container of(Resources requests) {
    return of(requests, Resources.NONE);
  }

  /** Returns a container with requests and limits. */
  public static Container of(Resources requests, Resources limits) {
    return new Container(requests, limits, false, null);
  }

  /** Returns a native sidecar, to be listed among the init containers. */
  public static Container sidecar(Resources requests) {
    return new Container(requests, Resources.NONE, true, null);
  }
}
