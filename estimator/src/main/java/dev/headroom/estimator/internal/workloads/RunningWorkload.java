package dev.headroom.estimator.internal.workloads;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.GangMember;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAutoscaler;
import dev.headroom.core.PodVolume;
import dev.headroom.core.ReplicaLabels;
import dev.headroom.core.Revision;
import dev.headroom.core.VolumeClaim;
import dev.headroom.core.Workload;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.lifecycle.PodStorage;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A workload whose size is being changed: which pods it would make, and which it would delete. */
public final class RunningWorkload {
  /** The one that has grown least comes first, so that all grow at one pace. */
  public static final Comparator<RunningWorkload> LEAST_GROWN_FIRST =
      Comparator.comparingDouble(RunningWorkload::factor).thenComparing(workload -> workload.id);

  private static final Pattern ORDINAL = Pattern.compile(".*-([0-9]{1,9})");

  public final WorkloadId id;

  /** What its controller wants now, or else the number of its pods. */
  public final int replicas;

  /** Null unless one is active. */
  public final @Nullable PodAutoscaler autoscaler;

  /** Its pods that have neither ended nor are being deleted. */
  private final List<Pod> pods;

  private final Set<String> names;
  private final ClusterObjects objects;
  private final @Nullable Pod template;
  private @Nullable Pod model;
  private long nextNumber;
  private int size;

  RunningWorkload(
      WorkloadId id, List<Pod> pods, @Nullable PodAutoscaler autoscaler, ClusterObjects objects) {
    Optional<Controller> controller = Controller.find(objects, id.namespace(), id.owner());
    this.id = id;
    this.pods = pods;
    this.names = pods.stream().map(Pod::name).collect(Collectors.toSet());
    this.objects = objects;
    this.size = pods.size();
    this.replicas = controller.map(Controller::replicas).orElse(size);
    this.template = controller.map(Controller::template).orElse(null);
    this.autoscaler = autoscaler != null && autoscaler.isActiveAt(replicas) ? autoscaler : null;
    this.nextNumber =
        isStateful() && template != null
            ? Long.parseLong(template.labels().getOrDefault(ReplicaLabels.POD_INDEX, "0"))
            : 0;
  }

  /** Returns its pods so far. */
  public int size() {
    return size;
  }

  /** Returns the highest factor that asks for no more pods than it has. */
  public double factor() {
    return (double) size / Math.max(1, replicas);
  }

  public boolean isStateful() {
    return id.owner().kind().equals(Controller.STATEFUL_SET);
  }

  public boolean isGang() {
    return !pods.isEmpty() && GangMember.of(pods.get(0)) != null;
  }

  /** Returns whether anything shows what its pods are like. */
  public boolean canGrow() {
    return template != null || !pods.isEmpty();
  }

  /** Returns the next pod that it would make. */
  public Pod nextPod() {
    Pod like = model();
    String stem = id.owner().name() + (isStateful() ? "-" : "-new-");
    while (names.contains(stem + nextNumber)) {
      nextNumber++;
    }
    return isStateful()
        ? new Workload(id.owner().kind(), like, 1).pods(nextNumber).get(0)
        : like.named(stem + nextNumber);
  }

  /** Counts the pod that {@link #nextPod} gave. */
  public void grow() {
    nextNumber++;
    size++;
  }

  /** Its newest pod is a better model than its template, as webhooks add sidecars and requests. */
  public Pod model() {
    if (model == null) {
      model =
          pods.stream()
              .max(
                  Comparator.comparingLong(this::revision)
                      .thenComparing(RunningWorkload::createdAt))
              .map(
                  pod ->
                      isStateful()
                          ? withoutOrdinal(pod)
                          : PodStorage.copy(pod, pod.name(), objects))
              .orElseGet(() -> requireNonNull(template));
    }
    return model;
  }

  private long revision(Pod pod) {
    return objects
        .find(Revision.class, pod.namespace(), requireNonNull(pod.controller()).name())
        .map(Revision::number)
        .orElse(0L);
  }

  private static Instant createdAt(Pod pod) {
    return Objects.requireNonNullElse(pod.status().createdAt(), Instant.MIN);
  }

  private Pod withoutOrdinal(Pod pod) {
    Pod fresh = PodStorage.copy(pod, pod.name(), objects);
    List<PodVolume> volumes =
        fresh.spec().volumes().stream().map(volume -> claimTemplate(volume, pod)).toList();
    return fresh.toBuilder()
        .name(id.owner().name())
        .label(ReplicaLabels.POD_INDEX, "0")
        .editSpec(spec -> spec.volumes(volumes))
        .build();
  }

  /** A claim that is named after a StatefulSet's pod came from a template, and shows it. */
  private PodVolume claimTemplate(PodVolume volume, Pod pod) {
    String suffix = "-" + pod.name();
    if (volume instanceof PodVolume.Claim named && named.claimName().endsWith(suffix)) {
      String claim = named.claimName();
      String name = claim.substring(0, claim.length() - suffix.length());
      return objects
          .find(VolumeClaim.class, pod.namespace(), claim)
          .<PodVolume>map(found -> new PodVolume.OwnClaim(name, found.spec(), false))
          .orElse(volume);
    }
    return volume;
  }

  /** Drops to a size, and returns the pods that its controller would delete for that. */
  public List<Pod> shrinkTo(int wanted) {
    int surplus = Math.max(0, size - wanted);
    size -= surplus;
    return surplus == 0 ? List.of() : pods.stream().sorted(deletionOrder()).limit(surplus).toList();
  }

  /** Mirrors {@code ActivePodsWithRanks} in {@code pkg/controller}, and the StatefulSet's order. */
  private Comparator<Pod> deletionOrder() {
    if (isStateful()) {
      return Comparator.comparingInt(RunningWorkload::ordinal).reversed();
    }
    Map<String, Long> onNode =
        pods.stream().collect(Collectors.groupingBy(Pod::nodeName, Collectors.counting()));
    return Comparator.comparing((Pod pod) -> !pod.isPending())
        .thenComparing(pod -> !PodLifecycle.isStarting(pod))
        .thenComparing(pod -> !pod.status().unready())
        .thenComparingLong(pod -> -onNode.getOrDefault(pod.nodeName(), 0L))
        .thenComparing(RunningWorkload::createdAt, Comparator.reverseOrder());
  }

  private static int ordinal(Pod pod) {
    Matcher numbered = ORDINAL.matcher(pod.name());
    return numbered.matches() ? Integer.parseInt(numbered.group(1)) : Integer.MAX_VALUE;
  }

  /** Returns the pods that it had to begin with, pending ones included. */
  public List<Pod> pods() {
    return pods;
  }
}
