package dev.headroom.snapshot.internal.index;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.StorageClass;
import dev.headroom.core.VolumeClaim;
import dev.headroom.snapshot.internal.nodes.AssumedClaim;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides how a pod's wait-for-first-consumer claims would be met on a node: each takes the
 * smallest static volume that suits it, smallest claim first, and the rest are provisioned.
 */
public final class VolumeMatcher {
  /** How the claims fare on one node. */
  public enum Outcome {
    MET,
    NO_VOLUME,
    NO_SPACE
  }

  private record Need(
      VolumeClaim claim,
      boolean shared,
      StorageClass storageClass,
      String selectedNode,
      List<PersistentVolume> candidates,
      boolean decided) {}

  /** The bytes that claims ask of one class, and those that they are taken from. */
  public record Use(long requested, long capacity) {}

  private final List<Need> needs = new ArrayList<>();

  /** Looks up the candidates once, for all nodes. O(available volumes) for each unbound claim. */
  public VolumeMatcher(Pod pod, Indexes cluster) {
    ClusterObjects objects = cluster.objects();
    for (PodVolume volume : new LinkedHashSet<>(pod.spec().volumes())) {
      VolumeClaim claim = PodClaims.of(pod, volume, objects);
      if (claim != null && PodClaims.waitsForPod(claim, objects)) {
        needs.add(need(claim, volume instanceof PodVolume.Claim, cluster));
      }
    }
    // The first to fail gives the reason, and claims that have a node keep the pod's order.
    needs.sort(
        Comparator.comparingLong(
            need -> need.selectedNode().isEmpty() ? need.claim().spec().bytes() : -1));
  }

  /** Returns what placing a pod on a node decides; nothing, for a pod that came with its node. */
  public static List<AssumedClaim> assume(Pod pod, Node node, Indexes cluster) {
    if (pod.spec().volumes().isEmpty() || !pod.nodeName().isEmpty()) {
      return List.of();
    }
    List<AssumedClaim> assumed = new ArrayList<>();
    new VolumeMatcher(pod, cluster).match(node, assumed);
    return List.copyOf(assumed);
  }

  private static Need need(VolumeClaim claim, boolean shared, Indexes cluster) {
    ClusterObjects objects = cluster.objects();
    StorageClass storageClass = requireNonNull(PodClaims.classOf(claim, objects));
    VolumeUsage usage = cluster.volumes();
    AssumedClaim assumed = usage.assumed(claim);
    if (assumed != null && !assumed.volume().isEmpty()) {
      return new Need(
          claim,
          shared,
          storageClass,
          "",
          objects.find(PersistentVolume.class, assumed.volume()).stream().toList(),
          true);
    }
    String selectedNode = assumed != null ? assumed.node() : claim.selectedNode();
    if (!selectedNode.isEmpty()) {
      return new Need(claim, shared, storageClass, selectedNode, List.of(), true);
    }
    List<PersistentVolume> candidates = candidates(claim, objects, usage);
    // A volume that is made for many nodes ties no later pod to the first one's node.
    boolean ties = shared && !(candidates.isEmpty() && servesManyNodes(claim.spec()));
    return new Need(claim, ties, storageClass, "", candidates, !ties && candidates.isEmpty());
  }

  private static boolean servesManyNodes(ClaimSpec spec) {
    return spec.accessModes().contains("ReadWriteMany")
        || spec.accessModes().contains("ReadOnlyMany");
  }

  private static List<PersistentVolume> candidates(
      VolumeClaim claim, ClusterObjects objects, VolumeUsage usage) {
    ClaimSpec wanted = claim.spec();
    AvailableVolumes available = usage.available(objects);
    for (PersistentVolume volume : available.reservedFor(VolumeUsage.key(claim))) {
      if (isLargeEnoughAndAlike(volume.offer(), wanted)) {
        return List.of(volume);
      }
    }
    List<PersistentVolume> candidates = new ArrayList<>();
    for (PersistentVolume volume : available.unreserved(wanted.storageClass())) {
      if (isLargeEnoughAndAlike(volume.offer(), wanted)
          && !usage.isTaken(volume)
          && wanted.selector().matches(volume.labels())
          && volume.offer().accessModes().containsAll(wanted.accessModes())) {
        candidates.add(volume);
      }
    }
    candidates.sort(Comparator.comparingLong(volume -> volume.offer().bytes()));
    return candidates;
  }

  private static boolean isLargeEnoughAndAlike(ClaimSpec offer, ClaimSpec wanted) {
    return offer.storageClass().equals(wanted.storageClass())
        && offer.bytes() >= wanted.bytes()
        && offer.block() == wanted.block()
        && offer.attributesClass().equals(wanted.attributesClass());
  }

