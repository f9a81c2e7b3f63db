package dev.headroom.estimator.fleet;

import dev.headroom.core.Cluster;
import dev.headroom.core.Container;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.core.Workload;
import dev.headroom.estimator.internal.ResourceSum;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Answers from a {@link ResourceSummary}, by requests alone. Without grades it divides what is
 * available in the whole cluster, which overlooks fragmentation. With grades it packs nodes that
 * each have their grade's minimums, and the summary bounds what the grades do not model.
 *
 * <p>Immutable and thread-safe. A call is O(resources) without grades, and O(nodes) with them.
 */
public final class GeneralEstimator implements CapacityEstimator {
  private static final int SLOTS_PER_GRADED_NODE = 110;

  /** The answer must come even when every other estimator has used up the time. */
  private static final Duration UNHURRIED = Duration.ofDays(1);

  private final Resources available;
  private final Set<String> modelled = new HashSet<>();
  private final @Nullable CapacityEstimator graded;

  /** Makes an estimator. O(graded nodes). */
  public GeneralEstimator(ResourceSummary summary) {
    available = summary.available();
    List<Node> nodes = new ArrayList<>();
    for (ResourceSummary.Grade grade : summary.grades()) {
      modelled.addAll(grade.minimum().only(name -> !name.equals(Resources.PODS)).names());
      Resources free = grade.minimum().with(Resources.PODS, SLOTS_PER_GRADED_NODE);
      for (int i = 0; i < grade.nodes(); i++) {
        nodes.add(Node.builder("graded-" + nodes.size()).allocatable(free).build());
      }
    }
    graded =
        summary.grades().isEmpty()
            ? null
            : AccurateEstimator.of(ClusterMirror.of(Cluster.of(nodes, List.of())));
  }

  @Override
  public int maxReplicas(Pod pod, List<Workload> assumed, Duration timeLeft) {
    int bound = summaryBound(List.of(Workload.of(pod, 1)), assumed, modelled);
    return graded == null || bound == 0
        ? bound
        : Math.min(bound, graded.maxReplicas(modelledPart(pod), modelledPart(assumed), UNHURRIED));
  }

  @Override
  public int maxSets(List<Workload> components, List<Workload> assumed, Duration timeLeft) {
    int bound = summaryBound(components, assumed, Set.of());
    return graded == null || bound == 0
        ? bound
        : Math.min(
            bound, graded.maxSets(modelledPart(components), modelledPart(assumed), UNHURRIED));
  }

  private int summaryBound(List<Workload> set, List<Workload> assumed, Set<String> unbounded) {
    Resources left = available.minus(tally(assumed).total());
    long sets =
        tally(set).timesWithin(name -> unbounded.contains(name) ? Long.MAX_VALUE : left.get(name));
    return (int) Math.min(Math.min(sets, left.get(Resources.PODS)), Integer.MAX_VALUE);
  }

  private static ResourceSum tally(List<Workload> workloads) {
    ResourceSum tally = new ResourceSum();
    workloads.forEach(each -> tally.addPods(each.template(), each.replicas()));
    return tally;
  }

  private List<Workload> modelledPart(List<Workload> workloads) {
    return workloads.stream()
        .map(each -> Workload.of(modelledPart(each.template()), each.replicas()))
        .toList();
  }

  private Pod modelledPart(Pod pod) {
    Container requests = Container.of(pod.spec().requests().only(modelled::contains));
    return Pod.builder(pod.name()).editSpec(spec -> spec.container(requests)).build();
  }
}
