package dev.headroom.estimator.timeline.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.internal.DisruptionBudgetIndex;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.lifecycle.PodStorage;
import dev.headroom.estimator.internal.scheduling.PodWarnings;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.quota.QuotaLimit;
import dev.headroom.estimator.timeline.internal.Replica.State;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster in which the controllers, the scheduler and the kubelets take turns until nothing
 * changes. There is no clock. In each step the controllers whose pods have changed create and
 * delete pods, the scheduler places those that are pending, and then placed pods become ready and
 * deleted ones go. So a deleted pod still holds its room when the pods of its step are placed.
 *
 * <p>It works in the simulation's fork, and costs only what it touches: a namespace's pods are
 * sorted out when the first of them moves.
 */
final class Timeline {
  final Simulation simulation;
  final Order order;

  /** Whether pods may be evicted, so that budgets must be kept up. */
  final boolean evicts;

  final PendingQueue queue;

  /** If set, quotas are only counted. */
  boolean ignoresQuotas;

  private final Census census;
  private final Map<String, Roster> rosters = new LinkedHashMap<>();
  private final Set<Reconciler> dirty = new LinkedHashSet<>();
  private final List<Replica> starting = new ArrayList<>();
  private final List<Replica> terminating = new ArrayList<>();
  private final PodWarnings podWarnings;
  private final Set<String> warnings = new LinkedHashSet<>();

  /** Chosen once, as a workload is either slow to start or slow to stop. */
  private final int pace;

  private @Nullable DisruptionBudgetIndex budgetIndex;
  private int created;
  private int preemptionsSeen;
  private long step = 1;

  Timeline(Simulation simulation, Census census, Order order, boolean evicts) {
    this.simulation = simulation;
    this.census = census;
    this.order = order;
    this.evicts = evicts;
    this.podWarnings = new PodWarnings(simulation.checker());
    this.pace = order.choose(3);
    simulation.keepNames();
    simulation.allowPreemption();
    this.queue = new PendingQueue(simulation, order);
  }

  /** Sets going what is under way: pending pods wait, and what is being deleted goes. */
  void begin() {
    for (Pod pod : census.unsettled()) {
      Replica replica = replicaOf(pod);
      if (replica.state == State.TERMINATING) {
        remove(replica);
      } else {
        queue.add(replica);
      }
    }
    Departures leaving = Departures.in(simulation);
    warnings.addAll(leaving.warnings());
    leaving.nodes().forEach(node -> removeNode(node.name()));
  }

  ClusterObjects objects() {
    return simulation.state().objects();
  }

  DisruptionBudgetIndex budgetIndex() {
    if (budgetIndex == null) {
      budgetIndex = new DisruptionBudgetIndex(objects());
    }
    return budgetIndex;
  }

  Roster roster(String namespace) {
    return rosters.computeIfAbsent(
        namespace, unused -> new Roster(this, namespace, census.of(namespace)));
  }

  Collection<Roster> rosters() {
    return rosters.values();
  }

  private Replica replicaOf(Pod pod) {
    return requireNonNull(roster(pod.namespace()).find(pod.name()));
  }

  NodeState node(String name) {
    return requireNonNull(simulation.state().node(name));
  }

  /** Returns a node's pods, the newest first, but for those that came with a new node. */
  List<Replica> podsOn(String node) {
    List<Replica> pods = new ArrayList<>();
    for (PodRun run = node(node).newest(); run != null; run = run.older()) {
      if (run.isNamed()) {
        pods.add(replicaOf(run.pod()));
      }
    }
    return pods;
  }

  int created() {
    return created;
  }

  long step() {
    return step;
  }

  /** Has a controller act in the next step. */
  void wake(Reconciler reconciler) {
    dirty.add(reconciler);
  }

  /**
   * Creates a pod, or returns null if a quota refuses it.
   *
   * @param pin see {@link Replica#pin}
   */
  @Nullable Replica create(Reconciler owner, Pod pod, String pin) {
    Roster roster = roster(pod.namespace());
    Optional<QuotaLimit> quota = ignoresQuotas ? Optional.empty() : roster.quotas.refusal(pod);
    quota = quota.or(() -> owner.queueRefusal(pod));
    owner.refused = quota.map(limit -> new Reconciler.Refused(pod, limit)).orElse(null);
    if (quota.isPresent()) {
      roster.starved.add(owner);
      return null;
    }
    Replica replica = new Replica(pod, ++created, State.GONE, "");
    replica.owner = owner;
    replica.pin = pin;
    roster.add(replica);
    change(replica, State.PENDING);
    queue.add(replica);
    return replica;
  }

  /** Deletes a pod, which keeps its room until the end of the step at least. */
  void delete(Replica replica) {
    if (replica.state == State.PENDING) {
      remove(replica);
    } else if (replica.isActive()) {
      Pod pod = takeOff(replica);
      simulation
          .state()
          .addPod(node(replica.node), pod.toBuilder().status(pod.status().asTerminating()).build());
      change(replica, State.TERMINATING);
      terminating.add(replica);
    }
  }

