package dev.headroom.core;

/**
 * A preference, which affects scores and never refuses a node.
 *
 * @param weight how much it counts; negative for pod anti-affinity
 * @param term what is preferred
 */
public record Weighted<T>(int weight, T term) {}
