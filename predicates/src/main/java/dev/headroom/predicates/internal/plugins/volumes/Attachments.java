package dev.headroom.predicates.internal.plugins.volumes;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.StorageClass;
import dev.headroom.core.VolumeClaim;
import dev.headroom.snapshot.internal.index.PodClaims;
import dev.headroom.snapshot.internal.index.VolumeUsage;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.HashSet;
import java.util.Set;

/** The CSI volumes that a node has attached, or that a pod needs attached. Immutable once built. */
final class Attachments {
  /** A volume; one that is yet to be provisioned goes by its claim. */
  record Volume(String driver, String id) {}

  /** Volumes that several pods may share. */
  final Set<Volume> shared = new HashSet<>();

  /** By driver, the volumes that are yet to be made for one pod alone. */
  final Object2IntOpenHashMap<String> fresh = new Object2IntOpenHashMap<>(2);

  /** By driver, all volumes; on a node, also those that only a VolumeAttachment holds. */
  final Object2IntOpenHashMap<String> total = new Object2IntOpenHashMap<>(2);

  private Attachments() {}

  static Attachments of(Pod pod, ClusterObjects objects) {
    Attachments needed = new Attachments();
    needed.add(pod, 1, objects);
    return needed;
  }

  static Attachments on(NodeState node, ClusterObjects objects) {
    return node.memo(objects, Attachments.class, state -> count(state, objects));
  }

  private static Attachments count(NodeState node, ClusterObjects objects) {
    Attachments attached = new Attachments();
    for (PodRun run = node.newest(); run != null; run = run.older()) {
      if (!run.pod().spec().volumes().isEmpty()) {
        attached.add(run.pod(), run.count(), objects);
      }
    }
    for (String name : node.node().attachedVolumes()) {
      objects
          .find(PersistentVolume.class, name)
          // The scheduler overlooks the attachments of migrated volumes.
          .filter(volume -> !volume.inTree())
          .filter(volume -> !attached.shared.contains(new Volume(volume.driver(), volume.handle())))
          .ifPresent(volume -> attached.total.addTo(volume.driver(), 1));
    }
    return attached;
  }

  private void add(Pod pod, int copies, ClusterObjects objects) {
    for (PodVolume volume : pod.spec().volumes()) {
      VolumeClaim claim = PodClaims.of(pod, volume, objects);
      if (volume instanceof PodVolume.Disk disk) {
        share(disk.driver(), disk.id());
      } else if (claim != null) {
        PersistentVolume bound =
            objects.find(PersistentVolume.class, claim.volumeName()).orElse(null);
        StorageClass storageClass = PodClaims.classOf(claim, objects);
        if (bound != null) {
          share(bound.driver(), bound.handle());
        } else if (storageClass != null && volume instanceof PodVolume.Claim) {
          share(storageClass.provisioner(), "claim " + VolumeUsage.key(claim));
        } else if (storageClass != null) {
          fresh.addTo(storageClass.provisioner(), copies);
          total.addTo(storageClass.provisioner(), copies);
        }
      }
    }
  }

  private void share(String driver, String id) {
    if (!driver.isEmpty() && shared.add(new Volume(driver, id))) {
      total.addTo(driver, 1);
    }
  }
}
