package dev.headroom.estimator.binpacking;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.Packer;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.internal.scheduling.SizeOrder;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import java.util.Collection;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Packs pods onto new nodes of one template, first-fit decreasing over all resources. The cluster's
 * own nodes take no pods, but count for affinity and spread.
 *
 * <p>Immutable and thread-safe. The cost grows with the number of (group, node) pairs in the
 * result, not with the number of pods, unless a plugin cannot count.
 */
public final class BinpackingEstimator {
  private static final Logger LOG = LoggerFactory.getLogger(BinpackingEstimator.class);

  private final PredicateChecker checker;
  private final Limits limits;

  /** Makes an estimator with the default limits. */
  public BinpackingEstimator(PredicateChecker checker) {
    this(checker, Limits.DEFAULT);
  }

  /** Makes an estimator that stops at limits on nodes and time. */
  public BinpackingEstimator(PredicateChecker checker, Limits limits) {
    this.checker = checker;
    this.limits = limits;
  }

  /**
   * Sorts pods into groups that schedule alike in this cluster and on this template: a label
   * separates two pods only if some selector reads it. O(pods).
   */
  public List<PodGroup> group(
      ClusterSnapshot snapshot, Collection<Pod> pods, NodeTemplate template) {
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      return simulation.group(pods, template.daemons());
    }
  }

  /** Packs pods, grouping them first. */
  public BinpackingEstimate estimate(
      ClusterSnapshot snapshot, Collection<Pod> pods, NodeTemplate template) {
    return estimateGroups(snapshot, group(snapshot, pods, template), template);
  }

  /** Packs pods that are already grouped. */
  public BinpackingEstimate estimateGroups(
      ClusterSnapshot snapshot, List<PodGroup> groups, NodeTemplate template) {
    List<Blueprint> blueprints = List.of(new Blueprint(template));
    List<PodGroup> ordered =
        SizeOrder.largestFirst(groups, group -> group, template.node().allocatable());
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      Packer packer = new Packer(simulation, new int[0]);
      Packed packed =
          packer.pack(
              scheduler ->
                  scheduler.place(new PodQueue(ordered).endingTheQuestion(), entry -> blueprints));
      LOG.debug(
          "Packed {} pods on {} nodes like {}",
          packed.placements().size(),
          packed.nodes().size(),
          template.node());
      return new BinpackingEstimate(
          packed.nodes().stream().map(Packed.Opened::node).toList(),
          packed.placements().expand(Placement::new),
          packer.inspect(
              packed, List.of(), scheduler -> scheduler.explain(packed.leftovers(), blueprints)),
          packed.stoppedBy(simulation.deadline()),
          simulation.warningsAbout(groups));
    }
  }
}
