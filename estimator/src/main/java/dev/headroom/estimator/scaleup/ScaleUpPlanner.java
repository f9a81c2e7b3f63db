package dev.headroom.estimator.scaleup;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.Budget;
import dev.headroom.estimator.internal.Simulation;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import java.time.Instant;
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
  private final ExpanderChain expanders;
  private final ExpanderChain mostPodsFirst;
  private final PackingMode packing;
  private final Workers workers;
  private final Limits limits;

  private ScaleUpPlanner(Builder builder) {
    this.checker = builder.checker;
    this.expanders = new ExpanderChain(builder.expanders);
    this.mostPodsFirst =
        new ExpanderChain(
            Stream.concat(Stream.of(Expander.MOST_PODS), builder.expanders.stream()).toList());
    this.packing = builder.packing;
    this.workers = new Workers(builder.executor);
    this.limits = builder.limits;
  }

  /** Starts a first-fit planner with the expanders priority, price and least-waste. */
  public static Builder builder(PredicateChecker checker) {
    return new Builder(checker);
  }

  /**
   * Returns the plan for a request.
   *
   * @throws IllegalArgumentException if it has more than {@value #MAX_REPLICAS} replicas, or more
   *     upcoming nodes than can be simulated
   */
  public ScaleUpPlan plan(ClusterSnapshot snapshot, ScaleUpRequest request) {
    try (Simulation simulation = new Simulation(snapshot, checker, new Budget(limits))) {
      Inventory inventory = new Inventory(simulation, request);
      Intake intake = new Intake(inventory, request);
      Draft draft = draft(inventory, intake.all());
      Shortfall shortfall = Shortfall.of(draft);
      if (!request.allOrNothing()) {
        return PlanReport.of(draft, shortfall, intake, List.of());
      }
      boolean bindsPending = request.workloads().isEmpty();
      Set<Pod> unbound = bindsPending ? Set.of() : new HashSet<>(request.pods());
      long missing =
          shortfall.pods().stream().filter(each -> !unbound.contains(each.pod())).count();
      if (missing == 0) {
        return PlanReport.of(draft, shortfall, intake, List.of());
      }
      Draft without = draft(inventory, bindsPending ? List.of() : intake.pending());
      return PlanReport.of(
          without,
          Shortfall.of(without)
              .with(bindsPending ? intake.pending() : intake.replicas(), shortfall),
          intake,
          List.of(
              "all-or-nothing: there is no place for "
                  + missing
                  + " of the pods, so none is placed"));
    }
  }

  private Draft draft(Inventory inventory, List<PodGroup> pods) {
    Draft draft = Draft.firstFit(inventory, new Rounds(inventory, expanders, workers, true), pods);
    if (draft.packed().leftovers().stream()
        .anyMatch(g -> !Waiting.spreadKeys(g.pods().get(0)).isEmpty())) {
      // A zone that was opened and cannot grow holds all the others back.
      Draft unbalanced =
          Draft.firstFit(inventory, new Rounds(inventory, mostPodsFirst, workers, false), pods);
      draft = unbalanced.isCoveredBy(draft.packed()) ? draft : unbalanced;
    }
    return packing.repack(draft);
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
    ScaleUpRequest request =
        ScaleUpRequest.builder().groups(groups).clusterLimits(clusterLimits).now(now).build();
    try (Simulation simulation = new Simulation(snapshot, checker, new Budget(limits))) {
      return Growth.count(new Inventory(simulation, request), pod);
    }
  }

  /** Builds a {@link ScaleUpPlanner}. Not thread-safe. */
  public static final class Builder {
    private final PredicateChecker checker;
    private List<Expander> expanders =
        List.of(Expander.PRIORITY, Expander.PRICE, Expander.LEAST_WASTE);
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
      return new ScaleUpPlanner(this);
    }
  }
}
