package dev.headroom.estimator.quota;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.QueueQuota;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import dev.headroom.core.Workload;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.NodeInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Applies ResourceQuotas as the API server's admission does: every scope, requests, limits, pod
 * counts, and the claims that each replica brings. A pod's {@link QueueQuota} counts too.
 *
 * <p>Stateless. A call costs O(the namespace's quotas × workloads). A quota without a status also
 * costs one pass over the cluster's pods, unless {@link #withUsage} has given it one.
 */
public final class Quotas {
  private Quotas() {}

  /** Returns how many more copies of a pod are admitted, or nothing if no quota limits it. */
  public static Optional<QuotaLimit> limit(ClusterView cluster, Pod pod) {
    return cluster.objects().list(ResourceQuota.class, pod.namespace()).isEmpty()
            && pod.spec().trait(QueueQuota.class) == null
        ? Optional.empty()
        : limit(cluster, List.of(Workload.of(pod, 1)), List.of());
  }

  /**
   * Returns how many more whole sets of workloads are admitted, or nothing if no quota limits them.
   *
   * @param assumed workloads to charge first, which neither the cluster nor its quotas show yet
   */
  public static Optional<QuotaLimit> limit(
      ClusterView cluster, List<Workload> set, List<Workload> assumed) {
    List<QuotaLimit> limits = new ArrayList<>();
    Set<String> namespaces = new HashSet<>();
    for (Workload workload : set) {
      String namespace = workload.template().namespace();
      if (namespaces.add(namespace)) {
        for (ResourceQuota quota : cluster.objects().list(ResourceQuota.class, namespace)) {
          addLimits(cluster, quota, set, assumed, limits);
        }
      }
    }
    QueueLimits.add(set, limits);
    return limits.stream().min(Comparator.comparingInt(QuotaLimit::copies));
  }

  /**
   * Returns a warning for each workload that a namespace's quota does not admit in full, if the
   * workloads are created one after another. A plan gives their replicas room all the same.
   */
  public static List<String> warnings(ClusterView cluster, List<Workload> workloads) {
    Map<ResourceQuota, QuotaUsage> used = new HashMap<>();
    Set<ResourceQuota> charged = new HashSet<>();
    List<String> warnings = new ArrayList<>();
    for (Workload workload : workloads) {
      List<ResourceQuota> quotas =
          cluster.objects().list(ResourceQuota.class, workload.template().namespace());
      List<Workload> one = List.of(Workload.of(workload.template(), 1));
      List<QuotaLimit> limits = new ArrayList<>();
      for (ResourceQuota quota : quotas) {
        QuotaUsage each = new QuotaUsage(quota);
        each.addNew(one, cluster.objects());
        addLimits(quota, one, each, used.computeIfAbsent(quota, q -> usage(cluster, q)), limits);
      }
      QuotaLimit limit =
          limits.stream()
              .filter(each -> each.copies() < workload.replicas())
              .min(Comparator.comparingInt(QuotaLimit::copies))
              .orElse(null);
      if (limit != null) {
        warnings.add(
            "%s is planned in full, but the quota %s admits only %s of its %s replicas%s"
                .formatted(
                    workload.id(),
                    limit.quota(),
                    limit.copies(),
                    workload.replicas(),
                    quotas.stream().anyMatch(charged::contains)
                        ? ", after the workloads before it"
                        : ""));
      }
      int admitted = limit == null ? workload.replicas() : limit.copies();
      for (ResourceQuota quota : admitted == 0 ? List.<ResourceQuota>of() : quotas) {
        charged.add(quota);
        requireNonNull(used.get(quota))
            .addNew(List.of(Workload.of(workload.template(), admitted)), cluster.objects());
      }
    }
    return warnings;
  }

  /**
   * Returns a cluster in which each quota that had no status has its usage counted from all the
   * pods and claims, the pending pods too, which a snapshot does not hold. O(pods) if there is one.
   */
  public static Cluster withUsage(Cluster cluster) {
    List<ResourceQuota> uncounted =
        cluster.objects().list(ResourceQuota.class).stream()
            .filter(quota -> quota.used() == null)
            .toList();
    if (uncounted.isEmpty()) {
      return cluster;
    }
    Map<String, List<Pod>> pods =
        cluster.pods().stream().collect(Collectors.groupingBy(Pod::namespace));
    ClusterObjects.Builder objects = cluster.objects().toBuilder();
    for (ResourceQuota quota : uncounted) {
      QuotaUsage used = new QuotaUsage(quota);
      used.addExisting(cluster.objects(), pods.getOrDefault(quota.namespace(), List.of()));
      objects.add(
          new ResourceQuota(
              quota.namespace(), quota.name(), quota.hard(), used.total(), quota.scopes()));
    }
    return new Cluster(cluster.nodes(), cluster.pods(), objects.build(), cluster.warnings());
  }

  private static void addLimits(
      ClusterView cluster,
      ResourceQuota quota,
      List<Workload> set,
      List<Workload> assumed,
      List<QuotaLimit> limits) {
    QuotaUsage each = new QuotaUsage(quota);
    each.addNew(set, cluster.objects());
    QuotaUsage used = usage(cluster, quota);
    used.addNew(assumed, cluster.objects());
    addLimits(quota, set, each, used, limits);
  }

  static void addLimits(
      ResourceQuota quota,
      List<Workload> set,
      QuotaUsage each,
      QuotaUsage used,
      List<QuotaLimit> limits) {
    String id = quota.namespace() + "/" + quota.name();
    for (String resource : quota.hard().names()) {
      if (set.stream().anyMatch(workload -> omits(workload, quota, resource))) {
        limits.add(
            new QuotaLimit(
                0, id, resource, "failed quota: " + quota.name() + ": must specify " + resource));
      } else if (each.get(resource) > 0) {
        long hard = quota.hard().get(resource);
        long copies = Math.max(0, hard - used.get(resource)) / each.get(resource);
        String reason =
            "exceeded quota: %s, requested: %s, used: %s, limited: %s"
                .formatted(
                    quota.name(),
                    amount(resource, each.get(resource)),
                    amount(resource, used.get(resource) + copies * each.get(resource)),
                    amount(resource, hard));
        limits.add(new QuotaLimit((int) Math.min(copies, Integer.MAX_VALUE), id, resource, reason));
      }
    }
  }

  static QuotaUsage usage(ClusterView cluster, ResourceQuota quota) {
    QuotaUsage used = new QuotaUsage(quota);
    if (quota.used() != null) {
      used.add(quota.used());
    } else {
      List<Pod> pods = new ArrayList<>();
      for (NodeInfo node : cluster.nodes()) {
        node.pods().stream()
            .filter(pod -> pod.namespace().equals(quota.namespace()))
            .forEach(pods::add);
      }
      used.addExisting(cluster.objects(), pods);
    }
    return used;
  }

  /** A quota on CPU or memory refuses a pod unless each container, or the pod, names an amount. */
  private static boolean omits(Workload workload, ResourceQuota quota, String resource) {
    PodSpec pod = workload.template().spec();
    String name = unprefixed(resource);
    boolean limit = resource.startsWith(QuotaUsage.LIMITS);
    return (name.equals(Resources.CPU) || name.equals(Resources.MEMORY))
        && workload.replicas() > 0
        && workload.template().namespace().equals(quota.namespace())
        && pod.podRequests().isEmpty()
        && pod.podLimits().isEmpty()
        && QuotaScopes.covers(quota, pod)
        && QuotaScopes.containers(pod)
            .anyMatch(each -> !(limit ? each.limits() : each.requests()).has(name));
  }

  static String amount(String resource, long amount) {
    return resource + "=" + Resources.format(unprefixed(resource), amount);
  }

  private static String unprefixed(String resource) {
    boolean prefixed =
        resource.startsWith(QuotaUsage.REQUESTS) || resource.startsWith(QuotaUsage.LIMITS);
    return prefixed ? resource.substring(resource.indexOf('.') + 1) : resource;
  }
}
