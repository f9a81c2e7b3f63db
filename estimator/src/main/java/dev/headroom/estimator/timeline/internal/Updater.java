package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.Owner;
import java.util.List;

/** A controller that can bring its pods up to a new template. */
abstract class Updater extends Reconciler {
  Updater(Timeline timeline, String namespace, Owner id, List<Replica> pods) {
    super(timeline, namespace, id, pods);
  }

  /** Returns whether a pod is of the new template. */
  abstract boolean isUpdated(Replica replica);

  /** Returns whether a pod is as the rollout leaves it. */
  boolean isFinal(Replica replica) {
    return isUpdated(replica);
  }

  /** Returns whether just the wanted pods are left, all ready and as the rollout leaves them. */
  boolean isComplete() {
    return members.size() == wanted()
        && members.stream().allMatch(each -> each.isReady() && isFinal(each));
  }
}
