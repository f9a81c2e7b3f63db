package dev.headroom.estimator.sizing;

import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A plan with its margins. Immutable.
 *
 * @param plan has the spare nodes among its new ones. Its bounds take no account of outages
 * @param spareNodes the nodes that are bought only for an outage
 * @param outages by label, what the loss of each value does to the planned cluster
 */
public record Sizing(
    ScaleUpPlan plan, List<NewNode> spareNodes, Map<String, OutageReport> outages) {
  /** Copies the list and the map, whose order it keeps. */
  public Sizing {
    spareNodes = List.copyOf(spareNodes);
    outages = Collections.unmodifiableMap(new LinkedHashMap<>(outages));
  }

  /** Returns whether every outage was simulated, and none strands a pod. */
  public boolean survivesAll() {
    return outages.values().stream().allMatch(OutageReport::survivesAll);
  }
}
