package dev.headroom.estimator.scaleup.internal.cheapest;

import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import org.jspecify.annotations.Nullable;

/**
 * A group's new node, or one present node.
 *
 * @param id its place among the types, of which the groups come first and the cheapest of them
 *     first
 * @param group null for a present node
 * @param node a present node's name
 * @param capacity what it has free, in each dimension
 * @param shares what part of its cost each dimension accounts for
 * @param efficiency what it is worth when full, for each unit of cost
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and read in hot loops.
record BinType(
    int id,
    @Nullable GrowableGroup group,
    String node,
    double cost,
    long[] capacity,
    double[] shares,
    double efficiency) {}
