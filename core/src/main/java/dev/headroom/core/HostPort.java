package dev.headroom.core;

/**
 * A port that a pod opens on its node.
 *
 * @param ip the address, or {@value #ANY_ADDRESS} for all of them
 * @param protocol {@code TCP}, {@code UDP} or {@code SCTP}
 */
public record HostPort(String ip, String protocol, int port) {
  /** The address that stands for every address. */
  public static final String ANY_ADDRESS = "0.0.0.0";

  /** Returns a TCP port on every address. */
  public static HostPort tcp(int port) {
    return new HostPort(ANY_ADDRESS, "TCP", port);
  }

  /** Returns whether the two cannot be open on one node. */
  public boolean conflictsWith(HostPort other) {
    return port == other.port
        && protocol.equals(other.protocol)
        && (ip.equals(other.ip) || ip.equals(ANY_ADDRESS) || other.ip.equals(ANY_ADDRESS));
  }
}
