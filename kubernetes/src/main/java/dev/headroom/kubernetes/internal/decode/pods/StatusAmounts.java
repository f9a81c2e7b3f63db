package dev.headroom.kubernetes.internal.decode.pods;

import dev.headroom.core.Container;
import dev.headroom.core.Features;
import dev.headroom.core.Holding;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodTrait;
import dev.headroom.core.Resources;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a pod's status reports, kept until the cluster's version is known, which says how it adds
 * up. Mirrors {@code PodRequests} in component-helpers.
 *
 * @param initContainers how many of each list come first as init containers
 * @param allocated the containers, with what the kubelet has granted as their requests
 * @param actual likewise, with what they run with
 * @param podAllocated the pod's own {@code status.allocatedResources}, if it has any
 * @param podActual its {@code status.resources.requests}, or null if it has no {@code resources}
 * @param claimed what its resource claims take of the node's own resources
 */
public record StatusAmounts(
    boolean infeasible,
    int initContainers,
    List<Container> allocated,
    List<Container> actual,
    @Nullable Resources podAllocated,
    @Nullable Resources podActual,
    Resources claimed)
    implements PodTrait {
  public static final String POD_LEVEL = "InPlacePodLevelResourcesVerticalScaling";
  public static final String CLAIMS = "DRANodeAllocatableResources";

  private static final int COMPARES_TOTALS_SINCE = 37;

  /** What scoring charges a container that asks for no CPU or no memory. */
  private static final Resources FLOOR = PodSpec.builder().requests().build().scoredRequests(true);

  /** 4Pi fills any node, and a node's pods must add up within 64 bits. */
  private static final long MOST_HELD = 1L << 52;

  /** Returns a spec that has this trait without it, holding what some features make of it. */
  public PodSpec settle(PodSpec spec, Features features) {
    PodSpec.Builder builder = spec.toBuilder().withoutTrait(StatusAmounts.class);
    Holding holding;
    try {
      Resources held = held(spec, features, Resources.NONE);
      Resources floor = spec.podRequests().isEmpty() ? FLOOR : FLOOR.only(name -> !held.has(name));
      holding = new Holding(capped(held), capped(held(spec, features, floor)));
    } catch (ArithmeticException | IllegalArgumentException past64Bits) {
      Resources all = FLOOR.with(Resources.CPU, MOST_HELD).with(Resources.MEMORY, MOST_HELD);
      holding = new Holding(all, all);
    }
    boolean same =
        holding.requests().equals(spec.heldRequests())
            && holding.scored().equals(spec.scoredRequests(true));
    return (same ? builder : builder.trait(holding)).build();
  }

  private Resources held(PodSpec spec, Features features, Resources floor) {
    boolean resizes = features.isOn("InPlacePodVerticalScaling");
    boolean totals = features.minor() >= COMPARES_TOTALS_SINCE;
    Resources running = resizes && features.isOn(POD_LEVEL) ? podActual : null;
    Resources extra = features.isOn(CLAIMS) ? claimed : Resources.NONE;

    List<Container> own = new ArrayList<>(spec.initContainers());
    own.addAll(spec.containers());
    for (int i = 0; i < own.size(); i++) {
      Container each = own.get(i);
      Resources reported = each.allocated();
      if (reported != null
          && resizes
          && !totals
          && (each.sidecar() || i >= spec.initContainers().size())) {
        own.set(i, requesting(each, infeasible ? reported : reported.max(each.requests())));
      }
    }
    Resources sum = total(own, spec.initContainers().size(), floor).plus(extra);
    if (resizes && totals) {
      Resources reported =
          running != null && !running.isEmpty() && podAllocated != null
              ? running.max(podAllocated)
              : total(allocated, initContainers, floor)
                  .max(total(actual, initContainers, floor))
                  .plus(extra);
      sum = infeasible ? reported : sum.max(reported);
    }

    Resources podLevel = spec.podRequests();
    if (running != null && !podLevel.isEmpty()) {
      Resources reported = podAllocated == null ? running : running.max(podAllocated);
      Resources most = infeasible ? reported : podLevel.max(reported);
      // 1.37 takes every resource that the status names, and 1.36 just those of the spec.
      podLevel =
          totals
              ? most.only(PodSpecs::isPodLevel)
              : podLevel.times(0).withAll(most.only(podLevel::has));
    }
    // A spec rounds its totals as the scheduler does.
    return PodSpec.builder()
        .container(Container.of(sum))
        .podRequests(podLevel)
        .overhead(spec.overhead())
        .build()
        .requests();
  }

  private static Resources total(List<Container> all, int initContainers, Resources floor) {
    List<Container> floored =
        all.stream().map(each -> requesting(each, floor.withAll(each.requests()))).toList();
    return PodSpec.builder()
        .initContainers(floored.subList(0, initContainers))
        .containers(floored.subList(initContainers, floored.size()))
        .build()
        .requests();
  }

  private static Container requesting(Container container, Resources requests) {
    return new Container(requests, Resources.NONE, container.sidecar(), null);
  }

  /** Returns amounts of which none is beyond all reason. */
  public static Resources capped(Resources held) {
    Resources capped = held;
    for (int i = 0; i < held.size(); i++) {
      capped = held.amount(i) > MOST_HELD ? capped.with(held.name(i), MOST_HELD) : capped;
    }
    return capped;
  }
}
