package dev.headroom.cli.internal.serve;

import dev.headroom.core.Features;
import dev.headroom.estimator.fleet.AccurateEstimator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The gates given to a server, which are Karmada's and Kubernetes' in one flag. */
record FeatureGates(Map<String, Boolean> given) {
  private static final String QUOTAS = "ResourceQuotaEstimate";
  private static final String ASSUMED = "SchedulingOvercommitProtection";

  /** No gate of Karmada's that is read is in beta, so {@code AllBeta} has all its effect. */
  private static final Set<String> KARMADAS = Set.of(QUOTAS, ASSUMED, "AllAlpha", "AllBeta");

  AccurateEstimator applyTo(AccurateEstimator full) {
    AccurateEstimator estimator = isOn(QUOTAS) ? full : full.ignoringQuotas();
    return isOn(ASSUMED) ? estimator : estimator.ignoringAssumed();
  }

  /** Returns those that are for the member's scheduler. */
  Map<String, Boolean> ofScheduler() {
    Map<String, Boolean> gates = new HashMap<>(given);
    gates.keySet().retainAll(Features.knownGates());
    return gates;
  }

  List<String> warnings() {
    return given.keySet().stream()
        .filter(gate -> !KARMADAS.contains(gate) && !Features.knownGates().contains(gate))
        .map(gate -> "the feature gate " + gate + " has no effect in Headroom")
        .toList();
  }

  private boolean isOn(String gate) {
    return given.getOrDefault(gate, given.getOrDefault("AllAlpha", true));
  }
}
