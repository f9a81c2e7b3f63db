package dev.headroom.estimator.fleet;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.Fork;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;

/**
 * One unchanging state of a cluster, for any number of threads.
 *
 * <p>A question needs a snapshot to itself, so it borrows a branch. Branches are reused, with the
 * indexes that earlier questions built in them, and are dropped together with the state.
 */
final class PublishedState {
  private final ClusterSnapshot original;
  private final ClusterObjects objects;
  private final List<Pod> pending;
  private final Deque<ClusterSnapshot> idle = new ConcurrentLinkedDeque<>();

  PublishedState(ClusterSnapshot original, List<Pod> pending) {
    this.original = original;
    this.objects = original.objects();
    this.pending = pending;
  }

  ClusterObjects objects() {
    return objects;
  }

  List<Pod> pending() {
    return pending;
  }

  /** Runs a question, and undoes whatever it changed. */
  <T> T ask(Function<ClusterSnapshot, T> question) {
    ClusterSnapshot branch = Objects.requireNonNullElseGet(idle.poll(), original::branch);
    T answer;
    try (Fork unused = branch.openFork()) {
      answer = question.apply(branch);
    }
    idle.push(branch);
    return answer;
  }
}
