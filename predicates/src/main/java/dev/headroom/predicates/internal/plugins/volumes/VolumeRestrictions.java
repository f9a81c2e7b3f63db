package dev.headroom.predicates.internal.plugins.volumes;

import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.VolumeClaim;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.PodClaims;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps pods from sharing a disk that cannot be shared, or a ReadWriteOncePod claim. Mirrors
 * kube-scheduler's {@code plugins/volumerestrictions}.
 */
public final class VolumeRestrictions extends VolumePlugin {
  public VolumeRestrictions() {
    super("VolumeRestrictions");
  }

  @Override
  void preFilter(Pod pod, List<PodVolume> volumes, Indexes cluster, Decision decision) {
    List<PodVolume.Disk> disks = new ArrayList<>();
    List<VolumeClaim> exclusive = new ArrayList<>();
    for (PodVolume volume : volumes) {
      if (volume instanceof PodVolume.Disk disk && canConflict(disk)) {
        disks.add(disk);
      } else if (volume instanceof PodVolume.Claim named) {
        VolumeClaim claim = PodClaims.of(pod, volume, cluster.objects());
        if (claim == null) {
          decision.refuse(VolumeBinding.missing(named));
          return;
        }
        if (claim.spec().accessModes().contains("ReadWriteOncePod")) {
          exclusive.add(claim);
        }
      }
    }

    if (!disks.isEmpty()) {
      decision.require(new DisksFree(disks));
    }
    if (!exclusive.isEmpty()) {
      decision.require(
          new ClaimsUnused(
              exclusive.stream().noneMatch(cluster.volumes()::isInUse), !disks.isEmpty()));
    }
  }

  private static boolean canConflict(PodVolume.Disk disk) {
    return disk.conflictsWith(
        new PodVolume.Disk(disk.type(), disk.id(), disk.monitors(), false, disk.driver()));
  }

  private static final class DisksFree extends Constraint {
    private final List<PodVolume.Disk> disks;

    DisksFree(List<PodVolume.Disk> disks) {
      super(Reads.ROOM, "node(s) had no available disk");
      this.disks = disks;
    }

    @Override
    public boolean accepts(NodeState node) {
      for (PodRun run = node.newest(); run != null; run = run.older()) {
        if (conflictsWith(run.pod().spec().volumes())) {
          return false;
        }
      }
      return true;
    }

    @Override
    public boolean isMovedBy(Pod victim) {
      return !victim.spec().volumes().isEmpty();
    }

    private boolean conflictsWith(List<? extends PodVolume> volumes) {
      for (PodVolume volume : volumes) {
        if (volume instanceof PodVolume.Disk other
            && disks.stream().anyMatch(other::conflictsWith)) {
          return true;
        }
      }
      return false;
    }

    @Override
    public int room(NodeState node) {
      return conflictsWith(disks) ? 1 : UNLIMITED;
    }
  }

  private static final class ClaimsUnused extends Constraint {
    private final boolean unused;
    private final boolean besideDisks;

    ClaimsUnused(boolean unused, boolean besideDisks) {
      super(
          Reads.DOMAIN,
          "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod");
      this.unused = unused;
      this.besideDisks = besideDisks;
    }

    @Override
    public boolean resolvable(NodeState node) {
      return true;
    }

    @Override
    public boolean isMovedBy(Pod victim) {
      return !victim.spec().volumes().isEmpty();
    }

    /** With no disk to check, the scheduler settles this before it adds nominated pods. */
    @Override
    public boolean seesNominatedPods() {
      return besideDisks;
    }

    @Override
    public boolean accepts(NodeState node) {
      return unused;
    }

    @Override
    public boolean expires() {
      return unused;
    }
  }
}
