package dev.headroom.estimator.load;

import dev.headroom.core.Cluster;
import dev.headroom.core.PodAutoscaler;
import dev.headroom.core.Workload;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.internal.workloads.RunningWorkload;
import dev.headroom.estimator.internal.workloads.RunningWorkloads;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Other sizes for the running workloads. A size that is given by name stands; else an autoscaler's
 * bound; else the factor applies.
 *
 * <pre>{@code
 * Cluster peak = Load.builder().autoscalersAt(Load.Bound.MAX).build().applyTo(cluster).cluster();
 * }</pre>
 *
 * <p>Immutable and thread-safe.
 */
public final class Load {
  /** An end of an autoscaler's range. */
  public enum Bound {
    MIN,
    MAX;

    int of(PodAutoscaler autoscaler) {
      return this == MIN ? autoscaler.minReplicas() : autoscaler.maxReplicas();
    }
  }

  private final Map<String, Integer> replicas;
  private final @Nullable Bound bound;
  private final BigDecimal factor;
  private final ScaleScope scope;

  private Load(Builder builder) {
    this.replicas = new LinkedHashMap<>(builder.replicas);
    this.bound = builder.bound;
    this.factor = builder.factor;
    this.scope = builder.scope;
  }

  /** Starts a load that changes nothing. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns the cluster with its workloads resized. O(pods + new pods × their quotas).
   *
   * @throws IllegalArgumentException if a name matches no workload, or if more than {@value
   *     ScaleUpPlanner#MAX_REPLICAS} pods would be added
   */
  public ResizedCluster applyTo(Cluster cluster) {
    return applyTo(cluster, List.of());
  }

  /** Likewise, and gives workloads that are about to be added their autoscalers' bounds. */
  public ResizedCluster applyTo(Cluster cluster, List<Workload> added) {
    RunningWorkloads running = new RunningWorkloads(cluster);
    Resizer resizer = new Resizer(cluster);
    Map<RunningWorkload, Integer> sizes = new LinkedHashMap<>();
    if (factor.compareTo(BigDecimal.ONE) != 0) {
      scope.select(running).forEach(workload -> sizes.put(workload, scaled(workload.replicas)));
    }
    List<Workload> bounded = added;
    if (bound != null) {
      for (RunningWorkload workload : running.all()) {
        PodAutoscaler autoscaler = workload.autoscaler;
        if (autoscaler != null) {
          sizes.put(workload, bound.of(autoscaler));
        }
      }
      bounded = added.stream().map(workload -> bounded(workload, running, bound)).toList();
      running.gapsInAutoscalers(added).forEach(resizer::unsimulated);
    }
    replicas.forEach(
        (pattern, count) -> running.named(pattern).forEach(each -> sizes.put(each, count)));
    return resizer.resize(sizes, bounded, running.doubts(added));
  }

  private int scaled(int count) {
    return factor
        .multiply(BigDecimal.valueOf(count))
        .setScale(0, RoundingMode.CEILING)
        .min(BigDecimal.valueOf(Integer.MAX_VALUE))
        .intValueExact();
  }

  private static Workload bounded(Workload added, RunningWorkloads running, Bound bound) {
    return running
        .autoscalerOfNew(added)
        .map(autoscaler -> new Workload(added.kind(), added.template(), bound.of(autoscaler)))
        .orElse(added);
  }

  /** Builds a {@link Load}. Not thread-safe. */
  public static final class Builder {
    private final Map<String, Integer> replicas = new LinkedHashMap<>();
    private @Nullable Bound bound;
    private BigDecimal factor = BigDecimal.ONE;
    private ScaleScope scope = ScaleScope.ALL;

    private Builder() {}

    /**
     * Gives the workloads that match a pattern a size. Of two patterns, the later wins.
     *
     * @param pattern see {@link WorkloadId#matching}
     * @throws IllegalArgumentException if it is malformed, or the count is negative
     */
    public Builder replicas(String pattern, int count) {
      WorkloadId.matching(pattern);
      if (count < 0) {
        throw new IllegalArgumentException(
            pattern + ": replicas must not be negative, but is " + count);
      }
      replicas.remove(pattern);
      replicas.put(pattern, count);
      return this;
    }

    /** Takes each workload that has an active autoscaler to one of its bounds. */
    public Builder autoscalersAt(Bound value) {
      bound = value;
      return this;
    }

    /**
     * Multiplies some workloads' replicas, and rounds each up. No autoscaler's bound holds them.
     *
     * @throws IllegalArgumentException if the factor is negative or not finite
     */
    public Builder scale(double value, ScaleScope workloads) {
      if (value < 0 || !Double.isFinite(value)) {
        throw new IllegalArgumentException("the factor must be 0 or more, but is " + value);
      }
      factor = BigDecimal.valueOf(value);
      scope = workloads;
      return this;
    }

    /** Returns the result. */
    public Load build() {
      return new Load(this);
    }
  }
}
