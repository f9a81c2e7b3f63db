package dev.headroom.estimator.fleet;

import dev.headroom.core.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a {@link Fleet} is asked to find room for. Immutable. */
public final class Demand {
  private final boolean wholeSets;
  private final List<Workload> components;
  private final Map<String, List<Workload>> overrides;
  private final Map<String, List<Workload>> assumed;

  private Demand(
      boolean wholeSets,
      List<Workload> components,
      Map<String, List<Workload>> overrides,
      Map<String, List<Workload>> assumed) {
    this.wholeSets = wholeSets;
    this.components = components;
    this.overrides = overrides;
    this.assumed = assumed;
  }

  /** Asks how many more replicas of a workload each cluster can take. */
  public static Demand replicasOf(Workload workload) {
    return new Demand(false, List.of(workload), Map.of(), Map.of());
  }

  /** Asks how many more whole sets of some components each cluster can take. */
  public static Demand setsOf(List<Workload> components) {
    return new Demand(true, List.copyOf(components), Map.of(), Map.of());
  }

  /**
   * Returns this demand with other requirements in one cluster, as an override policy makes them.
   *
   * @throws IllegalArgumentException unless there is one override for each workload asked about
   */
  public Demand overriddenIn(String cluster, List<Workload> workloads) {
    if (workloads.size() != components.size()) {
      throw new IllegalArgumentException(
          "the override for %s has %s workloads, but needs %s"
              .formatted(cluster, workloads.size(), components.size()));
    }
    return new Demand(wholeSets, components, with(overrides, cluster, workloads), assumed);
  }

  /** Returns this demand with more workloads that are on their way to a cluster. */
  public Demand assuming(String cluster, List<Workload> workloads) {
    List<Workload> all = new ArrayList<>(assumed.getOrDefault(cluster, List.of()));
    all.addAll(workloads);
    return new Demand(wholeSets, components, overrides, with(assumed, cluster, all));
  }

  int ask(String cluster, CapacityEstimator estimator, Duration timeLeft) {
    List<Workload> wanted = overrides.getOrDefault(cluster, components);
    List<Workload> inFlight = assumed.getOrDefault(cluster, List.of());
    return wholeSets
        ? estimator.maxSets(wanted, inFlight, timeLeft)
        : estimator.maxReplicas(wanted.get(0).template(), inFlight, timeLeft);
  }

  private static Map<String, List<Workload>> with(
      Map<String, List<Workload>> original, String cluster, List<Workload> workloads) {
    Map<String, List<Workload>> copy = new HashMap<>(original);
    copy.put(cluster, List.copyOf(workloads));
    return copy;
  }
}
