package dev.headroom.predicates;

import dev.headroom.core.NodeLoad;
import dev.headroom.core.Resources;
import dev.headroom.predicates.internal.plugins.loadaware.LoadSettings;
import dev.headroom.predicates.internal.plugins.loadaware.Thresholds;
import dev.headroom.predicates.internal.plugins.loadaware.Window;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of Koordinator's {@code LoadAwareScheduling}, with its names and defaults. The
 * plugin reads the snapshot's {@link NodeLoad} objects. Immutable.
 */
public final class LoadAwareArgs {
  final LoadSettings settings;

  private LoadAwareArgs(LoadSettings settings) {
    this.settings = settings;
  }

  /**
   * Starts from the defaults.
   *
   * @param clock tells whether a report has expired; a fixed one makes answers repeatable
   */
  public static Builder builder(InstantSource clock) {
    return new Builder(clock);
  }

  /**
   * Builds {@link LoadAwareArgs}. Not thread-safe. A number out of range throws {@link
   * IllegalArgumentException}. Thresholds are percentages of a node's capacity, and 0 is none.
   */
  public static final class Builder {
    private static final Map<String, Integer> DEFAULT_THRESHOLDS =
        Map.of(Resources.CPU, 65, Resources.MEMORY, 95);

    private final InstantSource clock;
    private Duration expiration = Duration.ofMinutes(3);
    private boolean filterExpired = true;
    private boolean scheduleWhenExpired;
    private Map<String, Integer> thresholds = Map.of();
    private Map<String, Integer> prodThresholds = Map.of();
    private Map<String, Integer> aggregatedThresholds = Map.of();
    private @Nullable Window filterWindow;
    private @Nullable Window scoreWindow;
    private boolean prodIncludesSystem;
    private boolean scoresByProd;
    private Map<String, Integer> weights = Map.of();
    private int dominantWeight;
    private Map<String, Integer> factors = Map.of();
    private @Nullable UsageEstimator estimator;
    private Duration afterScheduled = Duration.ZERO;
    private Duration afterInitialized = Duration.ZERO;
    private boolean customizable;
    private List<String> supported = List.of();

    private Builder(InstantSource clock) {
      this.clock = clock;
    }

    /** Sets the age at which a report expires; 180 seconds by default. */
    public Builder nodeMetricExpiration(Duration age) {
      if (age.isNegative() || age.isZero()) {
        throw new IllegalArgumentException("the expiration must be positive, but is " + age);
      }
      expiration = age;
      return this;
    }

    /** Sets whether the filter minds expiry, as it does by default, or uses stale figures. */
    public Builder filterExpiredNodeMetrics(boolean value) {
      filterExpired = value;
      return this;
    }

    /** Sets whether a node with an expired report passes unchecked. By default it is refused. */
    public Builder enableScheduleWhenNodeMetricsExpired(boolean value) {
      scheduleWhenExpired = value;
      return this;
    }

    /** Sets the thresholds for a node's usage; if empty, 65 for CPU and 95 for memory. */
    public Builder usageThresholds(Map<String, Integer> percentages) {
      thresholds = Ranges.requireEach("usageThresholds", percentages, 0, 100);
      return this;
    }

    /** Sets thresholds for the usage of prod pods, which then replace all others for such pods. */
    public Builder prodUsageThresholds(Map<String, Integer> percentages) {
      prodThresholds = Map.copyOf(percentages);
      return this;
    }

    /** Sets whether the system's usage counts as prod usage. */
    public Builder prodUsageIncludeSys(boolean value) {
      prodIncludesSystem = value;
      return this;
    }

    /** Sets whether a prod pod is scored by prod usage alone. */
    public Builder scoreAccordingProdUsage(boolean value) {
      scoresByProd = value;
      return this;
    }

