package dev.headroom.estimator.fleet;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.internal.ResourceSum;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.NodeInfo;
import java.util.ArrayList;
import java.util.List;

/**
 * What the general estimator knows of a cluster: Karmada's {@code status.resourceSummary}.
 *
 * @param allocatable the sum over all nodes
 * @param allocated the requests of the pods on nodes, and their number
 * @param allocating the same for pods that wait for a node
 * @param grades the nodes by how much they have free, smallest first; empty without resource models
 */
public record ResourceSummary(
    Resources allocatable, Resources allocated, Resources allocating, List<Grade> grades) {
  /** The most nodes that the grades may count in all. */
  public static final int MAX_GRADED_NODES = 200_000;

  /** Karmada's default resource models: each grade's least free CPU and memory. */
  public static final List<Resources> DEFAULT_MODELS =
      List.of(
          model(0, 0),
          model(1, 4),
          model(2, 16),
          model(4, 32),
          model(8, 64),
          model(16, 128),
          model(32, 256),
          model(64, 512),
          model(128, 1024));

  /** A number of nodes that each have at least so much free. */
  public record Grade(Resources minimum, int nodes) {
    /** Refuses a negative count with an {@link IllegalArgumentException}. */
    public Grade {
      if (nodes < 0) {
        throw new IllegalArgumentException("a grade cannot have " + nodes + " nodes");
      }
    }
  }

  /** Refuses more than {@link #MAX_GRADED_NODES} with an {@link IllegalArgumentException}. */
  public ResourceSummary {
    grades = List.copyOf(grades);
    long nodes = grades.stream().mapToLong(Grade::nodes).sum();
    if (nodes > MAX_GRADED_NODES) {
      throw new IllegalArgumentException(
          "the grades count " + nodes + " nodes; the limit is " + MAX_GRADED_NODES);
    }
  }

  /** Sums up a cluster, without grades. O(nodes + pending pods). */
  public static ResourceSummary of(ClusterView cluster, List<Pod> pending) {
    return of(cluster, pending, List.of());
  }

  /**
   * Sums up a cluster, and puts each node that has a free pod slot in the highest grade whose
   * minimums it has free. O(nodes × grades + pending pods).
   *
   * @param models each grade's minimums, smallest first, such as {@link #DEFAULT_MODELS}
   */
  public static ResourceSummary of(ClusterView cluster, List<Pod> pending, List<Resources> models) {
    ResourceSum allocatable = new ResourceSum();
    ResourceSum allocated = new ResourceSum();
    ResourceSum allocating = new ResourceSum();
    int[] counts = new int[models.size()];
    for (NodeInfo info : cluster.nodes()) {
      Resources held = info.requested().with(Resources.PODS, info.podCount());
      allocatable.add(info.node().allocatable(), 1);
      allocated.add(held, 1);
      int grade = gradeOf(info.node().allocatable().minus(held), models);
      if (grade >= 0) {
        counts[grade]++;
      }
    }
    pending.forEach(pod -> allocating.addPods(pod, 1));
    List<Grade> grades = new ArrayList<>();
    for (int grade = 0; grade < counts.length; grade++) {
      grades.add(new Grade(models.get(grade), counts[grade]));
    }
    return new ResourceSummary(allocatable.total(), allocated.total(), allocating.total(), grades);
  }

  /** Returns what is neither allocated nor about to be, never below 0. */
  public Resources available() {
    return allocatable.minus(allocated).minus(allocating);
  }

  private static int gradeOf(Resources free, List<Resources> models) {
    int grade = free.get(Resources.PODS) > 0 ? models.size() - 1 : -1;
    while (grade >= 0 && !covers(free, models.get(grade))) {
      grade--;
    }
    return grade;
  }

  private static boolean covers(Resources free, Resources minimum) {
    return minimum.names().stream().allMatch(name -> free.get(name) >= minimum.get(name));
  }

  private static Resources model(long cores, long gibibytes) {
    return Resources.NONE.with(Resources.CPU, cores * 1000).with(Resources.MEMORY, gibibytes << 30);
  }
}
