package dev.headroom.estimator;

import dev.headroom.core.Pod;
import dev.headroom.predicates.Reasons;
import java.util.Map;

/**
 * A pod for which a plan has no place.
 *
 * @param reasons the number of nodes that gave each refusal, as {@link Reasons}; empty if there was
 *     no node to ask, or no time left to ask
 */
public record Unplaced(Pod pod, Map<String, Integer> reasons) {}
