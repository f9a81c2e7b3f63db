package dev.headroom.core;

/**
 * Puts a taint on the devices of a driver, a pool and a name; an empty one matches any. Immutable.
 */
public record DeviceTaintRule(String name, String driver, String pool, String device, Taint taint)
    implements ClusterObject {}
