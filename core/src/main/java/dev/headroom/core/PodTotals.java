package dev.headroom.core;

import java.util.List;

/** Kubernetes' rules for adding a pod's containers up. */
final class PodTotals {
  /** What scoring charges a container that asks for no CPU or no memory. */
  private static final Resources SCORING_FLOOR =
      Resources.NONE.with(Resources.CPU, 100).with(Resources.MEMORY, 200L << 20);

  private enum Measure {
    REQUESTED,
    HELD,
    LIMITS
  }

  private final PodSpec spec;

  PodTotals(PodSpec spec) {
    this.spec = spec;
  }

  Resources requests() {
    return requests(Measure.REQUESTED, Resources.NONE);
  }

  private Resources requests(Measure measure, Resources floor) {
    return containers(measure, floor).withAll(spec.podRequests()).plus(spec.overhead()).rounded();
  }

  Resources held() {
    Holding holding = spec.trait(Holding.class);
    return holding != null ? holding.requests() : requests(Measure.HELD, Resources.NONE);
  }

  Resources scored(boolean bound) {
    if (!bound) {
      // NodeResourcesFit's score overlooks the incoming pod's pod-level requests.
      return containers(Measure.REQUESTED, SCORING_FLOOR).plus(spec.overhead()).rounded();
    }
    Holding holding = spec.trait(Holding.class);
    if (holding != null) {
      return holding.scored();
    }
    boolean ownFloor = !spec.podRequests().isEmpty();
    return requests(
        Measure.HELD,
        ownFloor ? SCORING_FLOOR.only(name -> !spec.heldRequests().has(name)) : SCORING_FLOOR);
  }

  boolean isBestEffort() {
    return namesNoCompute(spec.podRequests(), spec.podLimits())
        && nameNoCompute(spec.containers())
        && nameNoCompute(spec.initContainers());
  }

  private static boolean nameNoCompute(List<Container> containers) {
    for (Container container : containers) {
      if (!namesNoCompute(container.requests(), container.limits())) {
        return false;
      }
    }
    return true;
  }

  private static boolean namesNoCompute(Resources requests, Resources limits) {
    return requests.get(Resources.CPU) == 0
        && requests.get(Resources.MEMORY) == 0
        && limits.get(Resources.CPU) == 0
        && limits.get(Resources.MEMORY) == 0;
  }

  /** Overhead adds only to limits that exist, since a missing limit means no limit. */
  Resources limits() {
    Resources limits = containers(Measure.LIMITS, Resources.NONE).withAll(spec.podLimits());
    return limits.plus(spec.overhead().only(name -> limits.get(name) > 0)).rounded();
  }

  /** Init containers run one at a time, each beside the sidecars that started before it. */
  private Resources containers(Measure measure, Resources floor) {
    Resources sidecars = Resources.NONE;
    Resources startPeak = Resources.NONE;
    for (Container container : spec.initContainers()) {
      Measure own = measure == Measure.HELD && !container.sidecar() ? Measure.REQUESTED : measure;
      Resources together = sidecars.plus(floor.withAll(amounts(container, own)));
      startPeak = startPeak.max(together);
      if (container.sidecar()) {
        sidecars = together;
      }
    }
    Resources running = sidecars;
    for (Container container : spec.containers()) {
      running = running.plus(floor.withAll(amounts(container, measure)));
    }
    return running.max(startPeak);
  }

  private Resources amounts(Container container, Measure measure) {
    Resources allocated = container.allocated();
    if (measure == Measure.HELD && allocated != null) {
      return spec.resizeInfeasible() ? allocated : allocated.max(container.requests());
    }
    return measure == Measure.LIMITS ? container.limits() : container.requests();
  }
}
