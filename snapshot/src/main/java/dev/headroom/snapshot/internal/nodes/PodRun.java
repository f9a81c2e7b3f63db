package dev.headroom.snapshot.internal.nodes;

import dev.headroom.core.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pods of one shape that were put on a node in one step, linked to the runs that came before. The
 * chain is immutable, so versions of a node, branches and nodes of one template all share it.
 */
public final class PodRun {
  private final Pod pod;
  private final int count;
  private final boolean named;
  private final @Nullable List<Pod> members;
  private final int firstMember;
  private final List<? extends Assumption> assumed;
  private final @Nullable PodRun older;

  private PodRun(
      Pod pod,
      int count,
      boolean named,
      @Nullable List<Pod> members,
      int firstMember,
      List<? extends Assumption> assumed,
      @Nullable PodRun older) {
    this.pod = pod;
    this.count = count;
    this.named = named;
    this.members = members;
    this.firstMember = firstMember;
    this.assumed = assumed;
    this.older = older;
  }

  /** One pod that can be looked up by name. */
  public static PodRun named(Pod pod, List<? extends Assumption> assumed, @Nullable PodRun older) {
    return new PodRun(pod, 1, true, null, 0, assumed, older);
  }

  /** A slice of simulated pods, which are not registered by name; {@code pod} stands for them. */
  public static PodRun simulated(
      Pod pod,
      List<Pod> members,
      int first,
      int count,
      List<? extends Assumption> assumed,
      @Nullable PodRun older) {
    return new PodRun(pod, count, false, members, first, assumed, older);
  }

  /** Returns simulated pods as a chain that any number of new nodes can start from. */
  public static @Nullable PodRun chainOf(List<Pod> pods) {
    PodRun newest = null;
    for (Pod pod : pods) {
      newest = new PodRun(pod, 1, false, null, 0, List.of(), newest);
    }
    return newest;
  }

  PodRun after(@Nullable PodRun otherOlder) {
    return new PodRun(pod, count, named, members, firstMember, assumed, otherOlder);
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

  public @Nullable PodRun older() {
    return older;
  }

  public boolean isNamed() {
    return named;
  }

  public List<? extends Assumption> assumed() {
    return assumed;
  }
}
