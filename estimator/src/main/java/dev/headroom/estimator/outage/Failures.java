package dev.headroom.estimator.outage;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.internal.eviction.Departures;
import dev.headroom.estimator.internal.eviction.Evictions;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Backtracking;
import dev.headroom.estimator.internal.scheduling.FirstFit;
import dev.headroom.estimator.internal.scheduling.NodePicker;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.PodWarnings;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Plays out failures of nodes, one after another, each in a fork of its own. */
final class Failures {
  private static final String UNREACHABLE = "node.kubernetes.io/unreachable";

  /** The pods of one node are nearly all unlike, so grouping them costs more than it saves. */
  private static final int MIN_PODS_TO_GROUP = 256;

  private final Simulation simulation;
  private final NodePicker survivors;
  private final PodWarnings warnings;
  private final Departures leaving;
  private final boolean explains;
  private final Backtracking.Effort effort = new Backtracking.Effort();
  private final BitSet lost = new BitSet();
  private final Set<Pod> unowned = new LinkedHashSet<>();

  Failures(Simulation simulation, boolean explains) {
    this.explains = explains;
    this.simulation = simulation;
    simulation.allowPreemption();
    this.survivors = new FirstFit(simulation, simulation.slots());
    this.leaving = Departures.in(simulation);
    this.warnings = new PodWarnings(simulation.checker());
  }

  /**
   * Fails some nodes, which must be at least one.
   *
   * @param recovery plans for the stranded pods, while the snapshot still shows the outage
   */
  OutageReport.Scenario play(
      String name, List<NodeState> nodes, Function<List<Pod>, Optional<ScaleUpPlan>> recovery) {
    try (Scheduler scheduler =
        new Scheduler(simulation, () -> survivors, slot -> !lost.get(slot))) {
      List<Pod> displaced = new ArrayList<>();
      for (NodeState node : nodes) {
        fail(node, displaced);
      }
      displaced.addAll(
          new Departures(leaving.nodes().stream().filter(node -> !lost.get(node.slot())).toList())
              .remove(simulation));
      warnings.addAll(displaced);
      Comparator<Pod> order = Evictions.urgentFirst(nodes.get(0).node().allocatable());
      Set<Pod> placeholders = new HashSet<>();
      List<PodGroup> left =
          simulation.preemptions() == null
              ? place(scheduler, displaced, order)
              : cascade(scheduler, displaced, order, placeholders);
      List<Unplaced> stranded =
          new ArrayList<>(explains ? scheduler.explain(left, List.of()) : unexplained(left));
      List<Pod> yielded =
          stranded.stream().map(Unplaced::pod).filter(placeholders::contains).toList();
      List<Pod> waiting = stranded.stream().map(Unplaced::pod).toList();
      stranded.removeIf(each -> placeholders.contains(each.pod()));
      return new OutageReport.Scenario(
          name,
          nodes.stream().map(NodeState::name).toList(),
          scheduler.placements().expand(Placement::new),
          List.copyOf(stranded),
          waiting.isEmpty() ? Optional.empty() : recovery.apply(waiting),
          List.copyOf(simulation.preempted()),
          yielded);
    } finally {

      nodes.forEach(node -> lost.clear(node.slot()));
    }
  }

  private static List<Unplaced> unexplained(List<PodGroup> left) {
    return left.stream()
        .flatMap(group -> group.pods().stream())
        .map(pod -> new Unplaced(pod, Map.of()))
        .toList();
  }

  private List<PodGroup> place(Scheduler scheduler, List<Pod> pods, Comparator<Pod> order) {
    pods.sort(order);
    List<PodGroup> groups =
        pods.size() < MIN_PODS_TO_GROUP
            ? PodQueue.eachAlone(pods)
            : simulation.group(pods, List.of());
    return new Backtracking(scheduler, NodeSource.NONE, effort).placeMost(groups);
  }

  /**
   * Places one priority after another, so that a victim takes its turn before the pods below it.
   * Pods that were left try again with each.
   *
   * @param placeholders gets the victims of negative priority
   */
  private List<PodGroup> cascade(
      Scheduler scheduler, List<Pod> displaced, Comparator<Pod> order, Set<Pod> placeholders) {
    TreeMap<Integer, List<Pod>> queue = new TreeMap<>();
    Consumer<Pod> enqueue =
        pod -> queue.computeIfAbsent(pod.spec().priority(), unused -> new ArrayList<>()).add(pod);
    displaced.forEach(enqueue);
    List<PodGroup> left = List.of();
    int followed = 0;
    while (!queue.isEmpty()) {
      List<Pod> pods = queue.pollLastEntry().getValue();
      left.forEach(group -> pods.addAll(group.pods()));
      left = place(scheduler, pods, order);
      for (; followed < simulation.preempted().size(); followed++) {
        for (Pod pod : replacements(simulation.preempted().get(followed))) {
          enqueue.accept(pod);
          if (pod.spec().priority() < 0) {
            placeholders.add(pod);
          }
        }
      }
    }
    return left;
  }

  private List<Pod> replacements(Preemption preemption) {
    List<Pod> pods = new ArrayList<>();
    for (Pod victim : preemption.victims()) {
      if (!victim.status().terminating()) {
        Pod again = victim.replacement();
        pods.add(
            PodLifecycle.isDaemon(victim)
                ? again.toBuilder().nodeName(preemption.node()).build()
                : again);
        if (victim.controller() == null) {
          unowned.add(victim);
        }
      }
    }
    warnings.addAll(pods);
    return pods;
  }

  /**
   * A failed node stays a topology domain. It has no pod slots, for the pods that tolerate
   * everything.
   */
  private void fail(NodeState node, List<Pod> displaced) {
    for (Pod pod : Evictions.movable(node)) {
      displaced.add(pod.replacement());
      if (pod.controller() == null) {
        unowned.add(pod);
      }
    }
    Node failed =
        node.node().toBuilder()
            .taint(Taint.noSchedule(UNREACHABLE, ""))
            .taint(new Taint(UNREACHABLE, "", Taint.Effect.NO_EXECUTE))
            .allocatable(node.node().allocatable().with(Resources.PODS, 0))
            .build();
    Evictions.evict(simulation, node.slot(), pod -> true);
    simulation.snapshot().updateNode(failed);

    lost.set(node.slot());
  }

  List<String> warnings() {
    List<String> all = new ArrayList<>(warnings.toList());
    all.addAll(leaving.warnings());
    if (!unowned.isEmpty()) {
      all.add(
          unowned.iterator().next().id()
              + (unowned.size() == 1 ? " has" : " and " + (unowned.size() - 1) + " more pods have")
              + " no controller: room is sought for such pods, but nothing would make them anew");
    }
    return all;
  }
}
