package dev.headroom.estimator;

import dev.headroom.core.Pod;
import java.util.Map;

/**
 * A pod for which a plan has no place.
 *
 * @param reasons the number of nodes that gave each refusal; empty if there was no node to ask, or
 *     no time left to ask
 */
public record Unplaced(Pod pod, Map<String, Integer> reasons) {}
