package dev.headroom.estimator;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Requirement;
import dev.headroom.core.StorageClass;
import dev.headroom.core.VolumeClaim;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The volumes that provisioners make for pods once they are placed, and that tie those pods down
 * from then on. A disk stays in its node's zone, or on the node if its driver tracks capacity. A
 * file system that many nodes share is reached from anywhere. Not thread-safe.
 */
public final class NewVolumes {
  private static final String NO_PROVISIONER = "kubernetes.io/no-provisioner";

  /** A claim, bound to the volume that is made for it. */
  public record Made(VolumeClaim claim, PersistentVolume volume) {}

  private final ClusterObjects objects;
  private final Set<String> made = new HashSet<>();

  /** Starts from a cluster's claims and storage classes. */
  public NewVolumes(ClusterObjects objects) {
    this.objects = objects;
  }

  /** Adds to a snapshot the volumes of some placements on its nodes. O(placements + volumes). */
  public static void addTo(ClusterSnapshot snapshot, List<Placement> placements) {
    NewVolumes volumes = new NewVolumes(snapshot.objects());
    ClusterObjects.Builder all = snapshot.objects().toBuilder();
    for (Placement each : placements) {
      // An ephemeral volume is made anew wherever its pod lands.
      List<PodVolume> lasting =
          each.pod().spec().volumes().stream()
              .filter(volume -> !(volume instanceof PodVolume.OwnClaim own && own.ephemeral()))
              .toList();
      for (PodVolume volume : lasting) {
        snapshot
            .node(each.node())
            .flatMap(info -> volumes.make(each.pod(), volume, info.node()))
            .ifPresent(one -> all.add(one.claim()).add(one.volume()));
      }
    }
    if (!volumes.made.isEmpty()) {
      snapshot.setObjects(all.build());
    }
  }

  /** Returns the claim of a pod's volume if it has no volume yet, not even one made here. */
  public Optional<VolumeClaim> unbound(Pod pod, PodVolume volume) {
    Optional<VolumeClaim> claim = Optional.empty();
    if (volume instanceof PodVolume.Claim named) {
      claim = objects.find(VolumeClaim.class, pod.namespace(), named.claimName());
    } else if (volume instanceof PodVolume.OwnClaim own) {
      String name = own.claimName(pod.name());
      claim =
          objects
              .find(VolumeClaim.class, pod.namespace(), name)
              .or(() -> Optional.of(VolumeClaim.planned(pod.namespace(), name, own.template())));
    }
    return claim.filter(each -> each.volumeName().isEmpty() && !made.contains(id(each)));
  }

  /** Makes a volume for a pod on a node, if it needs one and its class has a provisioner. */
  public Optional<Made> make(Pod pod, PodVolume volume, Node node) {
    return unbound(pod, volume)
        .flatMap(
            claim ->
                objects
                    .find(StorageClass.class, claim.spec().storageClass())
                    .filter(each -> !each.provisioner().equals(NO_PROVISIONER))
                    .map(each -> make(claim, each, node)));
  }

  private Made make(VolumeClaim claim, StorageClass storageClass, Node node) {
    made.add(id(claim));
    String name = "planned." + claim.namespace() + "." + claim.name();
    String key = storageClass.capacities() == null ? Labels.ZONE : Labels.HOSTNAME;
    String domain = node.labels().get(key);
    NodeSelector reach =
        domain == null || claim.spec().accessModes().contains("ReadWriteMany")
            ? null
            : NodeSelector.of(Requirement.in(key, domain));
    return new Made(
        new VolumeClaim(
            claim.namespace(), claim.name(), claim.spec(), name, VolumeClaim.State.BOUND, ""),
        new PersistentVolume(
            name,
            Labels.NONE,
            claim.spec(),
            reach,
            storageClass.provisioner(),
            name,
            false,
            id(claim),
            true));
  }

  private static String id(VolumeClaim claim) {
    return claim.namespace() + "/" + claim.name();
  }
}
