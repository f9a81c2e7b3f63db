package dev.headroom.estimator.internal.counting;

import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.preemption.Preemptions;
import dev.headroom.estimator.internal.scheduling.Backtracking;
import dev.headroom.estimator.internal.scheduling.FirstFit;
import dev.headroom.estimator.internal.scheduling.NodePicker;
import dev.headroom.estimator.internal.scheduling.SchedulingCycle;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.predicates.Reasons;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The copies of one pod that first-fit puts on each node of a simulation. */
public final class ReplicaCounter {
  /** Each step stays in the journal until the revert, so this bounds memory as well as time. */
  public static final int MAX_STEPS = 1_000_000;

  private static final int MAX_FIRST_NODES = 32;

  private final Simulation simulation;
  private final List<Pod> replicas;
  private final int[] bySlot;
  private int total;
  private boolean placed;
  private @Nullable StopReason stoppedBy;

  private ReplicaCounter(Simulation simulation, Pod pod) {
    this.simulation = simulation;
    this.replicas = replicasOf(pod);
    this.bySlot = new int[simulation.state().slotLimit()];
  }

  /**
   * Returns an endless supply of new pods like one, named so that no claim of a real pod is taken
   * for theirs.
   */
  public static List<Pod> replicasOf(Pod pod) {
    Pod fresh =
        pod.replacement().toBuilder()
            .name(pod.name() + "-replica")
            .nodeName(pod.nodeName())
            .build();
    return Workload.of(fresh, Integer.MAX_VALUE).pods();
  }

  /** Counts up to {@code most} copies. They may or may not be in the snapshot afterwards. */
  public static ReplicaCounter count(Simulation simulation, Pod pod, int most) {
    return count(simulation, pod, most, most);
  }

  /** Likewise, but stops at a lower number where the copies must be placed to be counted. */
  public static ReplicaCounter count(Simulation simulation, Pod pod, int most, int mostPlaced) {
    ReplicaCounter copies = new ReplicaCounter(simulation, pod);
    if (copies.mayPreempt() || simulation.tellsApart(pod) || !copies.countByArithmetic(most)) {
      Arrays.fill(copies.bySlot, 0);
      int limit = Math.min(most, mostPlaced);
      copies.countByPlacing(
          limit,
          pod.spec().podAffinity().isEmpty() ? NodePicker.NONE : copies.bestFirstNode(pod, limit));
    }
    return copies;
  }

  private boolean mayPreempt() {
    Preemptions preemptions = simulation.preemptions();
    return preemptions != null && preemptions.mayHelp(replicas.get(0));
  }

  /** Under affinity, the first copy's node decides where the others may go. */
  private int bestFirstNode(Pod pod, int most) {
    Pod first = replicas.get(0);
    List<NodeState> feasible =
        Backtracking.promising(simulation, simulation.state().nodes(), first, first);
    int best = NodePicker.NONE;
    int mostCopies = 0;
    IntStream tried =
        IntStream.concat(
            feasible.stream().mapToInt(NodeState::slot).min().stream(),
            feasible.stream().limit(MAX_FIRST_NODES).mapToInt(NodeState::slot));
    for (int slot : tried.distinct().sorted().toArray()) {
      try (Fork unused = simulation.snapshot().openFork()) {
        ReplicaCounter trial = new ReplicaCounter(simulation, pod);
        trial.countByPlacing(most, slot);
        if (trial.total > mostCopies) {
          best = slot;
          mostCopies = trial.total;
        }
      }
    }
    return best;
  }

  private boolean countByArithmetic(int most) {
    DeltaState state = simulation.state();
    PodCheck check = simulation.prepare(replicas.get(0));
    BulkCounting coupling = null;
    for (Constraint constraint : check.constraints()) {
      if (constraint.bulk().couplesNodes(state)) {
        if (coupling != null) {
          return false;
        }
        coupling = constraint.bulk();
      }
    }
    if (check.expires()
        || !limitByNode(check)
        || (coupling != null && !coupling.share(state, bySlot))) {
      return false;
    }
    long sum = 0;
    for (int copies : bySlot) {
      sum += copies;
    }
    if (sum > Integer.MAX_VALUE / 2) {
      sum -= keepPodCountsInRange();
    }
    total = (int) Math.min(sum, most);
    if (sum > most) {
      if (coupling != null && most <= MAX_STEPS) {
        return false;
      }
      keepFirst(most);
    }
    return true;
  }

  private boolean limitByNode(PodCheck check) {
    DeltaState state = simulation.state();
    if (check.demand() != null) {
      // The demand finds no pod slots where there is no node.
      Arrays.fill(bySlot, Constraint.UNLIMITED);
    } else {
      state.nodes().forEach(node -> bySlot[node.slot()] = Constraint.UNLIMITED);
    }
    for (Constraint constraint : check.constraints()) {
      if (!constraint.bulk().limit(state, bySlot)) {
        limitOneByOne(constraint);
      }
    }
    for (Pod nominated : state.nominations().all()) {
      NodeState node = state.node(nominated.status().nominatedNode());
      if (node != null && bySlot[node.slot()] > 0 && check.isHeld(node)) {
        if (check.readsOtherNodes()) {
          return false;
        }
        bySlot[node.slot()] = check.accepts(node) ? check.room(node) : 0;
      }
    }
    return true;
  }

