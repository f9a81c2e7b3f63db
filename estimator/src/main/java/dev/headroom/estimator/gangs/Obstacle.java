package dev.headroom.estimator.gangs;

import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.quota.QuotaLimit;
import dev.headroom.estimator.scaleup.ReachedLimit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What keeps out the next gang, or the parts of an object.
 *
 * @param blocked the id of the workload or pod that found no place, if the nodes are what binds
 * @param reasons the number of nodes that give each refusal to it
 * @param quota the quota that admits no more, if that is what binds
 * @param stoppedBy the limit that ended the search, if one did; more may then fit
 * @param growthLimits the limits that kept node groups from growing further
 */
public record Obstacle(
    Optional<String> blocked,
    Map<String, Integer> reasons,
    Optional<QuotaLimit> quota,
    Optional<StopReason> stoppedBy,
    List<ReachedLimit> growthLimits) {}
