package dev.headroom.predicates.internal.plugins.volumes;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Features;
import dev.headroom.core.Node;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.VolumeClaim;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.predicates.internal.contract.Shape;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.PodClaims;
import dev.headroom.snapshot.internal.index.VolumeMatcher;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Requires that a node can reach the pod's bound volumes, and can get volumes for its unbound
 * claims. Behind the gate {@code StorageCapacityScoring}, it scores by how much of the storage they
 * would take. Mirrors kube-scheduler's {@code plugins/volumebinding}.
 */
public final class VolumeBinding extends VolumePlugin {
  private static final String OUT_OF_REACH =
      "node(s) didn't match PersistentVolume's node affinity";

  private final Shape shape;

  public VolumeBinding(Map<Integer, Integer> shape) {
    super("VolumeBinding", 1);
    this.shape = new Shape(shape);
  }

  @Override
  public @Nullable Scorer preScore(Pod pod, Indexes cluster) {
    if (pod.spec().volumes().isEmpty()
        || !Features.of(cluster.objects()).isOn("StorageCapacityScoring")) {
      return null;
    }
    VolumeMatcher unbound = new VolumeMatcher(pod, cluster);
    return unbound.isEmpty()
        ? null
        : feasible -> Scorer.each(feasible, node -> score(unbound.uses(node.node())));
  }

  private long score(Collection<VolumeMatcher.Use> byClass) {
    return Math.round(
        byClass.stream()
            .mapToLong(use -> shape.at(use.requested(), use.capacity()))
            .average()
            .orElse(0));
  }

  static String missing(PodVolume.Claim claim) {
    return "persistentvolumeclaim \"" + claim.claimName() + "\" not found";
  }

  @Override
  void preFilter(Pod pod, List<PodVolume> volumes, Indexes cluster, Decision decision) {
    ClusterObjects objects = cluster.objects();
    List<Optional<PersistentVolume>> bound = new ArrayList<>();
    boolean unboundImmediate = false;
    for (PodVolume volume : volumes) {
      VolumeClaim claim = PodClaims.of(pod, volume, objects);
      if (claim == null) {
        if (volume instanceof PodVolume.Claim named) {
          decision.refuse(missing(named));
          return;
        }
      } else if (claim.state() == VolumeClaim.State.LOST) {
        decision.refuse(
            "persistentvolumeclaim \"%s\" bound to non-existent persistentvolume \"%s\""
                .formatted(claim.name(), claim.volumeName()));
        return;
      } else if (claim.state() == VolumeClaim.State.TERMINATING) {
        decision.refuse("persistentvolumeclaim \"" + claim.name() + "\" is being deleted");
        return;
      } else if (claim.state() == VolumeClaim.State.BOUND) {
        bound.add(objects.find(PersistentVolume.class, claim.volumeName()));
      } else {
        unboundImmediate |= !PodClaims.waitsForPod(claim, objects);
      }
    }
    if (unboundImmediate) {
      decision.refuse("pod has unbound immediate PersistentVolumeClaims");
    } else {
      decision.require(new VolumesReachable(bound, new VolumeMatcher(pod, cluster)));
    }
  }

  private static final class VolumesReachable extends Constraint implements BulkCounting {
    private final List<Optional<PersistentVolume>> bound;
    private final VolumeMatcher unbound;
    private final boolean everywhere;

    VolumesReachable(List<Optional<PersistentVolume>> bound, VolumeMatcher unbound) {
      super(Reads.ROOM);
      this.bound = bound;
      this.unbound = unbound;
      this.everywhere = bound.isEmpty() && unbound.isMetEverywhere();
    }

    @Override
    public boolean accepts(NodeState node) {
      return everywhere || reasons(node).isEmpty();
    }

    @Override
    public BulkCounting bulk() {
      return this;
    }

    @Override
    public List<Predicate<Node>> partialNodeTests() {
      List<Predicate<Node>> tests = new ArrayList<>();
      for (Optional<PersistentVolume> volume : bound) {
        volume
            .map(PersistentVolume::nodeAffinity)
            .map(VolumeMatcher.Reach::new)
            .ifPresent(tests::add);
      }
      return tests;
    }

    @Override
    public boolean limit(DeltaState cluster, int[] room) {
      return everywhere;
    }

    @Override
    public boolean refusalsAfter(DeltaState cluster, int[] copies, BitSet slots, Refusals into) {
      if (!unbound.isMetEverywhere() || bound.contains(Optional.<PersistentVolume>empty())) {
        return false;
      }
      BitSet refused = new BitSet();
      partialNodeTests().forEach(test -> refused.or(cluster.rejectedBy(test)));
      into.add(refused, List.of(OUT_OF_REACH));
      return true;
    }

    @Override
    public List<String> reasons(NodeState node) {
      List<String> found = new ArrayList<>();
      VolumeMatcher.Outcome outcome = unbound.match(node.node(), new ArrayList<>());
      if (outcome != VolumeMatcher.Outcome.MET) {
        found.add(
            outcome == VolumeMatcher.Outcome.NO_SPACE
                ? "node(s) did not have enough free storage"
                : "node(s) didn't find available persistent volumes to bind");
      }
      for (Optional<PersistentVolume> volume : bound) {
        if (volume.isEmpty()) {
          found.add("node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)");
          break;
        }
        if (!VolumeMatcher.reaches(node.node(), volume.get())) {
          found.add(0, OUT_OF_REACH);
          break;
        }
      }
      return found;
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
