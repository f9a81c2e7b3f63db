package dev.headroom.estimator.scaleup;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.internal.scheduling.Workers;
import dev.headroom.estimator.scaleup.internal.plan.CandidatePlan;
import dev.headroom.estimator.scaleup.internal.plan.Expendables;
import dev.headroom.estimator.scaleup.internal.plan.FirstFitSearch;
import dev.headroom.estimator.scaleup.internal.plan.Growth;
import dev.headroom.estimator.scaleup.internal.plan.PlanReport;
import dev.headroom.estimator.scaleup.internal.plan.PodsToPlan;
import dev.headroom.estimator.scaleup.internal.plan.Shortfall;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans which nodes to add, across all node groups at once.
 *
 * <pre>{@code
 * ScaleUpPlan plan = ScaleUpPlanner.builder(PredicateChecker.standard()).build()
 *     .plan(snapshot, ScaleUpRequest.builder().pods(cluster.pendingPods()).groups(groups).build());
 * }</pre>
 *
 * <p><b>Threading.</b> Immutable: one planner serves any number of threads, each with its own
 * snapshot. No method changes the snapshot. An interrupt ends one with a {@link
 * java.util.concurrent.CancellationException}.
 *
 * <p><b>Cost.</b> One pass over the cluster's pods, and in each round one binpacking for each group
 * whose pods have changed. There are seldom more rounds than groups.
 */
public final class ScaleUpPlanner {
  /** The most replicas that the workloads of one request may have in all. */
  public static final int MAX_REPLICAS = 1_000_000;

  private final PredicateChecker checker;
  private final List<Expander> chain;
  private final PackingMode packing;
  private final Workers workers;
  private final Limits limits;

  private ScaleUpPlanner(
      PredicateChecker checker,
      List<Expander> chain,
      PackingMode packing,
      Workers workers,
      Limits limits) {
    this.checker = checker;
    this.chain = chain;
    this.packing = packing;
    this.workers = workers;
    this.limits = limits;
  }

  /** Returns this planner with a {@linkplain Limits#withDeadline deadline} among its limits. */
  public ScaleUpPlanner withDeadline(Instant end, InstantSource clock) {
    return new ScaleUpPlanner(checker, chain, packing, workers, limits.withDeadline(end, clock));
  }

  /** Starts a first-fit planner with the expanders priority, price and least-waste. */
  public static Builder builder(PredicateChecker checker) {
    return new Builder(checker);
  }

  /**
   * Returns the plan for a request.
   *
   * @throws IllegalArgumentException if it has a pod twice or one that is on a node, more than
   *     {@value #MAX_REPLICAS} replicas, or more upcoming nodes than can be simulated
   */
  public ScaleUpPlan plan(ClusterSnapshot snapshot, ScaleUpRequest request) {
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      NodeSupply supply = new NodeSupply(simulation, request);
      PodsToPlan toPlan = new PodsToPlan(supply, request);
      Expendables expendables =
          new Expendables(simulation, request.expendableBelow(), toPlan.all());
      FirstFitSearch search = new FirstFitSearch(supply, chain, workers);
      CandidatePlan draft =
          packing.plan(
              search, toPlan.all(), request.allOrNothing() ? toPlan.replicas() : List.of());
      Shortfall shortfall = Shortfall.of(draft);

      boolean bindsPending = request.workloads().isEmpty();
      Set<Pod> unbound =
          request.allOrNothing() && !bindsPending
              ? new HashSet<>(supply.requestedPods())
              : Set.of();
      long missing =
          request.allOrNothing()
              ? shortfall.pods().stream().filter(each -> !unbound.contains(each.pod())).count()
              : 0;
      if (missing == 0) {
        return PlanReport.of(draft, shortfall, toPlan, expendables.warnings(draft.packed()));
      }
      CandidatePlan without =
          packing.plan(search, bindsPending ? List.of() : toPlan.pending(), List.of());
      return PlanReport.of(
          without,
          Shortfall.of(without)
              .with(bindsPending ? toPlan.pending() : toPlan.replicas(), shortfall),
          toPlan,
          Stream.concat(
                  Stream.of(
                      "all-or-nothing: there is no place for "
                          + missing
                          + " of the pods, so none is placed"),
                  expendables.warnings(without.packed()).stream())
              .toList());
    }
  }

  /**
   * Counts the copies of a pod that fit once each group that can take it has grown as far as the
   * limits allow. O(the cluster's pods + the nodes added).
   *
   * @param now see {@link ScaleUpRequest#now}
   * @throws IllegalArgumentException if two groups have one name
   */
  public GrownReplicas replicasWithGrowth(
      ClusterSnapshot snapshot,
      Pod pod,
      List<NodeGroup> groups,
      ClusterLimits clusterLimits,
      @Nullable Instant now) {
    return replicasOfEachWithGrowth(snapshot, List.of(pod), groups, clusterLimits, now).get(0);
  }

  /**
   * Returns {@link #replicasWithGrowth} for each of some pods, taken alone, within one time limit.
   * Pods that suit the same groups share the work of adding the nodes, and the planner's executor
   * counts several at once.
   */
  public List<GrownReplicas> replicasOfEachWithGrowth(
      ClusterSnapshot snapshot,
      List<Pod> pods,
      List<NodeGroup> groups,
      ClusterLimits clusterLimits,
      @Nullable Instant now) {
    ScaleUpRequest request =
        ScaleUpRequest.builder().groups(groups).clusterLimits(clusterLimits).now(now).build();
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(limits))) {
      return Growth.count(simulation, request, pods, workers);
    }
  }

  /** Builds a {@link ScaleUpPlanner}. Not thread-safe. */
  public static final class Builder {
    private final PredicateChecker checker;
    private List<Expander> expanders = FirstFitSearch.USUAL_CHAIN;
    private PackingMode packing = PackingMode.firstFit();
    private @Nullable Executor executor;
    private Limits limits = Limits.DEFAULT;

    private Builder(PredicateChecker checker) {
      this.checker = checker;
    }

    /**
     * Sets the chain of expanders. Ties go to the smallest nodes in all, then to the first group.
     */
    public Builder expanders(List<Expander> chain) {
      expanders = List.copyOf(chain);
      return this;
    }

    /** Sets how pods are laid out. */
    public Builder packing(PackingMode mode) {
      packing = mode;
      return this;
    }

    /** Lets groups be tried in parallel, with the same result. Plugins must then be thread-safe. */
    public Builder executor(Executor threads) {
      executor = threads;
      return this;
    }

    /** Sets the limits on new nodes and time, and on the replicas counted with growth. */
    public Builder limits(Limits value) {
      limits = value;
      return this;
    }

    /** Returns the planner. */
    public ScaleUpPlanner build() {
      return new ScaleUpPlanner(checker, expanders, packing, new Workers(executor), limits);
    }
  }
}
