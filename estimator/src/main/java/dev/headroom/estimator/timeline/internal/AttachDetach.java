package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.VolumeClaim;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Where the volumes of one namespace's claims are attached. One that serves a single node stays
 * there until that node's last pod with the claim is gone, and pods elsewhere wait for it. Mirrors
 * {@code pkg/controller/volume/attachdetach}.
 */
final class AttachDetach {
  private record Use(String claim, String node) {}

  private final Timeline timeline;
  private final String namespace;
  private final Map<Use, Integer> pods = new HashMap<>();
  private final Map<String, String> nodeByClaim = new HashMap<>();

  /** Claims that running pods use on two nodes, whatever their volumes say. */
  private final Set<String> shared = new HashSet<>();

  /** Starts from the cluster's pods. One that has not started may be waiting for its volume. */
  AttachDetach(Timeline timeline, String namespace, List<Replica> all) {
    this.timeline = timeline;
    this.namespace = namespace;
    List<Replica> users =
        all.stream().filter(each -> !each.claims.isEmpty() && !each.node.isEmpty()).toList();
    for (Replica replica : users) {
      placed(replica);
      boolean runs = replica.isActive() && !PodLifecycle.isStarting(replica.pod);
      for (String claim : runs ? replica.claims : List.<String>of()) {
        if (!nodeByClaim.computeIfAbsent(claim, unused -> replica.node).equals(replica.node)) {
          shared.add(claim);
        }
      }
    }
    users.forEach(this::attach);
  }

  void placed(Replica replica) {
    for (String claim : replica.claims) {
      pods.merge(new Use(claim, replica.node), 1, Integer::sum);
    }
  }

  void gone(Replica replica) {
    for (String claim : replica.claims) {
      Use use = new Use(claim, replica.node);
      if (pods.computeIfPresent(use, (unused, count) -> count > 1 ? count - 1 : null) == null) {
        nodeByClaim.remove(claim, replica.node);
      }
    }
  }

  /** Gives a pod's node those of its volumes that no node has. Returns whether it can start. */
  boolean attach(Replica replica) {
    for (String claim : replica.claims) {
      nodeByClaim.putIfAbsent(claim, replica.node);
    }
    return obstacle(replica).isEmpty();
  }

  /** Names the volume that a pod waits for, if any. */
  Optional<String> obstacle(Replica replica) {
    for (String claim : replica.claims) {
      String node = nodeByClaim.getOrDefault(claim, replica.node);
      if (!node.equals(replica.node) && servesOneNode(claim)) {
        return Optional.of(
            "the ReadWriteOnce volume of claim " + claim + ", which is in use on " + node);
      }
    }
    return Optional.empty();
  }

  private boolean servesOneNode(String claim) {
    ClusterObjects objects = timeline.objects();
    return !shared.contains(claim)
        && objects
            .find(VolumeClaim.class, namespace, claim)
            .flatMap(found -> objects.find(PersistentVolume.class, found.volumeName()))
            .filter(volume -> volume.offer().attachesToOneNode(volume.driver(), objects))
            .isPresent();
  }
}
