package dev.headroom.estimator.internal.scheduling;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.estimator.PodGroup;
import dev.headroom.snapshot.internal.index.PodQuery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which of the pods to be placed can open a node to another, by being placed first. */
public final class Partners {
  private Partners() {}

  /** Returns whether a pod's required affinity selects another. */
  static boolean needs(Pod pod, Pod other, ClusterObjects objects) {
    return pod.spec().podAffinity().stream()
        .anyMatch(term -> PodQuery.incoming(term, pod).matches(other, objects));
  }

  /** Returns whether another pod is one that it needs, or that counts for its spread. */
  static boolean mayHelp(Pod pod, Pod other, ClusterObjects objects) {
    return needs(pod, other, objects)
        || pod.spec().spreadConstraints().stream()
            .anyMatch(
                each ->
                    each.required()
                        && PodQuery.live(each.selectorFor(pod.labels()), pod.namespace())
                            .matches(other, objects));
  }

  /** Returns each set of pods that affinity ties together, and that holds a pod which was left. */
  public static List<List<PodGroup>> unitsWith(
      List<PodGroup> left, List<PodGroup> all, ClusterObjects objects) {
    List<List<PodGroup>> units = new ArrayList<>();
    Set<PodGroup> taken = new HashSet<>();
    for (PodGroup stranded : left) {
      Set<PodGroup> unit = new HashSet<>();
      Deque<Pod> reached =
          new ArrayDeque<>(
              stranded
                  .pods()
                  .subList(0, stranded.pods().get(0).spec().podAffinity().isEmpty() ? 0 : 1));
      while (!reached.isEmpty()) {
        Pod pod = reached.remove();
        for (PodGroup group : all) {
          Pod other = group.pods().get(0);
          if (!taken.contains(group)
              && (needs(pod, other, objects)
                  || needs(other, pod, objects)
                  || (other.spec().equals(pod.spec()) && group.pods().contains(pod)))) {
            taken.add(group);
            unit.add(group);
            reached.add(other);
          }
        }
      }
      if (Backtracking.count(unit) > 1) {
        units.add(all.stream().filter(unit::contains).toList());
      }
    }
    return units;
  }
}
