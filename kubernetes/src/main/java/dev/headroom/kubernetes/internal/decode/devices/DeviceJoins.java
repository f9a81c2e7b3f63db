package dev.headroom.kubernetes.internal.decode.devices;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DeviceClaim;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceClaimTemplate;
import dev.headroom.core.ResourceSlice;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Completes what devices and claims have to do with nodes and pods. */
public final class DeviceJoins {
  /** The newest slices of one node. */
  private record NodeSlices(String name, List<ResourceSlice> slices) implements ClusterObject {}

  private DeviceJoins() {}

  public static boolean hasClaims(Pod pod) {
    return pod.spec().trait(PodResourceClaims.class) != null;
  }

  /**
   * Files the slices by node, for {@link #node}, and marks the claims that are freed with their
   * pods.
   *
   * @param placed the pods that have claims and are on a known node
   */
  public static void add(ClusterObjects read, List<Pod> placed, ClusterObjects.Builder into) {
    newestByNode(read.list(ResourceSlice.class))
        .forEach((node, own) -> into.add(new NodeSlices(node, List.copyOf(own))));
    addUsers(read, placed, into);
  }

  /** Files the slices of some nodes anew, given all the slices of their pools. */
  public static void refile(
      Set<String> nodes, List<ResourceSlice> slices, ClusterObjects.Builder into) {
    Map<String, List<ResourceSlice>> byNode = newestByNode(slices);
    for (String node : nodes) {
      List<ResourceSlice> own = byNode.get(node);
      if (own == null) {
        into.remove(NodeSlices.class, "", node);
      } else {
        into.add(new NodeSlices(node, List.copyOf(own)));
      }
    }
  }

  private static Map<String, List<ResourceSlice>> newestByNode(List<ResourceSlice> slices) {
    Map<List<String>, Long> newest = new HashMap<>();
    Map<String, List<ResourceSlice>> byNode = new HashMap<>();
    slices.forEach(
        slice ->
            newest.merge(List.of(slice.driver(), slice.pool()), slice.generation(), Math::max));
    for (ResourceSlice slice : slices) {
      if (!slice.nodeName().isEmpty()
          && Long.valueOf(slice.generation())
              .equals(newest.get(List.of(slice.driver(), slice.pool())))) {
        byNode.computeIfAbsent(slice.nodeName(), unused -> new ArrayList<>(1)).add(slice);
      }
    }
    return byNode;
  }

  /** Returns a node with its own slices. */
  public static Node node(Node node, ClusterObjects objects) {
    return objects
        .find(NodeSlices.class, node.name())
        .map(own -> node.toBuilder().resourceSlices(own.slices()).build())
        .orElse(node);
  }

  private static void addUsers(ClusterObjects read, List<Pod> placed, ClusterObjects.Builder into) {
    Map<List<String>, Set<String>> users = new HashMap<>();
    placed.forEach(
        pod ->
            claimNames(pod)
                .forEach(
                    claim ->
                        users
                            .computeIfAbsent(
                                List.of(pod.namespace(), claim), unused -> new HashSet<>())
                            .add(pod.name())));
    for (ResourceClaim claim : read.list(ResourceClaim.class)) {
      Set<String> own = users.get(List.of(claim.namespace(), claim.name()));
      if (own != null) {
        into.add(claim(claim, own));
      }
    }
  }

  /**
   * Returns a claim, given the names of the placed pods that use it. One that anything else has
   * reserved outlasts them.
   */
  public static ResourceClaim claim(ResourceClaim claim, Set<String> users) {
    return users.isEmpty() || claim.allocation() == null || !users.containsAll(claim.reservedFor())
        ? claim
        : new ResourceClaim(
            claim.namespace(),
            claim.name(),
            claim.spec(),
            claim.allocation(),
            claim.reservedFor(),
            true,
            claim.terminating());
  }

  public static List<String> claimNames(Pod pod) {
    PodResourceClaims claims = pod.spec().trait(PodResourceClaims.class);
    return claims == null || pod.status().isFinished() ? List.of() : claims.claimNames();
  }

  /**
   * Returns a pending pod without the names of its own claims, if they are just what its templates
   * would make. It is then like its siblings, and they are placed together.
   */
  public static Pod pod(Pod pod, ClusterObjects objects) {
    PodResourceClaims claims = pod.spec().trait(PodResourceClaims.class);
    if (claims == null || !pod.isPending() || claims.equals(claims.renewed())) {
      return pod;
    }
    for (PodResourceClaims.Entry entry : claims.entries()) {
      if (!entry.template().isEmpty()) {
        DeviceClaim usual =
            objects
                .find(ResourceClaimTemplate.class, pod.namespace(), entry.template())
                .map(ResourceClaimTemplate::spec)
                .orElse(null);
        if (objects
            .find(ResourceClaim.class, pod.namespace(), entry.claim())
            .filter(
                own -> own.allocation() == null && !own.terminating() && own.spec().equals(usual))
            .isEmpty()) {
          return pod;
        }
      }
    }
    return pod.toBuilder().editSpec(spec -> spec.trait(claims.renewed())).build();
  }

  /** Warns if running pods have devices that no claim in the input shows. */
  public static void warnOfGaps(ClusterObjects objects, List<Pod> placed, Warnings warnings) {
    List<Pod> unrecorded =
        placed.stream()
            .filter(
                pod ->
                    claimNames(pod).stream()
                        .anyMatch(
                            name ->
                                objects
                                    .find(ResourceClaim.class, pod.namespace(), name)
                                    .map(ResourceClaim::allocation)
                                    .isEmpty()))
            .toList();
    if (unrecorded.isEmpty()) {
      return;
    }
    String who =
        "pod "
            + unrecorded.get(0).id()
            + (unrecorded.size() == 1 ? " runs" : " and " + (unrecorded.size() - 1) + " more run")
            + " with a ResourceClaim whose allocation is not in the input";
    if (objects.list(ResourceSlice.class).isEmpty()) {
      warnings.add(
          who
              + "; save resourceclaims, resourceclaimtemplates, resourceslices and deviceclasses too");
    } else {
      warnings.addUnsimulated(who + ", so devices that are in use may count as free");
    }
  }
}