  /** Returns whether placing the pod leaves the outcome for its next copy as it is. */
  public boolean isDecided() {
    for (Need need : needs) {
      if (!need.decided()) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether every claim can be provisioned on any node. */
  public boolean isMetEverywhere() {
    for (Need need : needs) {
      StorageClass storageClass = need.storageClass();
      if (!need.selectedNode().isEmpty()
          || !provisions(storageClass)
          || storageClass.allowedTopologies() != null
          || storageClass.capacities() != null) {
        return false;
      }
    }
    return true;
  }

  private static boolean provisions(StorageClass storageClass) {
    return !storageClass.provisioner().isEmpty()
        && !storageClass.provisioner().equals(StorageClass.NO_PROVISIONER);
  }

  /** Returns whether no claim waits for the pod. */
  public boolean isEmpty() {
    return needs.isEmpty();
  }

  /**
   * Returns, for each class, what the claims would take of a node's static volumes or, if they take
   * none, of the room that the driver reports.
   */
  public Collection<Use> uses(Node node) {
    Map<String, Use> bound = new HashMap<>();
    Map<String, Use> provisioned = new HashMap<>();
    List<PersistentVolume> chosen = new ArrayList<>();
    for (Need need : needs) {
      long bytes = need.claim().spec().bytes();
      PersistentVolume volume = firstReachable(need.candidates(), node, chosen);
      if (volume != null) {
        chosen.add(volume);
        bound.merge(
            need.storageClass().name(),
            new Use(bytes, volume.offer().bytes()),
            (one, other) ->
                new Use(sum(one.requested(), bytes), sum(one.capacity(), other.capacity())));
      } else {
        room(need, node)
            .ifPresent(
                room ->
                    provisioned.merge(
                        need.storageClass().name(),
                        new Use(bytes, room.totalBytes()),
                        (one, other) -> new Use(sum(one.requested(), bytes), other.capacity())));
      }
    }
    return (bound.isEmpty() ? provisioned : bound).values();
  }

  private static long sum(long one, long other) {
    return one + Math.min(other, Long.MAX_VALUE - one);
  }

  /** Matches the claims on a node, and adds what that decides to {@code assumed}. */
  public Outcome match(Node node, List<AssumedClaim> assumed) {
    for (Need need : needs) {
      if (!need.selectedNode().isEmpty() && !need.selectedNode().equals(node.name())) {
        return Outcome.NO_VOLUME;
      }
    }
    List<PersistentVolume> chosen = new ArrayList<>();
    for (Need need : needs) {
      PersistentVolume volume = firstReachable(need.candidates(), node, chosen);
      if (volume != null) {
        chosen.add(volume);
      } else {
        Outcome provisioning = provision(need, node);
        if (provisioning != Outcome.MET) {
          return provisioning;
        }
      }
      if (volume != null || need.shared()) {
        assumed.add(
            new AssumedClaim(
                VolumeUsage.key(need.claim()), volume == null ? "" : volume.name(), node.name()));
      }
    }
    return Outcome.MET;
  }

  private static @Nullable PersistentVolume firstReachable(
      List<PersistentVolume> candidates, Node node, List<PersistentVolume> chosen) {
    for (PersistentVolume volume : candidates) {
      if (reaches(node, volume) && !chosen.contains(volume)) {
        return volume;
      }
    }
    return null;
  }

  public static boolean reaches(Node node, PersistentVolume volume) {
    NodeSelector affinity = volume.nodeAffinity();
    return affinity == null || new Reach(affinity).test(node);
  }

  /**
   * The scheduler shows a volume's affinity only the node's labels, and then skips conditions on
   * fields.
   */
  public record Reach(NodeSelector affinity) implements Predicate<Node> {
    @Override
    public boolean test(Node node) {
      for (int i = 0; i < affinity.terms().size(); i++) {
        NodeSelectorTerm term = affinity.terms().get(i);
        if (term.fields().isEmpty()
            ? term.matches(node)
            : LabelSelector.of(term.labels()).matches(node.labels())) {
          return true;
        }
      }
      return false;
    }
  }

  private static Outcome provision(Need need, Node node) {
    StorageClass storageClass = need.storageClass();
    NodeSelector allowed = storageClass.allowedTopologies();
    if (!provisions(storageClass) || (allowed != null && !allowed.matches(node))) {
      return Outcome.NO_VOLUME;
    }
    return storageClass.capacities() == null || room(need, node).isPresent()
        ? Outcome.MET
        : Outcome.NO_SPACE;
  }

  private static Optional<StorageClass.Capacity> room(Need need, Node node) {
    List<StorageClass.Capacity> capacities = need.storageClass().capacities();
    long bytes = need.claim().spec().bytes();
    return capacities == null
        ? Optional.empty()
        : capacities.stream()
            .filter(room -> room.bytes() >= bytes && room.nodes().matches(node.labels()))
            .findFirst();
  }
}