  /** Deletes a pod, and has it gone at once. */
  void remove(Replica replica) {
    if (replica.state == State.PENDING) {
      simulation.snapshot().clearNomination(replica.pod.namespace(), replica.pod.name());
    } else {
      takeOff(replica);
    }
    forget(replica);
  }

  private Pod takeOff(Replica replica) {
    NodeState node = node(replica.node);
    PodRun run = requireNonNull(node.find(replica.pod.namespace(), replica.pod.name()));
    simulation.state().removeRun(node, run);
    PodStorage.keep(simulation.snapshot(), replica.pod, replica.node, run.assumed());
    return run.pod();
  }

  private void forget(Replica replica) {
    Roster roster = roster(replica.pod.namespace());
    roster.remove(replica);
    dirty.addAll(roster.starved);
    roster.starved.clear();
    change(replica, State.GONE);
    queue.clusterChanged();
  }

  /** Deletes a node, with whatever is still on it. Its daemon pods are not replaced. */
  void removeNode(String name) {
    List<Replica> pods = podsOn(name);
    pods.forEach(
        replica -> PodStorage.keep(simulation.snapshot(), replica.pod, replica.node, List.of()));
    simulation.state().removeNode(node(name));
    pods.forEach(this::forget);
    queue.pinnedTo(name).forEach(this::remove);
    queue.clusterChanged();
  }

  private void change(Replica replica, State state) {
    State before = replica.state;
    int health = (state == State.READY ? 1 : 0) - (before == State.READY ? 1 : 0);
    replica.state = state;
    for (Budget budget : replica.budgets) {
      budget.healthy += health;
    }
    if (replica.owner != null) {
      replica.owner.changed(replica, before);
      dirty.add(replica.owner);
    }
  }

  /** Plays steps until nothing changes, or time is up. */
  void settle() {
    for (boolean moves = true; moves && !simulation.deadline().isSpent(); step++) {
      reconcile();
      moves = schedule(false);
      moves |= advance() || !dirty.isEmpty();
    }
  }

  /** Gives every pending pod another try, whatever its back-off. Returns whether one was placed. */
  boolean retry() {
    boolean placed = schedule(true);
    if (placed) {
      settle();
    }
    return placed;
  }

  /** A controller acts several times before the scheduler has done anything, or the other way. */
  private void reconcile() {
    do {
      List<Reconciler> turn = order.shuffled(dirty);
      dirty.clear();
      turn.forEach(Reconciler::reconcile);
    } while (!dirty.isEmpty() && !order.flip() && !simulation.deadline().isSpent());
  }

  private boolean schedule(boolean all) {
    List<Placement> placements = queue.schedule(step, all);
    for (Placement placement : placements) {
      Replica replica = replicaOf(placement.pod());
      replica.node = placement.node();
      attachments(replica).placed(replica);
      change(replica, State.STARTING);
      starting.add(replica);
    }
    List<Preemption> made = simulation.preempted();
    for (; preemptionsSeen < made.size(); preemptionsSeen++) {
      for (Pod pod : made.get(preemptionsSeen).victims()) {
        Replica victim = replicaOf(pod);
        PodStorage.keep(simulation.snapshot(), victim.pod, victim.node, List.of());
        forget(victim);
      }
    }
    return !placements.isEmpty();
  }

  /** The kubelets' turn. Returns whether they had anything to do. */
  private boolean advance() {
    starting.removeIf(replica -> replica.state != State.STARTING);
    terminating.removeIf(replica -> replica.state != State.TERMINATING);
    List<Replica> able = new ArrayList<>(starting);
    able.removeIf(each -> !each.claims.isEmpty() && !attachments(each).attach(each));
    boolean starts = !able.isEmpty() && (pace != 1 || terminating.isEmpty());
    boolean stops = !terminating.isEmpty() && (pace != 2 || able.isEmpty());
    if (starts) {
      able.forEach(replica -> change(replica, State.READY));
    }
    if (stops) {
      terminating.forEach(this::remove);
    }
    return starts || stops;
  }

  /** Has an unready pod of the cluster start once it gets its volume. */
  void awaitVolume(Replica replica) {
    replica.state = State.STARTING;
    starting.add(replica);
  }

  private AttachDetach attachments(Replica replica) {
    return roster(replica.pod.namespace()).attachments;
  }

  /** Returns the pods that have a node but wait for a volume, each with the volume. */
  Map<Replica, String> waitingForVolumes() {
    Map<Replica, String> waiting = new LinkedHashMap<>();
    for (Replica replica : starting) {
      if (replica.state == State.STARTING) {
        attachments(replica).obstacle(replica).ifPresent(volume -> waiting.put(replica, volume));
      }
    }
    return waiting;
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  /** Says what a pod that must be placed uses that is not simulated. */
  void warnAbout(Pod pod) {
    podWarnings.addAll(List.of(pod));
  }

  List<String> warnings() {
    return Stream.concat(warnings.stream(), podWarnings.toList().stream()).toList();
  }
}
