package dev.headroom.estimator.internal.scheduling;

import dev.headroom.core.Node;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.StopReason;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The outcome of a packing, detached from the snapshot.
 *
 * @param nodes the new nodes, in the order of their opening
 * @param placements pods tagged with their nodes' names
 * @param leftovers the pods that found no place
 * @param hitNodeLimit whether a node was wanted beyond {@link Limits#maxNodes}
 * @param settled whether the placements are known to replay with all new nodes present
 */
public record Packed(
    List<Opened> nodes,
    PodRuns<String> placements,
    List<PodGroup> leftovers,
    boolean hitNodeLimit,
    boolean settled) {
  /** A new node, and what it was made from. */
  public record Opened(Blueprint blueprint, Node node) {}

  public Optional<StopReason> stoppedBy(Deadline deadline) {
    return deadline
        .stoppedBy()
        .or(() -> hitNodeLimit ? Optional.of(StopReason.NODE_LIMIT) : Optional.empty());
  }

  /** Returns whether some leftovers are no more than others, at each priority and above. */
  public static boolean leavesNoMore(List<PodGroup> left, List<PodGroup> others) {
    SortedMap<Integer, Long> lead = new TreeMap<>(Comparator.reverseOrder());
    others.forEach(
        g -> lead.merge(g.pods().get(0).spec().priority(), (long) g.pods().size(), Long::sum));
    left.forEach(
        g -> lead.merge(g.pods().get(0).spec().priority(), (long) -g.pods().size(), Long::sum));
    long sum = 0;
    for (long each : lead.values()) {
      sum += each;
      if (sum < 0) {
        return false;
      }
    }
    return true;
  }

  public static boolean leavesFewer(List<PodGroup> left, List<PodGroup> others) {
    return leavesNoMore(left, others) && !leavesNoMore(others, left);
  }
}
