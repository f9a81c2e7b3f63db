package dev.headroom.estimator.internal.scheduling;

import dev.headroom.estimator.PodGroup;
import java.util.List;

/** Offers new nodes for pods that no node takes. */
@FunctionalInterface
public interface NodeSource {
  NodeSource NONE = pods -> List.of();

  /** Returns what may be opened for an entry of the queue, as it was queued; best first. */
  List<Blueprint> offer(PodGroup entry);
}
