package dev.headroom.estimator.timeline.internal;

import dev.headroom.estimator.timeline.RolloutResult.Progress;
import dev.headroom.estimator.timeline.internal.Replica.State;
import java.util.ArrayList;
import java.util.List;

/** Counts one workload's pods step by step, in O(1) for each change. */
final class ProgressLog {
  private final List<Progress> ended = new ArrayList<>();
  private int created;
  private int deleted;
  private int old;
  private int fresh;
  private int pending;

  /** Counts a pod in some state in, or with -1 out. */
  void count(Replica replica, State state, int sign) {
    if (state == State.PENDING) {
      pending += sign;
    } else if (state.compareTo(State.READY) <= 0) {
      old += replica.serial == 0 ? sign : 0;
      fresh += replica.serial == 0 ? 0 : sign;
    }
  }

  void changed(Replica replica, State before) {
    boolean wasActive = before.compareTo(State.READY) <= 0;
    created += !wasActive && replica.isActive() ? 1 : 0;
    deleted += wasActive && !replica.isActive() ? 1 : 0;
    count(replica, before, -1);
    count(replica, replica.state, 1);
  }

  void beginStep() {
    ended.add(present());
    created = 0;
    deleted = 0;
  }

  List<Progress> toList() {
    List<Progress> all = new ArrayList<>(ended);
    all.add(present());
    return all;
  }

  private Progress present() {
    return new Progress(created, deleted, old, fresh, pending);
  }
}
