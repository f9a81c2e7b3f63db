package dev.headroom.kubernetes.internal.decode.profiles;

import dev.headroom.core.NodeLoad;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.predicates.LoadAwareArgs;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Decodes Koordinator's LoadAwareSchedulingArgs. */
final class LoadArgsDecoder {
  private LoadArgsDecoder() {}

  static LoadAwareArgs decode(Value args, InstantSource clock) {
    ArgsDecoder.expectOnly(
        args,
        "filterExpiredNodeMetrics",
        "nodeMetricExpirationSeconds",
        "enableScheduleWhenNodeMetricsExpired",
        "usageThresholds",
        "prodUsageThresholds",
        "prodUsageIncludeSys",
        "scoreAccordingProdUsage",
        "resourceWeights",
        "dominantResourceWeight",
        "estimator",
        "estimatedScalingFactors",
        "estimatedSecondsAfterPodScheduled",
        "estimatedSecondsAfterInitialized",
        "allowCustomizeEstimation",
        "aggregated",
        "supportedResources");
    Value filtersExpired = args.get("filterExpiredNodeMetrics");
    Value expiration = args.get("nodeMetricExpirationSeconds");
    LoadAwareArgs.Builder builder =
        LoadAwareArgs.builder(clock)
            .filterExpiredNodeMetrics(!filtersExpired.isPresent() || filtersExpired.bool())
            .enableScheduleWhenNodeMetricsExpired(
                args.get("enableScheduleWhenNodeMetricsExpired").bool())
            .usageThresholds(numbers(args.get("usageThresholds"), 0, 100))
            .prodUsageThresholds(
                numbers(args.get("prodUsageThresholds"), Integer.MIN_VALUE, Integer.MAX_VALUE))
            .prodUsageIncludeSys(args.get("prodUsageIncludeSys").bool())
            .scoreAccordingProdUsage(args.get("scoreAccordingProdUsage").bool())
            .resourceWeights(numbers(args.get("resourceWeights"), 1, 100))
            .dominantResourceWeight(args.get("dominantResourceWeight").integer(0, 0, 100))
            .estimatedScalingFactors(numbers(args.get("estimatedScalingFactors"), 1, 100))
            .estimatedAfterPodScheduled(seconds(args.get("estimatedSecondsAfterPodScheduled")))
            .estimatedAfterInitialized(seconds(args.get("estimatedSecondsAfterInitialized")))
            .allowCustomizeEstimation(args.get("allowCustomizeEstimation").bool())
            .supportedResources(args.get("supportedResources").texts());
    if (expiration.isPresent()) {
      expiration.check(() -> builder.nodeMetricExpiration(seconds(expiration)));
    }
    if (!args.get("estimator").text("defaultEstimator").equals("defaultEstimator")) {
      args.get("estimator").warn("unknown estimator; the default one is used");
    }
    aggregated(args.get("aggregated"), builder);
    return args.check(builder::build);
  }

  private static void aggregated(Value section, LoadAwareArgs.Builder into) {
    ArgsDecoder.expectOnly(
        section,
        "usageThresholds",
        "usageAggregationType",
        "usageAggregatedDuration",
        "scoreAggregationType",
        "scoreAggregatedDuration");
    Map<String, Integer> thresholds = numbers(section.get("usageThresholds"), 0, 100);
    if (!section.get("usageAggregationType").text().isEmpty()) {
      into.aggregatedThresholds(
          thresholds,
          statistic(section.get("usageAggregationType")),
          section.get("usageAggregatedDuration").duration(Duration.ZERO));
    } else if (!thresholds.isEmpty()) {
      section.get("usageThresholds").warn("is ignored without a usageAggregationType");
    }
    if (!section.get("scoreAggregationType").text().isEmpty()) {
      into.aggregatedScore(
          statistic(section.get("scoreAggregationType")),
          section.get("scoreAggregatedDuration").duration(Duration.ZERO));
    }
  }

  private static NodeLoad.Statistic statistic(Value type) {
    return NodeLoad.Statistic.valueOf(
        type.oneOf("", "avg", "p50", "p90", "p95", "p99").toUpperCase(Locale.ROOT));
  }

  private static Duration seconds(Value number) {
    return Duration.ofSeconds(number.longInteger(0));
  }

  private static Map<String, Integer> numbers(Value mapping, int min, int max) {
    Map<String, Integer> numbers = new HashMap<>();
    for (Value field : mapping.fields()) {
      numbers.put(field.key(), field.required().integer(0, min, max));
    }
    return numbers;
  }
}
