package dev.headroom.kubernetes.internal.decode.storage;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Labels;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.StorageClass;
import dev.headroom.core.VolumeClaim;
import dev.headroom.core.Workload;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds claims that a workload's replicas share, though their volumes serve one node at a time. */
public final class SharedClaims {
  private SharedClaims() {}

  /** Returns a warning for each, unless something keeps the replicas on one node. */
  public static Stream<String> warnings(Workload workload, ClusterObjects objects) {
    Pod pod = workload.template();
    if (workload.replicas() < 2 || staysOnOneNode(pod)) {
      return Stream.empty();
    }
    return pod.spec().volumes().stream()
        .flatMap(
            volume ->
                volume instanceof PodVolume.Claim named
                    ? objects.find(VolumeClaim.class, pod.namespace(), named.claimName()).stream()
                    : Stream.empty())
        .filter(claim -> promisesTooMuch(claim, objects))
        .map(
            claim ->
                ("its replicas share the ReadWriteOnce claim " + claim.name())
                    + ", so those that the scheduler puts on a second node will not start");
  }

  private static boolean staysOnOneNode(Pod pod) {
    return !pod.nodeName().isEmpty()
        || pod.spec().nodeSelector().containsKey(Labels.HOSTNAME)
        || namesOneHost(pod.spec().nodeAffinity())
        || pod.spec().podAffinity().stream()
            .anyMatch(term -> term.topologyKey().equals(Labels.HOSTNAME));
  }

  /** Returns whether the scheduler finds a volume within reach of more nodes than it serves. */
  private static boolean promisesTooMuch(VolumeClaim claim, ClusterObjects objects) {
    Optional<PersistentVolume> bound = objects.find(PersistentVolume.class, claim.volumeName());
    if (bound.isPresent()) {
      PersistentVolume volume = bound.get();
      return volume.offer().attachesToOneNode(volume.driver(), objects)
          && !namesOneHost(volume.nodeAffinity());
    }
    return objects
        .find(StorageClass.class, claim.spec().storageClass())
        .filter(found -> claim.spec().attachesToOneNode(found.provisioner(), objects))
        .isPresent();
  }

  private static boolean namesOneHost(@Nullable NodeSelector affinity) {
    return affinity != null && affinity.namesOneHost();
  }
}
