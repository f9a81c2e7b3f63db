package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.Controller;
import dev.headroom.core.Owner;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a like pod for each that is lost, as any controller does whose workload stays the same. */
final class Replacer extends Reconciler {
  private final Deque<Replica> lost = new ArrayDeque<>();
  private final int wanted;

  Replacer(
      Timeline timeline,
      String namespace,
      Owner id,
      @Nullable Controller running,
      List<Replica> pods) {
    super(timeline, namespace, id, pods);
    this.wanted =
        running == null || id.kind().equals(Controller.DAEMON_SET) ? active : running.replicas();
  }

  @Override
  int wanted() {
    return wanted;
  }

  @Override
  void changed(Replica replica, Replica.State before) {
    super.changed(replica, before);
    // A pod that was terminating at the start has its replacement already.
    if (replica.state == Replica.State.GONE
        && before != Replica.State.TERMINATING
        && !replica.pod.isMirror()) {
      lost.add(replica);
    }
  }

  @Override
  void reconcile() {
    while (!lost.isEmpty()) {
      Replica next = lost.peek();
      boolean wentWithNode =
          !next.pin.isEmpty() && timeline.simulation.state().node(next.pin) == null;
      if (!wentWithNode && timeline.create(this, replacementOf(next), next.pin) == null) {
        return;
      }
      lost.remove();
    }
  }
}
