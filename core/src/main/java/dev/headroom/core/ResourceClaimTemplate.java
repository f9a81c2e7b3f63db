package dev.headroom.core;

/** Gives each pod that names it a claim of its own. Immutable. */
public record ResourceClaimTemplate(String namespace, String name, DeviceClaim spec)
    implements ClusterObject {}
