package dev.headroom.predicates.internal.plugins.loadaware;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.predicates.UsageEstimator;
import java.util.HashMap;
import java.util.Map;

/** Koordinator's default estimator. */
public final class ScaledEstimator implements UsageEstimator {
  private static final Resources WITHOUT_REQUESTS = Resources.of("cpu", "250m", "memory", "200Mi");

  private final Map<String, Integer> factors =
      new HashMap<>(Map.of(Resources.CPU, 85, Resources.MEMORY, 70));
  private final boolean customizable;

  public ScaledEstimator(Map<String, Integer> factors, boolean customizable) {
    this.factors.putAll(factors);
    this.customizable = customizable;
  }

  @Override
  public Resources estimate(Pod pod) {
    PriorityBand band = PriorityBand.of(pod);
    Resources limits = pod.spec().limits();
    Resources estimate = Resources.NONE;
    for (Map.Entry<String, Integer> factor : factorsOf(pod).entrySet()) {
      String name = band.nameOf(factor.getKey());
      if (name == null) {
        continue;
      }
      long limit = limits.get(name);
      long asked = Math.max(pod.spec().requests().get(name), limit);
      long amount = Math.max(0, Math.round((double) asked * factor.getValue() / 100));
      if (asked == 0 && band != PriorityBand.MID) {
        amount = WITHOUT_REQUESTS.get(factor.getKey());
      }
      estimate = estimate.with(factor.getKey(), limit > 0 ? Math.min(amount, limit) : amount);
    }
    return estimate;
  }

  private Map<String, Integer> factorsOf(Pod pod) {
    return Json.read(
        customizable
            ? pod.annotations().get("scheduling.koordinator.sh/load-estimated-scaling-factors")
            : null,
        json -> {
          Map<String, Integer> merged = new HashMap<>(factors);
          merged.putAll(json.integers());
          return merged;
        },
        factors);
  }
}
