package dev.headroom.estimator.internal.scheduling;

import dev.headroom.core.Pod;
import dev.headroom.estimator.PodGroup;
import dev.headroom.predicates.internal.framework.PodCheck;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Pods in the order in which they look for nodes, and which of them are worth another try. A {@link
 * Gang} has the turn of its first member.
 */
public final class PodQueue {
  /** Some like pods. */
  static final class Entry {
    final int index;
    final PodGroup queued;
    PodGroup waiting;

    /** Whether other pods can lift a refusal: by spread or affinity, or for reasons unknown. */
    boolean mayBeLifted = true;

    boolean unpromisedRefusal;
    int nodesOpened;

    /** The entries of its {@link Gang}, itself included, which take their turn as one; or none. */
    List<Entry> gang = List.of();

    Entry(int index, PodGroup waiting) {
      this.index = index;
      this.queued = waiting;
      this.waiting = waiting;
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private final List<Entry> waiting;
  private boolean allOrNothing;
  private boolean endsQuestion;
  private @Nullable Entry hopeless;

  public PodQueue(List<PodGroup> groups) {
    groups.forEach(group -> entries.add(new Entry(entries.size(), group)));
    waiting = new ArrayList<>(entries);
    Map<Gang.Id, List<Entry>> gangs = new HashMap<>();
    for (Entry entry : entries) {
      if (Gang.includes(entry.queued)) {
        entry.gang =
            gangs.computeIfAbsent(Gang.Id.of(entry.queued.pods().get(0)), id -> new ArrayList<>());
        entry.gang.add(entry);
      }
    }
  }

  /** Returns a queue in which each pod is an entry of its own. */
  public static PodQueue ofEach(List<Pod> pods) {
    return new PodQueue(eachAlone(pods));
  }

  public static List<PodGroup> eachAlone(List<Pod> pods) {
    List<PodGroup> groups = new ArrayList<>(pods.size());
    pods.forEach(pod -> groups.add(PodGroup.ofAlike(List.of(pod))));
    return groups;
  }

  /** Ends the scheduling as soon as one pod is sure to be left over. */
  public PodQueue allOrNothing() {
    allOrNothing = true;
    return this;
  }

  /**
   * Promises that nothing will look at the cluster between this queue's scheduling and its revert,
   * and that the source of nodes always offers the same. The last nodes then need only be listed.
   */
  public PodQueue endingTheQuestion() {
    endsQuestion = true;
    return this;
  }

  /** Returns whether nothing comes after an entry's turn. */
  boolean isLast(Entry entry) {
    if (!endsQuestion || !entry.equals(waiting.get(waiting.size() - 1))) {
      return false;
    }
    for (Entry other : waiting) {
      if (!other.equals(entry) && !other.waiting.pods().isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** Returns the entries that have pods left. */
  List<Entry> waiting() {
    waiting.removeIf(entry -> entry.waiting.pods().isEmpty());
    return waiting;
  }

  /** Returns whether the scheduling ends with an entry that has just had its turn. */
  boolean givesUpAfter(Entry entry) {
    hopeless = allOrNothing && !entry.mayBeLifted && !entry.waiting.pods().isEmpty() ? entry : null;
    return hopeless != null;
  }

  /** Returns what is left of an entry, which is the group it began as if none of it was placed. */
  public PodGroup leftOf(int entry) {
    return entries.get(entry).waiting;
  }

  /** See {@link PodCheck#hasUnpromisedRefusal}. */
  public boolean hasUnpromisedRefusal(int entry) {
    return entries.get(entry).unpromisedRefusal;
  }

  /** Returns the entry at which the scheduling gave up or, failing that, the first that is left. */
  public int blocker() {
    return (hopeless != null ? hopeless : waiting().get(0)).index;
  }
}
