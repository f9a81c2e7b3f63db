package dev.headroom.estimator.replicas;

import dev.headroom.estimator.StopReason;
import java.util.Optional;

/**
 * How many more copies of a pod fit.
 *
 * @param stoppedBy the limit that ended the count, if one did; more may then fit
 */
public record ReplicaCount(int replicas, Optional<StopReason> stoppedBy) {}
