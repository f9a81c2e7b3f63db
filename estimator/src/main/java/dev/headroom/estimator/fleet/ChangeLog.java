package dev.headroom.estimator.fleet;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.snapshot.Fork;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Brings one writer's changes to any number of readers, which never wait for it.
 *
 * <p>A question needs a snapshot to itself, and is fast only with the indexes that earlier
 * questions built there. So it borrows a replica, and first makes in it the changes that have been
 * published since its last use. The changes are a linked list, which lives as long as a replica
 * points into it.
 *
 * <p>A new replica starts from a checkpoint. The writer takes one whenever the changes since the
 * last outnumber the steps of a copy, which spreads its cost to O(1) a change. Replicas that have
 * not been used since the checkpoint before are then dropped, and that bounds the list.
 */
final class ChangeLog {
  private static final int MIN_INTERVAL = 64;

  /** Some indexes are kept for each version of the objects, so a replica must not see too many. */
  private static final int MAX_OBJECT_CHANGES = 32;

  private static final class Entry {
    final long number;
    final Predicate<MirrorState> change;

    /** Read only on the way to a published entry, so publication makes it visible. */
    @Nullable Entry next;

    Entry(long number, Predicate<MirrorState> change) {
      this.number = number;
      this.change = change;
    }
  }

  /** A state that has had the changes up to an entry. */
  private static final class Replica {
    final MirrorState state;
    Entry last;
    int objectChanges;

    Replica(MirrorState original, Entry last) {
      this.state = new MirrorState(original);
      this.last = last;
    }

    Replica catchUp(Published target) {
      if (!state.snapshot().objects().equals(target.objects())) {
        state.snapshot().setObjects(target.objects());
        objectChanges++;
      }
      while (last != target.last()) {
        last = requireNonNull(last.next);
        if (!last.change.test(state)) {
          throw new IllegalStateException("a replica of the mirror differs from its original");
        }
      }
      return this;
    }
  }

  /**
   * The objects are not in the list, which would keep every version of them alive.
   *
   * @param oldest the number of the first entry from which a replica may catch up
   */
  private record Published(Replica checkpoint, long oldest, Entry last, ClusterObjects objects) {
    Replica copy() {
      return new Replica(checkpoint.state, checkpoint.last).catchUp(this);
    }
  }

  private final MirrorState latest = new MirrorState();
  private final Deque<Replica> idle = new ConcurrentLinkedDeque<>();
  private Entry last = new Entry(0, unchanged -> false);

  /** Whether the list has a gap since the last publication. */
  private boolean cut;

  private volatile Published published =
      new Published(new Replica(latest, last), 0, last, ClusterObjects.NONE);

  /**
   * Returns the state with the unpublished changes, for the writer to read and to give its objects.
   */
  MirrorState latest() {
    return latest;
  }

  /** For the writer: makes a change, which says whether it made a difference. */
  void apply(Predicate<MirrorState> change) {
    boolean whole = false;
    try {
      if (change.test(latest)) {
        append(change);
      }
      whole = true;
    } finally {
      if (!whole) {
        // The replicas cannot repeat half a change.
        cut = true;
        append(change);
      }
    }
  }

  private void append(Predicate<MirrorState> change) {
    Entry entry = new Entry(last.number + 1, change);
    // After so many at once, a copy is cheaper than catching up.
    cut |= entry.number - published.last().number > interval();
    if (!cut) {
      last.next = entry;
    }
    last = entry;
  }

  private int interval() {
    return Math.max(MIN_INTERVAL, latest.size());
  }

  /** For the writer: shows the changes to readers, and returns whether there were any. */
  boolean publish() {
    Published before = published;
    ClusterObjects objects = latest.snapshot().objects();
    if (before.last() == last && before.objects().equals(objects)) {
      return false;
    }
    long checked = before.checkpoint().last.number;
    if (cut || last.number - checked > interval()) {
      long oldest = cut ? last.number : checked;
      published = new Published(new Replica(latest, last), oldest, last, objects);
      idle.removeIf(replica -> replica.last.number < oldest);
      cut = false;
    } else {
      published = new Published(before.checkpoint(), before.oldest(), last, objects);
    }
    return true;
  }

  ClusterObjects objects() {
    return published.objects();
  }

  /** Returns the published state, to keep. O(nodes + unplaced pods). */
  MirrorState copy() {
    return published.copy().state;
  }

  /** Runs a question on the published state, and undoes whatever it changed. */
  <T> T ask(Function<MirrorState, T> question) {
    // In this order, so that the replica cannot be ahead.
    Replica used = idle.poll();
    Published now = published;
    Replica replica =
        used == null || used.last.number < now.oldest() ? now.copy() : used.catchUp(now);
    T answer;
    try (Fork unused = replica.state.snapshot().openFork()) {
      answer = question.apply(replica.state);
    }
    if (replica.objectChanges < MAX_OBJECT_CHANGES) {
      idle.push(replica);
    }
    return answer;
  }
}
