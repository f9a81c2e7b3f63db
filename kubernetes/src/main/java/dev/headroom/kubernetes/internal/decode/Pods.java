package dev.headroom.kubernetes.internal.decode;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Container;
import dev.headroom.core.Labels;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodStatus;
import dev.headroom.core.PodStatus.Phase;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decodes the pods of a cluster, which the API server has already admitted. */
final class Pods {
  private static final String CONTAINER_STATUS = "{name allocatedResources resources{requests}}";

  static final String OWNERS = "ownerReferences{kind name controller}";

  static final Kind KIND =
      Kind.of(
          "v1",
          "Pod",
          "pods",
          ("metadata?{labels annotations creationTimestamp deletionTimestamp " + OWNERS + "} ")
              + PodSpecs.FIELDS
              + " status{phase nominatedNodeName conditions{type status reason lastTransitionTime}"
              + (" containerStatuses" + CONTAINER_STATUS)
              + (" initContainerStatuses" + CONTAINER_STATUS + "}"),
          (pod, into) -> into.add(pod(pod)));

  private static final Function<Value, PodSpec> SPEC = Pods::spec;
  private static final Function<Value, Owner> OWNER = Pods::owner;

  /** Statuses with times are nearly all different, so only these are worth sharing. */
  private static final Map<Phase, PodStatus> PHASE_ONLY = new EnumMap<>(Phase.class);

  static {
    for (Phase phase : Phase.values()) {
      PHASE_ONLY.put(phase, PodStatus.of(phase));
    }
  }

  private Pods() {}

  private static Pod pod(Value pod) {
    Value metadata = pod.get("metadata");
    Value spec = pod.get("spec");
    Value status = pod.get("status");
    String nodeName = spec.get("nodeName").sharedText();
    // What is left is alike in all replicas, and so is decoded once.
    spec.remove("nodeName");
    for (Value volume : spec.get("volumes").list()) {
      // A token volume has a name of its own in every pod, and nothing else that is read.
      if (volume.size() == 1) {
        volume.remove("name");
      }
    }
    return Pod.builder(pod.name())
        .namespace(pod.namespace())
        .labels(metadata.get("labels").labels())
        .annotations(metadata.get("annotations").labels())
        .controller(controller(metadata))
        .nodeName(nodeName)
        .spec(resized(spec.shared(SPEC), spec, status))
        .status(status(metadata, status))
        .build();
  }

  private static PodSpec spec(Value spec) {
    return PodSpecs.decode(spec, Labels.NONE, "");
  }

  private static Owner owner(Value owner) {
    return new Owner(owner.get("kind").sharedText(), owner.get("name").required().text());
  }

  static @Nullable Owner controller(Value metadata) {
    for (Value owner : metadata.get("ownerReferences").list()) {
      if (owner.get("controller").bool()) {
        return owner.shared(OWNER);
      }
    }
    return null;
  }

  private static PodStatus status(Value metadata, Value status) {
    Phase phase = phase(status.get("phase"));
    boolean terminating = metadata.has("deletionTimestamp");
    String nominated = status.get("nominatedNodeName").sharedText();
    Instant created = metadata.get("creationTimestamp").instant();
    Instant scheduled = null;
    Instant initialized = null;
    Instant unschedulable = null;
    for (Value condition : status.get("conditions").list()) {
      String type = condition.get("type").text();
      boolean holds = condition.get("status").text().equalsIgnoreCase("True");
      Value since = condition.get("lastTransitionTime");
      if (type.equals("Initialized") && holds) {
        initialized = since.instant();
      } else if (type.equals("PodScheduled") && holds) {
        scheduled = since.instant();
      } else if (type.equals("PodScheduled") && reason(condition).equals("Unschedulable")) {
        unschedulable = since.instant();
      }
    }
    boolean timeless =
        created == null && scheduled == null && initialized == null && unschedulable == null;
    if (timeless && !terminating && nominated.isEmpty()) {
      return requireNonNull(PHASE_ONLY.get(phase));
    }
    return new PodStatus(
        phase, terminating, nominated, created, scheduled, initialized, unschedulable);
  }

  private static Phase phase(Value phase) {
    return switch (phase.oneOf("Pending", "Running", "Pending", "Succeeded", "Failed", "Unknown")) {
      case "Running" -> Phase.RUNNING;
      case "Pending" -> Phase.PENDING;
      case "Succeeded" -> Phase.SUCCEEDED;
      case "Failed" -> Phase.FAILED;
      default -> Phase.UNKNOWN;
    };
  }

  private static String reason(Value condition) {
    return condition.get("reason").text();
  }

  /** Adds what the kubelet reports, where that changes what the pod holds. */
  private static PodSpec resized(PodSpec decoded, Value spec, Value status) {
    if (!status.has("containerStatuses") && !status.has("initContainerStatuses")) {
      return decoded;
    }
    boolean infeasible = isResizeInfeasible(status);
    List<Container> containers =
        resized(
            decoded.containers(),
            spec.get("containers"),
            status.get("containerStatuses"),
            infeasible);
    List<Container> initContainers =
        resized(
            decoded.initContainers(),
            spec.get("initContainers"),
            status.get("initContainerStatuses"),
            infeasible);
    if (containers.equals(decoded.containers())
        && initContainers.equals(decoded.initContainers())) {
      return decoded;
    }
    PodSpec.Builder builder =
        decoded.toBuilder()
            .containers(containers)
            .initContainers(initContainers)
            .resizeInfeasible(infeasible);
    return status.intern(status.check(builder::build));
  }

  private static List<Container> resized(
      List<Container> decoded, Value written, Value statuses, boolean infeasible) {
    List<Container> containers = new ArrayList<>(decoded);
    List<Value> named = written.list();
    for (Value status : statuses.list()) {
      int index = status.has("resources") ? indexOf(named, status.get("name").text()) : -1;
      if (index >= 0) {
        Container own = decoded.get(index);
        Resources reported = status.get("resources").get("requests").resources();
        Resources allocated = reported.max(status.get("allocatedResources").resources());
        if (!own.requests().equals(infeasible ? allocated : own.requests().max(allocated))) {
          containers.set(
              index, new Container(own.requests(), own.limits(), own.sidecar(), allocated));
        }
      }
    }
    return containers;
  }

  private static int indexOf(List<Value> containers, String name) {
    for (int i = 0; i < containers.size(); i++) {
      if (containers.get(i).get("name").text().equals(name)) {
        return i;
      }
    }
    return -1;
  }

  private static boolean isResizeInfeasible(Value status) {
    for (Value condition : status.get("conditions").list()) {
      if (condition.get("type").text().equals("PodResizePending")) {
        return reason(condition).equals("Infeasible");
      }
    }
    return false;
  }
}
