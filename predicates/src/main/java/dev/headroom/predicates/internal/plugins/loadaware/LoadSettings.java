package dev.headroom.predicates.internal.plugins.loadaware;

import dev.headroom.core.NodeLoad;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.predicates.UsageEstimator;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The plugin's arguments, checked and defaulted.
 *
 * @param tracked the resources, by name; every array of amounts in this package has their order
 */
public record LoadSettings(
    List<String> tracked,
    Expiry expiry,
    Thresholds thresholds,
    Scoring scoring,
    Estimation estimation,
    boolean prodIncludesSystem) {

  public record Expiry(InstantSource clock, Duration age, boolean filters, boolean passes) {
    boolean hasPassed(NodeLoad report, Instant now) {
      return report.measuredAt() == null
          || Duration.between(report.measuredAt(), now).compareTo(age) >= 0;
    }
  }

  public record Scoring(
      Map<String, Integer> weights, int dominantWeight, boolean byProd, @Nullable Window window) {}

  public record Estimation(
      UsageEstimator estimator,
      Duration afterScheduled,
      Duration afterInitialized,
      boolean customizable) {

    /** Returns whether a report may show less than a pod will come to use. */
    boolean isUnsettled(Pod pod, NodeLoad report) {
      Instant measured = report.measuredAt();
      Instant scheduled = pod.status().scheduledAt();
      if (measured == null || scheduled == null) {
        return true;
      }
      Duration sinceScheduled = Duration.between(scheduled, measured);
      if (sinceScheduled.compareTo(report.interval()) < 0) {
        return true;
      }
      Instant initialized = pod.status().initializedAt();
      Duration warmUp = time(pod, "after-initialized", afterInitialized);
      if (initialized != null && warmUp.compareTo(Duration.ZERO) > 0) {
        return Duration.between(initialized, measured).compareTo(warmUp) < 0;
      }
      return sinceScheduled.compareTo(time(pod, "after-pod-scheduled", afterScheduled)) < 0;
    }

    private Duration time(Pod pod, String which, Duration configured) {
      String text =
          customizable
              ? pod.annotations().get("scheduling.koordinator.sh/load-estimated-seconds-" + which)
              : null;
      try {
        long seconds = text == null ? -1 : Long.parseLong(text);
        return seconds < 0 ? configured : Duration.ofSeconds(seconds);
      } catch (NumberFormatException e) {
        return configured;
      }
    }
  }

  long[] amounts(Resources resources) {
    long[] amounts = new long[tracked.size()];
    Arrays.setAll(amounts, i -> resources.get(tracked.get(i)));
    return amounts;
  }

  long[] estimate(Pod pod) {
    return amounts(estimation.estimator().estimate(pod));
  }
}
