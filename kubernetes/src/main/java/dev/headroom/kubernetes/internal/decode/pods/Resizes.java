package dev.headroom.kubernetes.internal.decode.pods;

import dev.headroom.core.Container;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes what a pod's status says that it holds. */
final class Resizes {
  private static final String CONTAINER = "{name allocatedResources resources{requests}}";

  static final String STATUS_FIELDS =
      ("containerStatuses" + CONTAINER + " initContainerStatuses" + CONTAINER)
          + " allocatedResources resources{requests} nodeAllocatableResourceClaimStatuses{resources"
          + " containers mapping{name quantity} overhead{name perPod perContainer}}";

  private final boolean infeasible;
  private final List<Container> allocated = new ArrayList<>();
  private final List<Container> actual = new ArrayList<>();

  /** Whether some version might find that the pod holds other than it requests. */
  private boolean departs;

  private Resizes(boolean infeasible) {
    this.infeasible = infeasible;
    this.departs = infeasible;
  }

  /**
   * Adds what the kubelet reports, where that changes what the pod holds: to its containers as 1.34
   * reads it, and as a {@link StatusAmounts} for later versions.
   */
  static PodSpec apply(PodSpec decoded, Value spec, Value status) {
    return status.size() == 0
        ? decoded
        : status.check(() -> new Resizes(isInfeasible(status)).read(decoded, spec, status));
  }

  private PodSpec read(PodSpec decoded, Value spec, Value status) {
    List<Container> initContainers =
        resized(
            decoded.initContainers(),
            spec.get("initContainers"),
            status.get("initContainerStatuses"));
    List<Container> containers =
        resized(decoded.containers(), spec.get("containers"), status.get("containerStatuses"));
    Resources podAllocated = amounts(status.get("allocatedResources"));
    Resources podActual =
        status.has("resources") ? status.get("resources").get("requests").resources() : null;
    Resources claimed = claimed(status.get("nodeAllocatableResourceClaimStatuses"));
    if (podActual != null) {
      Resources asked =
          decoded.overhead().isEmpty()
              ? decoded.requests()
              : decoded.requests().minus(decoded.overhead());
      departs |= exceeds(podActual, asked) || exceeds(orNone(podAllocated), asked);
    }
    if (!departs && claimed.isEmpty()) {
      return decoded;
    }
    PodSpec.Builder builder = decoded.toBuilder();
    if (!containers.equals(decoded.containers())
        || !initContainers.equals(decoded.initContainers())) {
      builder.containers(containers).initContainers(initContainers).resizeInfeasible(infeasible);
    }
    builder.trait(
        new StatusAmounts(
            infeasible,
            initContainers.size(),
            allocated,
            actual,
            podAllocated,
            podActual,
            claimed));
    return status.intern(builder.build());
  }

  private List<Container> resized(List<Container> decoded, Value written, Value statuses) {
    if (decoded.isEmpty()) {
      return decoded;
    }
    List<Container> containers = new ArrayList<>(decoded);
    List<Value> named = written.list();
    List<Value> reports = statuses.list();
    for (int i = 0; i < decoded.size(); i++) {
      Container own = decoded.get(i);
      Value status = find(reports, named.get(i));
      Resources given = status == null ? null : amounts(status.get("allocatedResources"));
      Resources running = status == null ? null : amounts(status.get("resources").get("requests"));
      boolean steady =
          !infeasible && own.requests().equals(given) && own.requests().equals(running);
      if (!steady && status != null && status.has("resources")) {
        Resources most = orNone(running).max(orNone(given));
        if (!own.requests().equals(infeasible ? most : own.requests().max(most))) {
          containers.set(i, new Container(own.requests(), own.limits(), own.sidecar(), most));
          departs = true;
        }
      }
      given = given != null ? given : infeasible ? Resources.NONE : own.requests();
      departs |= exceeds(given, own.requests());
      allocated.add(new Container(given, Resources.NONE, own.sidecar(), null));
      actual.add(
          new Container(running != null ? running : given, Resources.NONE, own.sidecar(), null));
    }
    return containers;
  }

  private static @Nullable Value find(List<Value> statuses, Value container) {
    for (Value status : statuses) {
      if (status.get("name").text().equals(container.get("name").text())) {
        return status;
      }
    }
    return null;
  }

  /** The API server leaves out an empty list of amounts, so it says no more than an absent one. */
  private static @Nullable Resources amounts(Value list) {
    Resources amounts = list.resources();
    return amounts.isEmpty() ? null : amounts;
  }

  private static Resources orNone(@Nullable Resources amounts) {
    return amounts == null ? Resources.NONE : amounts;
  }

  private static boolean exceeds(Resources amounts, Resources bounds) {
    for (int i = 0; i < amounts.size(); i++) {
      if (amounts.amount(i) > bounds.get(amounts.name(i))) {
        return true;
      }
    }
    return false;
  }

  /** 1.36 lists each claim's resources; 1.37 has a mapping and an overhead in their place. */
  private static Resources claimed(Value claims) {
    Resources sum = Resources.NONE;
    for (Value claim : claims.list()) {
      sum = sum.plus(claim.get("resources").resources());
      for (Value each : claim.get("mapping").list()) {
        sum = sum.plus(amount(each, "quantity"));
      }
      for (Value each : claim.get("overhead").list()) {
        sum =
            sum.plus(amount(each, "perPod"))
                .plus(amount(each, "perContainer").times(claim.get("containers").size()));
      }
    }
    return sum;
  }

  private static Resources amount(Value entry, String field) {
    return entry.has(field)
        ? Resources.NONE.with(entry.get("name").required().text(), entry.get(field).quantity())
        : Resources.NONE;
  }

  private static boolean isInfeasible(Value status) {
    for (Value condition : status.get("conditions").list()) {
      if (condition.get("type").text().equals("PodResizePending")) {
        return condition.get("reason").text().equals("Infeasible");
      }
    }
    return false;
  }
}
