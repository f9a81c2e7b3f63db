package dev.headroom.kubernetes.internal.decode.pods;

import dev.headroom.core.Container;
import dev.headroom.core.EmptyDirs;
import dev.headroom.core.HostPort;
import dev.headroom.core.Labels;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.decode.Taints;
import dev.headroom.kubernetes.internal.decode.devices.Claims;
import dev.headroom.kubernetes.internal.decode.gangs.GroupReference;
import dev.headroom.kubernetes.internal.decode.storage.InTreeDisks;
import dev.headroom.kubernetes.internal.decode.storage.Storage;
import dev.headroom.kubernetes.internal.syntax.InputLimits;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.List;

/** Decodes a pod's spec, with the defaults that the API server gives every container. */
public final class PodSpecs {
  private static final String RESOURCES = "resources!{requests limits -claims}";
  private static final String CONTAINER =
      "?{name image restartPolicy ports!{containerPort hostPort hostIP protocol -name} "
          + (NodeFeatures.CONTAINER_FIELDS + " ")
          + RESOURCES
          + "}";
  private static final String VOLUMES =
      "volumes?{name persistentVolumeClaim!{claimName -readOnly} emptyDir{medium} hostPath{}"
          + (" image{reference} ephemeral!{volumeClaimTemplate!{" + Storage.CLAIM_FIELDS + "}} ")
          + (InTreeDisks.FIELDS + "}");

  public static final String FIELDS =
      "spec?{nodeName nodeSelector hostNetwork overhead priority priorityClassName runtimeClassName"
          + " hostUsers preemptionPolicy"
          + " schedulerName activeDeadlineSeconds schedulingGates{name} "
          + Claims.POD_SPEC
          + (" containers" + CONTAINER + " initContainers" + CONTAINER + " ")
          + String.join(" ", RESOURCES, VOLUMES, Taints.TOLERATIONS, Affinities.FIELDS)
          + (" " + GroupReference.FIELDS)
          + "}";

  private PodSpecs() {}

  /**
   * Decodes a spec.
   *
   * @param toMerge the labels to merge into affinity terms
   * @param defaultClass the storage class for ephemeral volumes that name none
   */
  public static PodSpec decode(Value spec, Labels toMerge, String defaultClass) {
    PodSpec.Builder builder =
        PodSpec.builder()
            .nodeSelector(spec.get("nodeSelector").labels())
            .overhead(spec.get("overhead").resources())
            .podRequests(podLevel(spec.get("resources").get("requests")))
            .podLimits(podLevel(spec.get("resources").get("limits")))
            .priority(spec.get("priority").integer(0))
            .preempts(preempts(spec))
            .priorityClassName(spec.get("priorityClassName").sharedText())
            .schedulerName(spec.intern(spec.get("schedulerName").text(PodSpec.DEFAULT_SCHEDULER)))
            .hasDeadline(spec.has("activeDeadlineSeconds"))
            .unsimulated(unsimulated(spec));
    boolean hostNetwork = spec.get("hostNetwork").bool();
    for (Value each : containers(spec.get("initContainers"))) {
      boolean sidecar =
          each.get("restartPolicy").oneOf("", "Always", "Never", "OnFailure").equals("Always");
      builder.initContainer(container(each, sidecar));
      if (sidecar) {
        addHostPorts(each, hostNetwork, builder);
      }
    }
    for (Value each : containers(spec.get("containers"))) {
      builder.container(container(each, false));
      addHostPorts(each, hostNetwork, builder);
    }
    for (Value toleration : spec.get("tolerations").list()) {
      builder.tolerate(Taints.toleration(toleration));
    }
    addVolumes(spec.get("volumes"), defaultClass, builder);
    Affinities.decode(spec, toMerge, builder);
    GroupReference.decode(spec, builder);
    Claims.decode(spec, builder);
    NodeFeatures.decode(spec, builder);
    return spec.check(builder::build);
  }

  /** Reads the preemption policy of a spec or a priority class. */
  public static boolean preempts(Value holder) {
    String usual = "PreemptLowerPriority";
    return holder.get("preemptionPolicy").oneOf(usual, usual, "Never").equals(usual);
  }

  private static List<Value> containers(Value list) {
    if (list.size() > InputLimits.CONTAINERS) {
      throw list.error(InputLimits.passed(InputLimits.CONTAINERS, "containers in one pod"));
    }
    return list.list();
  }

  private static Container container(Value container, boolean sidecar) {
    Resources limits = container.get("resources").get("limits").resources();
    Resources requests = limits.withAll(container.get("resources").get("requests").resources());
    return container.intern(new Container(requests, limits, sidecar, null));
  }

