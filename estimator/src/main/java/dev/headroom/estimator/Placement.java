package dev.headroom.estimator;

import dev.headroom.core.Pod;

/** A pod, and the name of the node that a plan puts it on. */
public record Placement(Pod pod, String node) {}
