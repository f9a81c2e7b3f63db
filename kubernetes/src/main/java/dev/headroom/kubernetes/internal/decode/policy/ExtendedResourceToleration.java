package dev.headroom.kubernetes.internal.decode.policy;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.kubernetes.internal.decode.pods.ResourceChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Marks a cluster that runs the admission plugin of this name, which lets a pod that asks for an
 * extended resource tolerate the taint named after it.
 */
public record ExtendedResourceToleration() implements ClusterObject {
  @Override
  public String name() {
    return "";
  }

  static List<Toleration> of(PodSpec spec) {
    List<Toleration> tolerations = new ArrayList<>();
    for (int i = 0; i < spec.requests().size(); i++) {
      String resource = spec.requests().name(i);
      if (ResourceChecks.isExtended(resource)) {
        tolerations.add(new Toleration(resource, null, Taint.Effect.NO_SCHEDULE));
      }
    }
    return tolerations;
  }

  /**
   * Returns whether a cluster's pods show the plugin at work: all have its tolerations, and one did
   * not bring them itself. People write the same toleration, but theirs stands before those that
   * every pod is given, while the plugin's comes after them.
   */
  public static boolean isShownBy(List<Pod> pods) {
    boolean shown = false;
    for (Pod pod : pods) {
      for (Toleration added : of(pod.spec())) {
        List<Toleration> all = pod.spec().tolerations();
        int place = all.indexOf(added);
        if (place < 0) {
          return false;
        }
        shown |=
            !pod.isDaemon()
                && all.subList(place, all.size()).stream()
                    .noneMatch(later -> Admission.TOLERATED_BY_DEFAULT.contains(later.key()));
      }
    }
    return shown;
  }

  /** Returns a hint for a pod that only this plugin would let on to some nodes. */
  public static Optional<String> hint(PodSpec spec, Set<Taint> taints) {
    for (Toleration missing : of(spec)) {
      for (Taint taint : taints) {
        if (missing.tolerates(taint)
            && spec.tolerations().stream().noneMatch(own -> own.tolerates(taint))) {
          return Optional.of(
              ("asks for " + missing.key() + " but does not tolerate the taint of that name;")
                  + " the ExtendedResourceToleration admission plugin would add that, but no"
                  + " running pod shows that this cluster has it, so add it to the manifest");
        }
      }
    }
    return Optional.empty();
  }
}
