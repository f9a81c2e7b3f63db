package dev.headroom.predicates.internal.plugins.loadaware;

import dev.headroom.core.NodeLoad;
import dev.headroom.core.Resources;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Which aggregate of a report to read.
 *
 * @param statistic null for one that no report has
 * @param length zero for the longest
 */
public record Window(NodeLoad.@Nullable Statistic statistic, Duration length) {
  /** Returns the usage, or null if a length is asked for that the report lacks. */
  @Nullable Resources in(NodeLoad report) {
    NodeLoad.Aggregate found = null;
    for (NodeLoad.Aggregate each : report.aggregates()) {
      boolean suits =
          length.isZero()
              ? found == null || each.window().compareTo(found.window()) >= 0
              : each.window().equals(length);
      if (suits && each.statistic() == statistic) {
        found = each;
      }
    }
    if (found != null) {
      return found.usage();
    }
    return length.isZero() ? report.usage() : null;
  }
}
