package dev.headroom.estimator.internal;

import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.StopReason;
import dev.headroom.predicates.internal.PodCheck;
import dev.headroom.predicates.internal.ReasonCounts;
import dev.headroom.predicates.internal.ResourceRule;
import dev.headroom.predicates.internal.Rule;
import dev.headroom.snapshot.internal.DeltaState;
import dev.headroom.snapshot.internal.NodeState;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The copies of one pod that first-fit puts on each node of a simulation. */
public final class Copies {
  /** Each step stays in the journal until the revert, so this bounds memory as well as time. */
  public static final int MAX_STEPS = 1_000_000;

  private final Simulation simulation;
  private final List<Pod> replicas;
  private final int[] bySlot;
  private int total;
  private boolean placed;
  private @Nullable StopReason stoppedBy;

  private Copies(Simulation simulation, Pod pod) {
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
  public static Copies count(Simulation simulation, Pod pod, int most) {
    Copies copies = new Copies(simulation, pod);
    if (!copies.countByArithmetic(most)) {
      Arrays.fill(copies.bySlot, 0);
      copies.countByPlacing(most);
    }
    return copies;
  }

  private boolean countByArithmetic(int most) {
    DeltaState state = simulation.state();
    PodCheck check = simulation.prepare(replicas.get(0));
    Rule coupling = null;
    for (Rule rule : check.rules()) {
      if (rule.couplesNodes(state)) {
        if (coupling != null) {
          return false;
        }
        coupling = rule;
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
    if (check.rules().stream().anyMatch(ResourceRule.class::isInstance)) {
      // That rule finds no pod slots where there is no node.
      Arrays.fill(bySlot, Rule.UNLIMITED);
    } else {
      state.nodes().forEach(node -> bySlot[node.slot()] = Rule.UNLIMITED);
    }
    for (Rule rule : check.rules()) {
      rule.limit(state, bySlot);
    }
    for (Pod nominated : state.nominations().all()) {
      NodeState node = state.node(nominated.status().nominatedNode());
      if (node != null && bySlot[node.slot()] > 0 && check.isHeld(node)) {
        if (check.dependsOnOtherNodes()) {
          return false;
        }
        bySlot[node.slot()] = check.accepts(node) ? check.room(node) : 0;
      }
    }
    return true;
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

  private void countByPlacing(int most) {
    placed = true;
    total = 0;
    if (most > 0) {
      Candidates all = new Candidates(simulation.state(), simulation.slots());
      FirstFit fit =
          new FirstFit(
              simulation,
              all,
              replicas.subList(0, most),
              (first, count, position, node) -> bySlot[node.slot()] += count);
      int steps = 0;
      while (steps < MAX_STEPS && fit.step()) {
        steps++;
      }
      total = fit.next();
      if (!fit.isDone() && steps < MAX_STEPS) {
        stoppedBy = simulation.budget().ranOut() ? StopReason.TIME_LIMIT : null;
        return;
      }
    }
    stoppedBy =
        simulation.checker().findNode(simulation.snapshot(), next()).isPresent()
            ? StopReason.REPLICA_LIMIT
            : null;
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

  public Map<String, Integer> byNode() {
    return CountsByNode.of(simulation.state(), bySlot);
  }

  /** Returns how many nodes give each reason against one more copy. */
  public Map<String, Integer> reasonsAgainstNext() {
    DeltaState state = simulation.state();
    ReasonCounts foreseen = placed ? null : simulation.prepare(next()).reasonsAfter(state, bySlot);
    if (foreseen != null) {
      return foreseen.toMap();
    }
    place();
    return simulation.reasons(next(), state.occupiedSlots()).toMap();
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