  private void limitOneByOne(Constraint constraint) {
    for (int slot = 0; slot < bySlot.length; slot++) {
      NodeState node = bySlot[slot] > 0 ? simulation.state().at(slot) : null;
      if (node != null) {
        bySlot[slot] = constraint.accepts(node) ? Math.min(bySlot[slot], constraint.room(node)) : 0;
      }
    }
  }

  /**
   * A node's pods are counted in an int, so one that nothing else bounds stops there. Returns the
   * copies cut.
   */
  private long keepPodCountsInRange() {
    long cut = 0;
    for (NodeState node : simulation.state().nodes()) {
      int most = Integer.MAX_VALUE - node.podCount();
      if (bySlot[node.slot()] >= most) {
        cut += bySlot[node.slot()] - most;
        bySlot[node.slot()] = most;
        stoppedBy = StopReason.REPLICA_LIMIT;
      }
    }
    return cut;
  }

  private void keepFirst(int most) {
    stoppedBy = StopReason.REPLICA_LIMIT;
    int left = most;
    for (int slot = 0; slot < bySlot.length; slot++) {
      bySlot[slot] = Math.min(bySlot[slot], left);
      left -= bySlot[slot];
    }
  }

  private void countByPlacing(int most, int firstSlot) {
    placed = true;
    total = 0;
    if (most > 0) {
      SchedulingCycle fit =
          new SchedulingCycle(
              simulation,
              replicas,
              0,
              most,
              (check, first, count, node) -> bySlot[node.slot()] += count);
      if (firstSlot != NodePicker.NONE) {
        fit.among(new FirstFit(simulation, new int[] {firstSlot}), NodePicker.EVERY_SLOT).step(1);
      }
      fit.among(new FirstFit(simulation, simulation.slots()), NodePicker.EVERY_SLOT);
      int steps = 0;
      while (steps < MAX_STEPS && fit.step(most)) {
        steps++;
      }
      total = fit.next();
      if (!fit.isDone() && steps < MAX_STEPS) {
        stoppedBy = simulation.deadline().ranOut() ? StopReason.TIME_LIMIT : null;
        return;
      }
    }
    try (Fork unused = simulation.snapshot().openFork()) {
      boolean more =
          simulation.checker().findNode(simulation.snapshot(), next()).isPresent()
              || (mayPreempt()
                  && new SchedulingCycle(
                          simulation, List.of(next()), 0, 1, (check, first, count, node) -> {})
                      .among(new FirstFit(simulation, simulation.slots()), NodePicker.EVERY_SLOT)
                      .step(1));
      stoppedBy = more ? StopReason.REPLICA_LIMIT : simulation.deadline().stoppedBy().orElse(null);
    }
  }

  private Pod next() {
    return replicas.get(Math.min(total, replicas.size() - 1));
  }

  public int total() {
    return total;
  }

  public Optional<StopReason> stoppedBy() {
    return Optional.ofNullable(stoppedBy);
  }

  /** Counts the copies that the nodes and the quotas allow, and says why no more fit. */
  public static ReplicaEstimate estimate(Simulation simulation, Pod pod) {
    List<String> warnings = new ArrayList<>(simulation.checker().warnings(pod));
    if (simulation.deadline().isSpent()) {
      return new ReplicaEstimate(
          0,
          Map.of(),
          Map.of(),
          Optional.empty(),
          simulation.deadline().stoppedBy(),
          List.copyOf(warnings));
    }
    QuotaCap quota = new QuotaCap(Quotas.limit(simulation.snapshot(), pod));
    warnings.addAll(Departures.settle(simulation));
    simulation.allowPreemption();
    ReplicaCounter copies = count(simulation, pod, quota.most(simulation.deadline().limits()));
    return new ReplicaEstimate(
        copies.total,
        CountsByNode.of(simulation.state(), copies.bySlot),
        copies.reasonsAgainstNext(),
        quota.reachedBy(copies.total),
        quota.cutShort(copies.total, copies.stoppedBy()),
        List.copyOf(warnings),
        List.copyOf(simulation.preempted()));
  }

  private Map<String, Integer> reasonsAgainstNext() {
    DeltaState state = simulation.state();
    Reasons foreseen = placed ? null : simulation.prepare(next()).reasonsAfter(state, bySlot);
    if (foreseen != null) {
      return foreseen;
    }
    place();
    return simulation.reasons(next(), state.occupiedSlots());
  }

  private void place() {
    Pod like = replicas.get(0);
    int first = 0;
    for (int slot = 0; slot < bySlot.length && !placed; slot++) {
      if (bySlot[slot] > 0) {
        simulation.state().addSimulated(simulation.at(slot), like, replicas, first, bySlot[slot]);
        first += bySlot[slot];
      }
    }
    placed = true;
  }
}
