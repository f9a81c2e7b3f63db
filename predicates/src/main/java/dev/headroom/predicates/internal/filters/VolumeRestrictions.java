package dev.headroom.predicates.internal.filters;

import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.VolumeClaim;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.internal.FixedReasonRule;
import dev.headroom.predicates.internal.NativePlugin;
import dev.headroom.predicates.internal.Rule;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.PodClaims;
import dev.headroom.snapshot.internal.Run;
import java.util.ArrayList;
import java.util.List;

/** Keeps pods from sharing a disk that cannot be shared, or a ReadWriteOncePod claim. */
final class VolumeRestrictions extends NativePlugin {
  VolumeRestrictions() {
    super("VolumeRestrictions");
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    if (pod.spec().volumes().isEmpty()) {
      return PreFilterResult.skip();
    }
    List<PodVolume.Disk> disks = new ArrayList<>();
    List<VolumeClaim> exclusive = new ArrayList<>();
    for (PodVolume volume : pod.spec().volumes()) {
      if (volume instanceof PodVolume.Disk disk && canConflict(disk)) {
        disks.add(disk);
      } else if (volume instanceof PodVolume.Claim named) {
        VolumeClaim claim = PodClaims.of(pod, volume, cluster.objects());
        if (claim == null) {
          return VolumeBinding.missing(named);
        }
        if (claim.spec().accessModes().contains("ReadWriteOncePod")) {
          exclusive.add(claim);
        }
      }
    }
    List<Rule> rules = new ArrayList<>();
    if (!disks.isEmpty()) {
      rules.add(new DisksFree(disks));
    }
    if (!exclusive.isEmpty()) {
      rules.add(
          new ClaimsUnused(
              exclusive.stream().noneMatch(cluster.volumes()::isInUse), !disks.isEmpty()));
    }
    return PreFilterResult.filterWith(rules);
  }

  private static boolean canConflict(PodVolume.Disk disk) {
    return disk.conflictsWith(
        new PodVolume.Disk(disk.type(), disk.id(), disk.monitors(), false, disk.driver()));
  }

  private static final class DisksFree extends FixedReasonRule {
    private final List<PodVolume.Disk> disks;

    DisksFree(List<PodVolume.Disk> disks) {
      super("node(s) had no available disk");
      this.disks = disks;
    }

    @Override
    public boolean accepts(NodeState node) {
      for (Run run = node.newest(); run != null; run = run.older()) {
        if (conflictsWith(run.pod().spec().volumes())) {
          return false;
        }
      }
      return true;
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

  private static final class ClaimsUnused extends FixedReasonRule {
    private final boolean unused;
    private final boolean besideDisks;

    ClaimsUnused(boolean unused, boolean besideDisks) {
      super(
          "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod");
      this.unused = unused;
      this.besideDisks = besideDisks;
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

    @Override
    public boolean dependsOnOtherNodes() {
      return true;
    }
  }
}
