package dev.headroom.predicates.internal.plugins.loadaware;

import dev.headroom.core.Durations;
import dev.headroom.core.Node;
import dev.headroom.core.NodeLoad;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The three sets of thresholds, in percent.
 *
 * @param window what the aggregated set applies to; null if that set is not in use
 */
public record Thresholds(
    Map<String, Integer> plain,
    Map<String, Integer> prod,
    Map<String, Integer> aggregated,
    @Nullable Window window) {

  /** Returns these thresholds, with each set replaced that the node's annotation gives. */
  Thresholds on(Node node) {
    return Json.read(
        node.annotations().get("scheduling.koordinator.sh/usage-thresholds"), this::with, this);
  }

  private Thresholds with(Json custom) {
    Map<String, Integer> ownPlain = custom.get("usageThresholds").integers();
    Map<String, Integer> ownProd = custom.get("prodUsageThresholds").integers();
    Json section = custom.get("aggregatedUsage");
    Map<String, Integer> ownAggregated = section.get("usageThresholds").integers();
    String type = section.get("usageAggregationType").text();
    String length = section.get("usageAggregatedDuration").text();
    Duration duration = length.isEmpty() ? Duration.ZERO : Durations.parse(length);
    boolean aggregates = !ownAggregated.isEmpty() && !type.isEmpty();
    return new Thresholds(
        ownPlain.isEmpty() ? plain : ownPlain,
        ownProd.isEmpty() ? prod : ownProd,
        aggregates ? ownAggregated : aggregated,
        aggregates ? new Window(statistic(type), duration) : window);
  }

  /** An unknown type is no error in an annotation; it is just never reported. */
  private static NodeLoad.@Nullable Statistic statistic(String type) {
    return Arrays.stream(NodeLoad.Statistic.values())
        .filter(each -> each.name().toLowerCase(Locale.ROOT).equals(type))
        .findAny()
        .orElse(null);
  }
}
