package dev.headroom.core;

/**
 * A CSIDriver with {@code attachRequired: false}. Its volumes are only mounted, so Kubernetes does
 * not hold them to one node.
 */
public record AttachlessDriver(String name) implements ClusterObject {}
