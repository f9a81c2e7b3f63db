package dev.headroom.estimator.internal.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Requirement;
import dev.headroom.core.VolumeClaim;
import dev.headroom.estimator.Placement;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.PodClaims;
import dev.headroom.snapshot.internal.index.VolumeUsage;
import dev.headroom.snapshot.internal.nodes.AssumedClaim;
import dev.headroom.snapshot.internal.nodes.Assumption;
import dev.headroom.snapshot.internal.nodes.PodRun;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Keeps what has become of a pod's claims, for the pod that comes after it. */
public final class PodStorage {
  private PodStorage() {}

  /**
   * Binds the claims that waited for a pod which a simulation placed, and which now leaves. A
   * volume that was provisioned is taken to be in its node's zone.
   */
  public static void keep(
      ClusterSnapshot snapshot, Pod pod, String node, List<? extends Assumption> assumed) {
    add(snapshot, bindings(snapshot, pod, node, assumed));
  }

  /** Likewise for some pods that are on their nodes, and that a later question may move. */
  public static void keepAll(ClusterSnapshot snapshot, List<Placement> placed) {
    Indexes state = Indexes.of(snapshot);
    List<ClusterObject> bound = new ArrayList<>();
    for (Placement each : placed) {
      Pod pod = each.pod();
      PodRun run = requireNonNull(state.node(each.node())).find(pod.namespace(), pod.name());
      bound.addAll(bindings(snapshot, pod, each.node(), requireNonNull(run).assumed()));
    }
    add(snapshot, bound);
  }

  private static void add(ClusterSnapshot snapshot, List<ClusterObject> bound) {
    if (!bound.isEmpty()) {
      snapshot.setObjects(snapshot.objects().toBuilder().addAll(bound).build());
    }
  }

  private static List<ClusterObject> bindings(
      ClusterView cluster, Pod pod, String node, List<? extends Assumption> assumed) {
    ClusterObjects objects = cluster.objects();
    List<ClusterObject> bindings = new ArrayList<>();
    for (PodVolume volume :
        pod.nodeName().isEmpty() ? pod.spec().volumes() : List.<PodVolume>of()) {
      boolean ephemeral = volume instanceof PodVolume.OwnClaim own && own.ephemeral();
      VolumeClaim claim = ephemeral ? null : PodClaims.of(pod, volume, objects);
      if (claim != null && PodClaims.waitsForPod(claim, objects)) {
        String key = VolumeUsage.key(claim);
        PersistentVolume found =
            assumed.stream()
                .flatMap(
                    each ->
                        each instanceof AssumedClaim taken && taken.claim().equals(key)
                            ? objects.find(PersistentVolume.class, taken.volume()).stream()
                            : Stream.empty())
                .findFirst()
                .orElseGet(
                    () -> provisioned(claim, objects, cluster.node(node).orElseThrow().node()));
        PersistentVolume bound =
            new PersistentVolume(
                found.name(),
                found.labels(),
                found.offer(),
                found.nodeAffinity(),
                found.driver(),
                found.handle(),
                found.inTree(),
                key,
                false);
        bindings.addAll(List.of(bound, claim.boundTo(bound.name())));
      }
    }
    return bindings;
  }

  private static PersistentVolume provisioned(
      VolumeClaim claim, ClusterObjects objects, Node node) {
    String zone =
        claim.spec().accessModes().contains("ReadWriteMany")
            ? null
            : node.labels().get(Labels.ZONE);
    String name = "for-" + claim.namespace() + "-" + claim.name();
    return new PersistentVolume(
        name,
        Labels.NONE,
        claim.spec(),
        zone == null
            ? null
            : new NodeSelector(List.of(NodeSelectorTerm.of(Requirement.in(Labels.ZONE, zone)))),
        requireNonNull(PodClaims.classOf(claim, objects)).provisioner(),
        name,
        false,
        "",
        false);
  }

  /** Returns another pod like one, under a new name. Its ephemeral claims keep their class. */
  public static Pod copy(Pod pod, String name, ClusterObjects objects) {
    List<PodVolume> volumes = new ArrayList<>(pod.spec().volumes());
    volumes.replaceAll(
        volume ->
            volume instanceof PodVolume.OwnClaim own && own.ephemeral()
                ? new PodVolume.OwnClaim(
                    own.name(), requireNonNull(PodClaims.of(pod, own, objects)).spec(), true)
                : volume);
    Pod.Builder copy = pod.replacement().toBuilder().name(name);
    return (volumes.equals(pod.spec().volumes())
            ? copy
            : copy.editSpec(spec -> spec.volumes(volumes)))
        .build();
  }
}
