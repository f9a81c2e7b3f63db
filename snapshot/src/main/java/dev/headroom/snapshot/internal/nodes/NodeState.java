package dev.headroom.snapshot.internal.nodes;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.snapshot.NodeInfo;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One version of a node and its pods. Every change makes a new one, in O(1) for an added pod. */
public final class NodeState implements NodeInfo {
  /** The slot of a node in a snapshot that has no columns. */
  public static final int NO_SLOT = -1;

  /** The annotation of a node that was made from a template. */
  public static final String SIMULATED = "headroom.dev/simulated";

  private static final int MAX_MEMOS = 4;

  private record Memo(Object key, Object value, int length, @Nullable Memo next) {}

  private final int slot;
  private final Node node;
  private final @Nullable PodRun newest;
  private final int podCount;

  /**
   * Branches on other threads may race to fill this; the entries are immutable, so none is harmed.
   */
  private @Nullable Memo memos;

  public NodeState(int slot, Node node, @Nullable PodRun newest) {
    this(slot, node, newest, count(newest));
  }

  private NodeState(int slot, Node node, @Nullable PodRun newest, int podCount) {
    this.slot = slot;
    this.node = node;
    this.newest = newest;
    this.podCount = podCount;
  }

  private static int count(@Nullable PodRun newest) {
    int count = 0;
    for (PodRun run = newest; run != null; run = run.older()) {
      count += run.count();
    }
    return count;
  }

  public int slot() {
    return slot;
  }

  public @Nullable PodRun newest() {
    return newest;
  }

  @Override
  public Node node() {
    return node;
  }

  @Override
  public String name() {
    return node.name();
  }

  /** Returns the value of one of the node's labels, or null. */
  public @Nullable String label(String key) {
    return node.labels().get(key);
  }

  @Override
  public int podCount() {
    return podCount;
  }

  @Override
  public List<Pod> pods() {
    Pod[] pods = new Pod[podCount];
    int next = podCount;
    for (PodRun run = newest; run != null; run = run.older()) {
      for (int i = run.count() - 1; i >= 0; i--) {
        pods[--next] = run.member(i);
      }
    }
    return List.of(pods);
  }

  @Override
  public Resources requested() {
    return memo(Resources.class, Resources.class, NodeState::sumRequests);
  }

  private Resources sumRequests() {
    Resources sum = Resources.NONE;
    for (PodRun run = newest; run != null; run = run.older()) {
      sum = sum.plus(run.pod().spec().heldRequests().times(run.count()));
    }
    return sum;
  }

  /**
   * Returns an immutable value derived from this version of the node, computing it once per key.
   * The key is compared by identity, and must stand for everything else that the value depends on.
   */
  public <T> T memo(Object key, Class<T> type, Function<NodeState, T> derive) {
    Memo known = memos;
    for (Memo memo = known; memo != null; memo = memo.next()) {
      if (memo.key() == key) {
        return type.cast(memo.value());
      }
    }
    T value = derive.apply(this);
    memos =
        known == null || known.length() == MAX_MEMOS
            ? new Memo(key, value, 1, null)
            : new Memo(key, value, known.length() + 1, known);
    return value;
  }

  public NodeState withNode(Node replacement) {
    return new NodeState(slot, replacement, newest, podCount);
  }

  /** Adds a run that was made with {@link #newest} as its older one. */
  public NodeState with(PodRun run) {
    return new NodeState(slot, node, run, podCount + run.count());
  }

  public NodeState without(PodRun removed) {
    Deque<PodRun> newer = new ArrayDeque<>();
    for (PodRun run = newest; run != null && run != removed; run = run.older()) {
      newer.push(run);
    }
    PodRun chain = removed.older();
    for (PodRun run : newer) {
      chain = run.after(chain);
    }
    return new NodeState(slot, node, chain, podCount - removed.count());
  }

  public @Nullable PodRun find(String namespace, String name) {
    for (PodRun run = newest; run != null; run = run.older()) {
      if (run.isNamed()
          && run.pod().name().equals(name)
          && run.pod().namespace().equals(namespace)) {
        return run;
      }
    }
    return null;
  }

  /** Throws unless the node's total requests stay within a {@code long} with the run added. */
  public void requireRoomInLong(PodRun run) {
    try {
      requested().plus(run.pod().spec().heldRequests().times(run.count()));
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "with pod %s, the requests on node %s add up to more than %s"
              .formatted(run.pod().id(), name(), Long.MAX_VALUE),
          e);
    }
  }

  @Override
  public String toString() {
    return name();
  }
}
