package dev.headroom.core;

import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * A number of copies of one pod: a Deployment, a StatefulSet, a Job, or a bare pod.
 *
 * @param kind the Kubernetes kind; a {@value #BARE_POD} keeps its own name
 * @param template the pod as admitted, under the workload's namespace and name
 */
public record Workload(String kind, Pod template, int replicas) {
  /** The kind of a workload that is a single pod. */
  public static final String BARE_POD = "Pod";

  /**
   * Checks the count.
   *
   * @throws IllegalArgumentException if it is negative
   */
  public Workload {
    if (replicas < 0) {
      throw new IllegalArgumentException(
          template.id() + ": replicas must not be negative, but is " + replicas);
    }
  }

  /** Returns a Deployment of a pod. */
  public static Workload of(Pod template, int replicas) {
    return new Workload("Deployment", template, replicas);
  }

  /** Returns {@code namespace/name}. */
  public String id() {
    return template.id();
  }

  /**
   * Returns the pods, named {@code name-0} onwards, as a view that makes each on demand. They are
   * dealt into gangs as {@link GangMember#perGang} says. Where the template has {@link
   * ReplicaLabels}, each pod has its own, and none is numbered below the template.
   */
  public List<Pod> pods() {
    return pods(0);
  }

  /** Returns the pods like {@link #pods()}, but numbered from a given ordinal. */
  public List<Pod> pods(long firstOrdinal) {
    return kind.equals(BARE_POD) && replicas == 1 && firstOrdinal == 0
        ? List.of(template)
        : new Replicas(template, firstOrdinal, replicas);
  }

  private static final class Replicas extends AbstractList<Pod> implements RandomAccess {
    private final Pod template;
    private final boolean indexed;
    private final long firstOrdinal;
    private final int size;
    private final @Nullable GangMember member;

    /** The template of the gang that was last asked for; a race only makes it twice. */
    private Pod inGang;

    Replicas(Pod template, long firstOrdinal, int size) {
      this.template = template;
      long index = ReplicaLabels.index(template);
      this.indexed = index >= 0;
      this.firstOrdinal = indexed ? Math.max(firstOrdinal, index) : firstOrdinal;
      this.size = size;
      this.member = GangMember.of(template);
      this.inGang = template;
    }

    @Override
    public Pod get(int index) {
      long ordinal = firstOrdinal + Objects.checkIndex(index, size);
      Pod like = templateOf(index);
      return indexed
          ? ReplicaLabels.replica(like, ordinal)
          : like.named(template.name() + "-" + ordinal);
    }

    private Pod templateOf(int index) {
      if (member == null || member.perGang() == 0) {
        return template;
      }
      GangMember own = member.inGang(member.index() + Math.max(0, index) / member.perGang());
      Pod latest = inGang;
      if (!own.equals(GangMember.of(latest))) {
        latest = own.enrol(template);
        inGang = latest;
      }
      return latest;
    }

    @Override
    public int size() {
      return size;
    }
  }
}