    /**
     * Sets thresholds for a statistic of usage, which then replace the plain ones.
     *
     * @param window zero for the longest that is reported
     */
    public Builder aggregatedThresholds(
        Map<String, Integer> percentages, NodeLoad.Statistic statistic, Duration window) {
      aggregatedThresholds = Ranges.requireEach("aggregated.usageThresholds", percentages, 0, 100);
      filterWindow = percentages.isEmpty() ? null : new Window(statistic, window);
      return this;
    }

    /**
     * Scores by a statistic of usage.
     *
     * @param window zero for the longest that is reported
     */
    public Builder aggregatedScore(NodeLoad.Statistic statistic, Duration window) {
      scoreWindow = new Window(statistic, window);
      return this;
    }

    /** Sets the resources' weights in the score, from 1 to 100; by default CPU and memory alike. */
    public Builder resourceWeights(Map<String, Integer> values) {
      weights = Ranges.requireEach("resourceWeights", values, 1, 100);
      return this;
    }

    /** Sets the weight, from 0 to 100, of whichever resource is the most used. */
    public Builder dominantResourceWeight(int weight) {
      dominantWeight = Ranges.require("dominantResourceWeight", weight, 0, 100);
      return this;
    }

    /** Sets the percentages of the {@linkplain UsageEstimator#scaled default estimator}. */
    public Builder estimatedScalingFactors(Map<String, Integer> percentages) {
      factors = Map.copyOf(percentages);
      return this;
    }

    /** Replaces the default estimator. */
    public Builder estimator(UsageEstimator value) {
      estimator = value;
      return this;
    }

    /** Sets for how long after it is scheduled a pod counts at least as its estimate. */
    public Builder estimatedAfterPodScheduled(Duration time) {
      afterScheduled = time;
      return this;
    }

    /** Sets for how long after it is initialised a pod counts at least as its estimate. */
    public Builder estimatedAfterInitialized(Duration time) {
      afterInitialized = time;
      return this;
    }

    /** Sets whether pods' annotations may override the factors and times of estimation. */
    public Builder allowCustomizeEstimation(boolean value) {
      customizable = value;
      return this;
    }

    /** Tracks resources beyond CPU, memory and those that the other arguments name. */
    public Builder supportedResources(List<String> names) {
      supported = List.copyOf(names);
      return this;
    }

    /**
     * Returns the arguments.
     *
     * @throws IllegalArgumentException if the default estimator lacks a weighted resource's factor
     */
    public LoadAwareArgs build() {
      Set<String> tracked = new TreeSet<>(DEFAULT_THRESHOLDS.keySet());
      tracked.addAll(factors.keySet());
      for (String name : new TreeSet<>(weights.keySet())) {
        if (tracked.add(name) && estimator == null) {
          throw new IllegalArgumentException(
              "resourceWeights has " + name + ", so estimatedScalingFactors needs it too");
        }
      }
      tracked.addAll(thresholds.keySet());
      tracked.addAll(prodThresholds.keySet());
      tracked.addAll(aggregatedThresholds.keySet());
      tracked.addAll(supported);
      return new LoadAwareArgs(
          new LoadSettings(
              List.copyOf(tracked),
              new LoadSettings.Expiry(clock, expiration, filterExpired, scheduleWhenExpired),
              new Thresholds(
                  thresholds.isEmpty() ? DEFAULT_THRESHOLDS : thresholds,
                  prodThresholds,
                  aggregatedThresholds,
                  filterWindow),
              new LoadSettings.Scoring(
                  weights.isEmpty() && dominantWeight == 0
                      ? Map.of(Resources.CPU, 1, Resources.MEMORY, 1)
                      : weights,
                  dominantWeight,
                  scoresByProd,
                  scoreWindow),
              new LoadSettings.Estimation(
                  estimator != null ? estimator : UsageEstimator.scaled(factors, customizable),
                  afterScheduled,
                  afterInitialized,
                  customizable),
              prodIncludesSystem));
    }
  }
}
