package dev.headroom.kubernetes.internal.decode.pods;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Labels;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodImages;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodStatus;
import dev.headroom.core.PodStatus.Phase;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.devices.Claims;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decodes the pods of a cluster, which the API server has already admitted. */
public final class Pods {

  public static final String OWNERS = "ownerReferences{kind name controller}";

  public static final Kind KIND =
      Kind.of(
          "v1",
          "Pod",
          "pods",
          ("metadata?{labels annotations creationTimestamp deletionTimestamp " + OWNERS + "} ")
              + PodSpecs.FIELDS
              + " status{phase startTime nominatedNodeName conditions{type status reason lastTransitionTime}"
              + (" " + Claims.POD_STATUS)
              + (" " + Resizes.STATUS_FIELDS + "}"),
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
    PodImages images = Images.of(spec);
    // What is left is alike in all replicas, and so is decoded once.
    spec.remove("nodeName");
    Images.dropFrom(spec);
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
        .images(images)
        .spec(Resizes.apply(Claims.withStatus(spec.shared(SPEC), spec, status), spec, status))
        .status(status(metadata, status, !nodeName.isEmpty()))
        .build();
  }

  private static PodSpec spec(Value spec) {
    return spec.check(() -> PodSpecs.withPodLevelDefaults(PodSpecs.decode(spec, Labels.NONE, "")));
  }

  private static Owner owner(Value owner) {
    return new Owner(owner.get("kind").sharedText(), owner.get("name").required().text());
  }

  public static @Nullable Owner controller(Value metadata) {
    for (Value owner : metadata.get("ownerReferences").list()) {
      if (owner.get("controller").bool()) {
        return owner.shared(OWNER);
      }
    }
    return null;
  }

  private static PodStatus status(Value metadata, Value status, boolean bound) {
    Phase phase = phase(status.get("phase"));
    boolean terminating = metadata.has("deletionTimestamp");
    String nominated = status.get("nominatedNodeName").sharedText();
    Instant created = metadata.get("creationTimestamp").instant();
    Instant scheduled = null;
    Instant initialized = null;
    Instant unschedulable = null;
    Instant started = status.get("startTime").instant();
    // A pod that was written by hand, with no phase or conditions, counts as ready.
    boolean unready = bound && phase == Phase.PENDING && status.has("phase");
    for (Value condition : status.get("conditions").list()) {
      String type = condition.get("type").text();
      boolean holds = condition.get("status").text().equalsIgnoreCase("True");
      Value since = condition.get("lastTransitionTime");
      if (type.equals("Ready")) {
        unready = bound && !holds;
      } else if (type.equals("Initialized") && holds) {
        initialized = since.instant();
      } else if (type.equals("PodScheduled") && holds) {
        scheduled = since.instant();
      } else if (type.equals("PodScheduled") && reason(condition).equals("Unschedulable")) {
        unschedulable = since.instant();
      }
    }
    boolean timeless =
        created == null && scheduled == null && initialized == null && unschedulable == null;
    if (timeless && started == null && !unready && !terminating && nominated.isEmpty()) {
      return requireNonNull(PHASE_ONLY.get(phase));
    }
    return new PodStatus(
        phase,
        terminating,
        nominated,
        created,
        scheduled,
        initialized,
        unschedulable,
        unready,
        started);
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
}
