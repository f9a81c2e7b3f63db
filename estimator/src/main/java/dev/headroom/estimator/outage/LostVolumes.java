package dev.headroom.estimator.outage;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.VolumeClaim;
import dev.headroom.snapshot.ClusterView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The volumes that go with an outage, since only its nodes can reach them. */
final class LostVolumes {
  private static final List<String> ZONE_LABELS =
      List.of(Labels.ZONE, "failure-domain.beta.kubernetes.io/zone");

  /** Where a volume can be reached from: by its affinity or, for an old one, by its zone label. */
  private record Reach(@Nullable NodeSelector affinity, List<String> zones) {
    boolean includes(Node node) {
      return (affinity == null || affinity.matches(node))
          && (zones.isEmpty() || zonesOf(node.labels()).stream().anyMatch(zones::contains));
    }
  }

  private final ClusterView cluster;
  private final Set<String> lostNodes;
  private final Map<Reach, Boolean> lost = new HashMap<>();

  LostVolumes(ClusterView cluster, List<String> lostNodes) {
    this.cluster = cluster;
    this.lostNodes = Set.copyOf(lostNodes);
  }

  /** Returns whether a pod is bound to one. O(nodes) for the first of each reach. */
  boolean hold(Pod pod) {
    ClusterObjects objects = cluster.objects();
    return pod.spec().volumes().stream()
        .flatMap(volume -> claimName(pod, volume).stream())
        .flatMap(name -> objects.find(VolumeClaim.class, pod.namespace(), name).stream())
        .flatMap(claim -> objects.find(PersistentVolume.class, claim.volumeName()).stream())
        .map(volume -> new Reach(volume.nodeAffinity(), zonesOf(volume.labels())))
        .anyMatch(reach -> lost.computeIfAbsent(reach, this::isLost));
  }

  /** An ephemeral volume is made anew wherever the pod lands. */
  private static Optional<String> claimName(Pod pod, PodVolume volume) {
    if (volume instanceof PodVolume.Claim claim) {
      return Optional.of(claim.claimName());
    }
    return volume instanceof PodVolume.OwnClaim own && !own.ephemeral()
        ? Optional.of(own.claimName(pod.name()))
        : Optional.empty();
  }

  private boolean isLost(Reach reach) {
    return cluster.nodes().stream()
        .noneMatch(node -> !lostNodes.contains(node.name()) && reach.includes(node.node()));
  }

  private static List<String> zonesOf(Labels labels) {
    return ZONE_LABELS.stream()
        .filter(labels::containsKey)
        .flatMap(key -> Stream.of(labels.getOrDefault(key, "").split("__", -1)))
        .toList();
  }
}
