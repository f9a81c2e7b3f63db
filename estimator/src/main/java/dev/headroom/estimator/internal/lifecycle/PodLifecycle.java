package dev.headroom.estimator.internal.lifecycle;

import dev.headroom.core.Container;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodStatus;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.snapshot.internal.nodes.Misuse;
import dev.headroom.snapshot.internal.nodes.PodLocator;
import it.unimi.dsi.fastutil.objects.ObjectOpenCustomHashSet;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a pod needs when its node goes, or while it is pending. */
public final class PodLifecycle {
  private PodLifecycle() {}

  /** Throws unless each of some pods is given once, and is on no node. O(pods). */
  public static void requireUnplaced(Collection<Pod> pods, ClusterSnapshot snapshot) {
    Set<Pod> seen = new ObjectOpenCustomHashSet<>(pods.size(), PodLocator.BY_NAME);
    for (Pod pod : pods) {
      if (!seen.add(pod)) {
        throw new IllegalArgumentException(
            "pod " + pod.id() + " is given twice; Workload.of gives copies names of their own");
      }
      Optional<NodeInfo> holder = snapshot.nodeOf(pod.namespace(), pod.name());
      if (holder.isPresent()) {
        throw Misuse.duplicatePod(pod, holder.get().name());
      }
    }
  }

  /**
   * Returns whether it runs once on each of some nodes, under a DaemonSet or a controller like one.
   */
  public static boolean isDaemon(Pod pod) {
    return pod.isDaemon()
        || "true".equals(pod.annotations().get("cluster-autoscaler.kubernetes.io/daemonset-pod"));
  }

  /**
   * Returns whether it lives and dies with its node, or is on its way out, so needs no new place.
   */
  public static boolean staysBehind(Pod pod) {
    return isDaemon(pod) || pod.isMirror() || pod.status().terminating();
  }

  /** Returns whether a scheduling gate keeps it from the scheduler. */
  public static boolean isGated(Pod pod) {
    return pod.spec().unsimulated().contains("scheduling gates");
  }

  /** Returns whether it has a node, but has not begun to run there. */
  public static boolean isStarting(Pod pod) {
    return pod.status().unready() && pod.status().phase() == PodStatus.Phase.PENDING;
  }

  /** Returns the containers that run as long as the pod does: its own, then its native sidecars. */
  public static Stream<Container> lastingContainers(PodSpec spec) {
    return Stream.concat(
        spec.containers().stream(), spec.initContainers().stream().filter(Container::sidecar));
  }
}
