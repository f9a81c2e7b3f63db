package dev.headroom.snapshot.internal;

import dev.headroom.core.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pods of one shape that were put on a node in one step, linked to the runs that came before. The
 * chain is immutable, so versions of a node, branches and nodes of one template all share it.
 */
public final class Run {
  private final Pod pod;
  private final int count;
  private final boolean named;
  private final @Nullable List<Pod> members;
  private final int firstMember;
  private final List<AssumedClaim> assumed;
  private final @Nullable Run older;

  private Run(
      Pod pod,
      int count,
      boolean named,
      @Nullable List<Pod> members,
      int firstMember,
      List<AssumedClaim> assumed,
      @Nullable Run older) {
    this.pod = pod;
    this.count = count;
    this.named = named;
    this.members = members;
    this.firstMember = firstMember;
    this.assumed = assumed;
    this.older = older;
  }

  /** One pod that can be looked up by name. */
  public static Run named(Pod pod, List<AssumedClaim> assumed, @Nullable Run older) {
    return new Run(pod, 1, true, null, 0, assumed, older);
  }

  /** A slice of simulated pods, which are not registered by name; {@code pod} stands for them. */
  static Run simulated(
      Pod pod,
      List<Pod> members,
      int first,
      int count,
      List<AssumedClaim> assumed,
      @Nullable Run older) {
    return new Run(pod, count, false, members, first, assumed, older);
  }

  /** Returns simulated pods as a chain that any number of new nodes can start from. */
  public static @Nullable Run chainOf(List<Pod> pods) {
    Run newest = null;
    for (Pod pod : pods) {
      newest = new Run(pod, 1, false, null, 0, List.of(), newest);
    }
    return newest;
  }

  Run after(@Nullable Run otherOlder) {
    return new Run(pod, count, named, members, firstMember, assumed, otherOlder);
  }

  /** Returns a pod that stands for all in the run. */
  public Pod pod() {
    return pod;
  }

  public int count() {
    return count;
  }

  public Pod member(int index) {
    return members == null ? pod : members.get(firstMember + index);
  }

  public @Nullable Run older() {
    return older;
  }

  public boolean isNamed() {
    return named;
  }

  List<AssumedClaim> assumed() {
    return assumed;
  }
}
