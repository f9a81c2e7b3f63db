package dev.headroom.estimator.quota;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DeviceClaim;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodVolume;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceClaimTemplate;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import dev.headroom.core.VolumeClaim;
import dev.headroom.core.Workload;
import dev.headroom.estimator.internal.ResourceSum;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What pods and claims count for under one quota, by the quota's own resource names. */
final class QuotaUsage {
  static final String REQUESTS = "requests.";
  static final String LIMITS = "limits.";

  private final ResourceQuota quota;
  private final ResourceSum tally = new ResourceSum();

  QuotaUsage(ResourceQuota quota) {
    this.quota = quota;
  }

  long get(String resource) {
    return tally.get(resource);
  }

  Resources total() {
    return tally.total();
  }

  void add(Resources used) {
    tally.add(used, 1);
  }

  /** Adds the pods of the workloads in the quota's namespace, and the claims made for them. */
  void addNew(List<Workload> workloads, ClusterObjects objects) {
    for (Workload workload : workloads) {
      if (workload.template().namespace().equals(quota.namespace())) {
        PodSpec pod = workload.template().spec();
        addPods(pod, workload.replicas());
        addDevices(pod, workload.replicas(), objects);
        for (PodVolume volume : pod.volumes()) {
          if (volume instanceof PodVolume.OwnClaim claim) {
            addClaims(claim.template(), workload.replicas());
          }
        }
      }
    }
  }

  /** Adds the claims and the pods that exist in the quota's namespace. */
  void addExisting(ClusterObjects objects, List<Pod> pods) {
    for (VolumeClaim claim : objects.list(VolumeClaim.class, quota.namespace())) {
      addClaims(claim.spec(), 1);
    }
    for (ResourceClaim claim : objects.list(ResourceClaim.class, quota.namespace())) {
      addDeviceClaims(claim.spec(), 1);
    }
    Map<PodSpec, Integer> running = new HashMap<>();
    for (Pod pod : pods) {
      if (!pod.status().isFinished()) {
        running.merge(pod.spec(), 1, Integer::sum);
      } else if (QuotaScopes.covers(quota, pod.spec())) {
        tally.add("count/pods", 1, 1);
      }
    }
    running.forEach(this::addPods);
  }

  private void addPods(PodSpec pod, int copies) {
    if (!QuotaScopes.covers(quota, pod)) {
      return;
    }
    tally.add(Resources.PODS, 1, copies);
    tally.add("count/pods", 1, copies);
    Resources requests = pod.heldRequests();
    Resources limits = pod.limits();
    for (String name : requests.names()) {
      tally.add(REQUESTS + name, requests.get(name), copies);
      // Kubernetes tracks an extended resource only under its prefix, unless the status disagrees.
      if (!name.contains("/") || (quota.used() != null && quota.used().has(name))) {
        tally.add(name, requests.get(name), copies);
      }
    }
    for (String name : List.of(Resources.CPU, Resources.MEMORY, Resources.EPHEMERAL_STORAGE)) {
      tally.add(LIMITS + name, limits.get(name), copies);
    }
  }

  private void addClaims(ClaimSpec claim, int copies) {
    if (QuotaScopes.covers(quota, claim)) {
      tally.add(claim.quotaUsage(), copies);
    }
  }

  private void addDevices(PodSpec pod, int copies, ClusterObjects objects) {
    PodResourceClaims claims = pod.trait(PodResourceClaims.class);
    for (PodResourceClaims.Entry entry :
        claims == null ? List.<PodResourceClaims.Entry>of() : claims.entries()) {
      objects
          .find(ResourceClaimTemplate.class, quota.namespace(), entry.template())
          .ifPresent(template -> addDeviceClaims(template.spec(), copies));
    }
  }

  /** A request counts for the most that it could take of each class. No scope covers a claim. */
  private void addDeviceClaims(DeviceClaim claim, int copies) {
    if (!quota.scopes().isEmpty()) {
      return;
    }
    tally.add("count/resourceclaims.resource.k8s.io", 1, copies);
    for (DeviceClaim.Request request : claim.requests()) {
      Map<String, Integer> most = new HashMap<>();
      for (DeviceClaim.Alternative each : request.alternatives()) {
        most.merge(
            each.deviceClass(),
            each.count() == DeviceClaim.Alternative.ALL ? DeviceClaim.MAX_DEVICES : each.count(),
            Math::max);
      }
      most.forEach(
          (name, count) -> tally.add(name + ".deviceclass.resource.k8s.io/devices", count, copies));
    }
  }
}
