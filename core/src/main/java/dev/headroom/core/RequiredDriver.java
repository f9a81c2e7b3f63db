package dev.headroom.core;

/**
 * A CSIDriver with {@code preventPodSchedulingIfMissing}: pods with its volumes need it among their
 * node's {@link Node#csiDrivers}.
 */
public record RequiredDriver(String name) implements ClusterObject {}
