package dev.headroom.predicates.internal.filters;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.VolumeClaim;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.internal.NativePlugin;
import dev.headroom.predicates.internal.Rule;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.PodClaims;
import dev.headroom.snapshot.internal.VolumeMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Requires that a node can reach the pod's bound volumes, and can get volumes for its unbound
 * claims.
 */
final class VolumeBinding extends NativePlugin {
  VolumeBinding() {
    super("VolumeBinding");
  }

  static PreFilterResult missing(PodVolume.Claim claim) {
    return PreFilterResult.refuse("persistentvolumeclaim \"" + claim.claimName() + "\" not found");
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    if (pod.spec().volumes().isEmpty()) {
      return PreFilterResult.skip();
    }
    ClusterObjects objects = cluster.objects();
    List<Optional<PersistentVolume>> bound = new ArrayList<>();
    boolean unboundImmediate = false;
    for (PodVolume volume : pod.spec().volumes()) {
      VolumeClaim claim = PodClaims.of(pod, volume, objects);
      if (claim == null) {
        if (volume instanceof PodVolume.Claim named) {
          return missing(named);
        }
      } else if (claim.state() == VolumeClaim.State.LOST) {
        return PreFilterResult.refuse(
            "persistentvolumeclaim \""
                + claim.name()
                + "\" bound to non-existent persistentvolume \""
                + claim.volumeName()
                + "\"");
      } else if (claim.state() == VolumeClaim.State.TERMINATING) {
        return PreFilterResult.refuse(
            "persistentvolumeclaim \"" + claim.name() + "\" is being deleted");
      } else if (claim.state() == VolumeClaim.State.BOUND) {
        bound.add(objects.find(PersistentVolume.class, claim.volumeName()));
      } else {
        unboundImmediate |= !PodClaims.waitsForPod(claim, objects);
      }
    }
    return unboundImmediate
        ? PreFilterResult.refuse("pod has unbound immediate PersistentVolumeClaims")
        : PreFilterResult.filterWith(new VolumesReachable(bound, new VolumeMatcher(pod, cluster)));
  }

  private static final class VolumesReachable extends Rule {
    private final List<Optional<PersistentVolume>> bound;
    private final VolumeMatcher unbound;

    VolumesReachable(List<Optional<PersistentVolume>> bound, VolumeMatcher unbound) {
      this.bound = bound;
      this.unbound = unbound;
    }

    @Override
    public boolean accepts(NodeState node) {
      return reasons(node).isEmpty();
    }

    @Override
    public List<String> reasons(NodeState node) {
      List<String> reasons = new ArrayList<>();
      VolumeMatcher.Outcome outcome = unbound.match(node.node(), new ArrayList<>());
      if (outcome != VolumeMatcher.Outcome.MET) {
        reasons.add(
            outcome == VolumeMatcher.Outcome.NO_SPACE
                ? "node(s) did not have enough free storage"
                : "node(s) didn't find available persistent volumes to bind");
      }
      for (Optional<PersistentVolume> volume : bound) {
        if (volume.isEmpty()) {
          reasons.add("node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)");
          break;
        }
        if (!VolumeMatcher.reaches(node.node(), volume.get())) {
          reasons.add(0, "node(s) didn't match PersistentVolume's node affinity");
          break;
        }
      }
      return reasons;
    }

    /** Nomination reserves no volumes. */
    @Override
    public boolean seesNominatedPods() {
      return false;
    }

    @Override
    public boolean expires() {
      return !unbound.isDecided();
    }
  }
}