  private static void addHostPorts(Value container, boolean hostNetwork, PodSpec.Builder into) {
    for (Value port : container.get("ports").list()) {
      int number = port.get("hostPort").integer(0, 0, 65_535);
      if (number == 0 && hostNetwork) {
        number = port.get("containerPort").integer(0, 0, 65_535);
      }
      if (number > 0) {
        into.hostPort(
            new HostPort(
                port.get("hostIP").text(HostPort.ANY_ADDRESS),
                port.get("protocol").oneOf("TCP", "TCP", "UDP", "SCTP"),
                number));
      }
    }
  }

  private static void addVolumes(Value volumes, String defaultClass, PodSpec.Builder into) {
    List<String> local = new ArrayList<>();
    for (Value volume : volumes.list()) {
      PodVolume.Disk disk = InTreeDisks.find(volume);
      if (disk != null) {
        into.volume(disk);
      } else if (volume.has("persistentVolumeClaim")) {
        Value claim = volume.get("persistentVolumeClaim").get("claimName");
        into.volume(new PodVolume.Claim(claim.required().text()));
      } else if (volume.has("ephemeral")) {
        Value template = volume.get("ephemeral").get("volumeClaimTemplate").required();
        String name = volume.get("name").required().text();
        into.volume(new PodVolume.OwnClaim(name, Storage.claimSpec(template, defaultClass), true));
      } else if (volume.has("hostPath") || isOnDisk(volume.get("emptyDir"))) {
        local.add(volume.get("name").sharedText());
      }
    }
    into.localVolumes(local);
    List<String> scratch =
        volumes.list().stream()
            .filter(each -> each.has("emptyDir"))
            .map(each -> each.get("name").sharedText())
            .toList();
    if (!scratch.isEmpty()) {
      into.trait(new EmptyDirs(scratch));
    }
  }

  private static boolean isOnDisk(Value emptyDir) {
    return emptyDir.isPresent() && !emptyDir.get("medium").text().equals("Memory");
  }

  private static List<String> unsimulated(Value spec) {
    List<String> features = new ArrayList<>();
    if (Claims.areUnknown(spec)) {
      features.add("resource claims");
    }
    if (!spec.get("schedulingGates").list().isEmpty()) {
      features.add("scheduling gates");
    }
    return features;
  }

  private static Resources podLevel(Value amounts) {
    return amounts.isPresent() ? amounts.resources().only(PodSpecs::isPodLevel) : Resources.NONE;
  }

  /**
   * Pod-level limits imply pod-level requests: the containers' sum for CPU and memory if they ask
   * for any, and otherwise the limit. Containers' huge pages are lifted to the pod's limits first.
   */
  public static PodSpec withPodLevelDefaults(PodSpec spec) {
    return withPodLevelRequests(spec, false);
  }

  /**
   * The defaults of 1.37: pod-level requests alone bring the others too, and a missing limit is the
   * containers' total if each has one, but no less than the request.
   */
  public static PodSpec withLaterPodLevelDefaults(PodSpec written) {
    PodSpec spec = withPodLevelRequests(written, true);
    if (spec.podRequests().isEmpty()) {
      return spec;
    }
    List<Container> all = new ArrayList<>(spec.containers());
    all.addAll(spec.initContainers());
    Resources limits =
        containersOf(spec)
            .limits()
            .max(spec.podRequests())
            .only(
                name ->
                    spec.podRequests().has(name)
                        && all.stream().allMatch(each -> each.limits().has(name)));
    return spec.toBuilder().podLimits(limits.withAll(spec.podLimits())).build();
  }

  private static PodSpec withPodLevelRequests(PodSpec spec, boolean evenWithoutLimits) {
    Resources requests = spec.podRequests();
    if (requests.isEmpty() && spec.podLimits().isEmpty()) {
      return spec;
    }
    PodSpec containers = containersOf(spec);
    Resources limits =
        containers
            .limits()
            .only(name -> isHugePages(name) && !requests.has(name))
            .withAll(spec.podLimits());
    if (limits.isEmpty() && !evenWithoutLimits) {
      return spec;
    }
    return spec.toBuilder()
        .podLimits(limits)
        .podRequests(
            limits.withAll(containers.requests().only(PodSpecs::isElastic)).withAll(requests))
        .build();
  }

  /** Returns a spec of nothing but another's containers, for their totals. */
  public static PodSpec containersOf(PodSpec spec) {
    return PodSpec.builder()
        .containers(spec.containers())
        .initContainers(spec.initContainers())
        .build();
  }

  static boolean isPodLevel(String resource) {
    return isElastic(resource) || isHugePages(resource);
  }

  private static boolean isElastic(String resource) {
    return resource.equals(Resources.CPU) || resource.equals(Resources.MEMORY);
  }

  static boolean isHugePages(String resource) {
    return resource.startsWith("hugepages-");
  }
}
