package dev.headroom.estimator.fixes;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Proves drafts: it makes their changes in a fork, and has the scheduler place the pods. */
final class Trials {
  /**
   * What a trial does to the cluster, and allows the scheduler.
   *
   * @param slots the present nodes that may take the pods
   * @param groups the most nodes that each group may add, the best group first
   */
  @SuppressWarnings(
      "ArrayRecordComponent") // It is never compared, and the scheduler takes an array.
  record Setting(
      int[] slots, List<Placement> moves, Map<GrowableGroup, Integer> groups, boolean preempts) {
    static Setting on(int... slots) {
      return new Setting(slots, List.of(), Map.of(), false);
    }
  }

  /**
   * A draft with which the pod has a place.
   *
   * @param refusal why the API server would not have it, if it would not
   */
  record Proof(Fix fix, Draft draft, Optional<String> refusal) {
    /** Adds the step that only the trial could put in words. */
    Proof then(Fix.Kind kind, String description, double weight) {
      Draft longer = draft.then(kind, description, weight);
      return new Proof(
          new Fix(
              longer.steps(),
              fix.pod(),
              fix.node(),
              fix.moves(),
              fix.newNodes(),
              fix.preemptions()),
          longer,
          refusal);
    }
  }

  private final Simulation simulation;
  private final Admissions admissions;
  private final List<NodeState> leaving;
  private final int[] staying;

  Trials(Simulation simulation, AdmissionPolicy policy) {
    this.simulation = simulation;
    this.admissions = new Admissions(simulation.snapshot(), policy);
    this.leaving = Departures.in(simulation).nodes();
    BitSet slots = simulation.state().occupiedSlots();
    leaving.forEach(node -> slots.clear(node.slot()));
    this.staying = slots.stream().toArray();
  }

  Simulation simulation() {
    return simulation;
  }

  Admissions admissions() {
    return admissions;
  }

  /** Returns the slots of the nodes that are not leaving, which must not be changed. */
  int[] staying() {
    return staying;
  }

  List<String> leavingNodesFor(Pod pod) {
    if (leaving.isEmpty()) {
      return List.of();
    }
    PodCheck check = simulation.prepare(pod);
    return leaving.stream().filter(check::accepts).map(NodeState::name).toList();
  }

  boolean fits(Applicant applicant) {
    return place(applicant.members(), List.of(), Setting.on(staying)).isPresent();
  }

  Optional<Proof> prove(Applicant applicant, Draft draft, Setting setting) {
    List<String> refusals = new ArrayList<>();
    List<Pod> members = admissions.admit(applicant, draft.pod(), refusals::add);
    return place(members, draft.steps(), setting)
        .filter(fix -> fix.preemptions().isEmpty() || fitsWithoutVictims(members, fix, setting))
        .map(fix -> new Proof(fix, draft, refusals.stream().findFirst()));
  }

  /** The scheduler can choose too few victims for a spread constraint, if some are terminating. */
  private boolean fitsWithoutVictims(List<Pod> members, Fix fix, Setting setting) {
    try (Fork unused = simulation.snapshot().openFork()) {
      for (Preemption each : fix.preemptions()) {
        each.victims()
            .forEach(victim -> simulation.snapshot().removePod(victim.namespace(), victim.name()));
      }
      int slot = requireNonNull(simulation.state().node(fix.node())).slot();
      return place(
              members,
              List.of(),
              members.size() > 1 ? Setting.on(setting.slots()) : Setting.on(slot))
          .isPresent();
    }
  }

  private Optional<Fix> place(List<Pod> members, List<Fix.Step> steps, Setting setting) {
    PredicateChecker checker = simulation.checker();
    try (Simulation trial =
        new Simulation(
            simulation.snapshot(),
            setting.preempts() ? checker.preempting() : checker,
            simulation.deadline())) {
      if (steps.stream().anyMatch(step -> step.kind() == Fix.Kind.UNCORDON)) {
        trial.snapshot().updateNode(NodeRules.uncordoned(trial.at(setting.slots()[0]).node()));
      }
      if (setting.preempts()) {
        trial.allowPreemption();
      }
      try (Scheduler scheduler = Scheduler.firstFit(trial, setting.slots())) {
        for (Placement move : setting.moves()) {
          trial.snapshot().removePod(move.pod().namespace(), move.pod().name());
          if (scheduler.placeOn(move.node(), List.of(move.pod().replacement()), 0, 1).isPresent()) {
            return Optional.empty();
          }
        }
        List<PodGroup> groups =
            members.size() == 1 ? PodQueue.eachAlone(members) : trial.group(members, List.of());
        scheduler.place(new PodQueue(groups), source(scheduler, setting.groups()));
        Pod pod = members.get(0);
        return scheduler.placements().expand(Placement::new).stream()
            .filter(placed -> placed.pod().equals(pod))
            .findFirst()
            .map(
                placed ->
                    new Fix(
                        steps,
                        pod,
                        placed.node(),
                        setting.moves(),
                        newNodes(scheduler, setting.groups().keySet()),
                        trial.preempted()));
      }
    }
  }

  private static NodeSource source(Scheduler scheduler, Map<GrowableGroup, Integer> groups) {
    return groups.isEmpty()
        ? NodeSource.NONE
        : pods ->
            groups.entrySet().stream()
                .filter(each -> scheduler.opened(each.getKey().blueprint()) < each.getValue())
                .map(each -> each.getKey().blueprint())
                .toList();
  }

  private static List<NewNode> newNodes(Scheduler scheduler, Set<GrowableGroup> groups) {
    List<NewNode> nodes = new ArrayList<>();
    for (Packed.Opened opened : scheduler.opened()) {
      NodeState node = requireNonNull(scheduler.simulation().state().node(opened.node().name()));
      GrowableGroup group =
          groups.stream()
              .filter(each -> each.blueprint().equals(opened.blueprint()))
              .findFirst()
              .orElseThrow();
      nodes.add(
          new NewNode(
              opened.node(),
              group.group(),
              opened.blueprint().template().daemons(),
              node.requested().with(Resources.PODS, node.podCount())));
    }
    return nodes;
  }
}
