package dev.headroom.estimator.internal.scheduling;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.estimator.PodGroup;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Looks further when first-fit leaves a pod over, as it does with pods of 3, 2 and 2 CPUs on nodes
 * of 4 and 3, or when the first pod of a self-affine group takes a gap.
 *
 * <p>It takes the pod that was left, tries it first on each node in turn, and has the scheduler
 * place the rest. If that pod fits nowhere yet, a partner that it waits for goes first. Where the
 * rest fails again it does the same one level down, deepening by one level at a time. The work is
 * counted in attempts, so the answer is the same on every machine.
 */
public final class Backtracking {
  /** Beyond this many pods, only those that affinity ties together are searched for. */
  public static final int SMALL_SET = 256;

  private static final int PRESENT_NODES_FIRST = 8;

  /** The attempts left to one question. Each search may use a share of them, and always a few. */
  public static final class Effort {
    private static final int LEAST = 4;
    private int left = 512;
  }

  private final Scheduler scheduler;
  private final Simulation simulation;
  private final NodeSource source;
  private final Effort effort;
  private int attemptsLeft;
  private boolean cutOff;
  private boolean unpromisedRefusal;

  public Backtracking(Scheduler scheduler, NodeSource source, Effort effort) {
    this.scheduler = scheduler;
    this.simulation = scheduler.simulation();
    this.source = source;
    this.effort = effort;
  }

  public Backtracking(Scheduler scheduler, NodeSource source) {
    this(scheduler, source, new Effort());
  }

  public static long count(Collection<PodGroup> groups) {
    return groups.stream().mapToLong(group -> group.pods().size()).sum();
  }

  /** Places all the pods or none, and returns whether it could. */
  public boolean placeAll(List<PodGroup> groups) {
    int granted = Math.max(Effort.LEAST, effort.left / 4);
    attemptsLeft = granted;
    cutOff = true;
    boolean placed = false;
    for (int depth = 0; cutOff && !placed && mayGoOn(); depth++) {
      cutOff = false;
      placed = search(groups, depth);
      cutOff = cutOff && (depth > 0 || mayFit(groups));
    }
    effort.left -= Math.min(effort.left, granted - attemptsLeft - 1);
    return placed;
  }

  /** Places as many pods as it finds a way to, and returns the others. */
  public List<PodGroup> placeMost(List<PodGroup> groups) {
    List<PodGroup> left;
    List<List<PodGroup>> units;
    try (Scheduler.Attempt attempt = scheduler.new Attempt()) {
      left = scheduler.place(new PodQueue(groups), source);
      units = Partners.unitsWith(left, groups, simulation.state().objects());
      if (left.isEmpty()
          || simulation.deadline().ranOut()
          || (units.isEmpty() && count(groups) - count(gangsAmong(left)) > SMALL_SET)) {
        attempt.keep();
        return left;
      }
    }
    List<List<PodGroup>> whole = List.of();
    List<PodGroup> possible = withoutHopelessGangs(groups, left);
    if (count(possible) <= SMALL_SET) {
      List<PodGroup> hopeful = withoutHopeless(possible, left);
      whole = count(hopeful) + count(left) > count(groups) ? List.of(hopeful) : whole;
    }
    for (List<List<PodGroup>> plan : List.of(whole, units)) {
      try (Scheduler.Attempt attempt = scheduler.new Attempt()) {
        List<PodGroup> rest = placeUnits(plan, groups);
        List<PodGroup> fewer =
            count(rest) == count(groups) ? left : scheduler.place(new PodQueue(rest), source);
        if (Packed.leavesFewer(fewer, left)) {
          attempt.keep();
          return fewer;
        }
      }
    }
    return scheduler.place(new PodQueue(groups), source);
  }

  /** Places each unit whole or not at all, and returns the pods of the groups that remain. */
  public List<PodGroup> placeUnits(List<List<PodGroup>> units, List<PodGroup> groups) {
    Set<Pod> placed = new HashSet<>();
    for (List<PodGroup> unit : units) {
      boolean fitsAlready =
          !source.equals(NodeSource.NONE)
              && new Backtracking(scheduler, NodeSource.NONE, effort).placeAll(unit);
      if (fitsAlready || placeAll(unit)) {
        unit.forEach(group -> placed.addAll(group.pods()));
      }
    }
    return without(groups, placed);
  }

  private static List<PodGroup> gangsAmong(List<PodGroup> groups) {
    return groups.stream().filter(Gang::includes).toList();
  }

  /**
   * Leaves out the gangs that were left short and would be even if they went first, so that they do
   * not spoil a search for the rest. It does not try if too many pods would remain to search for.
   */
  public List<PodGroup> withoutHopelessGangs(List<PodGroup> groups, List<PodGroup> left) {
    Set<Gang.Id> doubtful = Gang.among(left).keySet();
    if (doubtful.isEmpty() || count(groups) - count(gangsAmong(left)) > SMALL_SET) {
      return groups;
    }
    Map<Gang.Id, List<PodGroup>> gangs = Gang.among(groups);
    Set<PodGroup> hopeless = new HashSet<>();
    for (Gang.Id id : doubtful) {
      List<PodGroup> gang = requireNonNull(gangs.get(id));
      try (Scheduler.Attempt unused = scheduler.new Attempt()) {
        if (!scheduler.place(new PodQueue(gang), source).isEmpty()) {
          hopeless.addAll(gang);
        }
      }
    }
    return groups.stream().filter(group -> !hopeless.contains(group)).toList();
  }

  /** Leaves out the pods that were left and would be even if they went first. */
  private List<PodGroup> withoutHopeless(List<PodGroup> groups, List<PodGroup> left) {
    return without(
        groups,
        left.stream()
            .filter(group -> choices(group.pods().get(0), groups).isEmpty())
            .flatMap(group -> group.pods().stream())
            .collect(Collectors.toSet()));
  }

  private static List<PodGroup> without(List<PodGroup> groups, Set<Pod> gone) {
    Set<PodSpec> specs = gone.stream().map(Pod::spec).collect(Collectors.toSet());
    return groups.stream()
        .map(
            group ->
                specs.contains(group.pods().get(0).spec())
                    ? PodGroup.ofAlike(
                        group.pods().stream().filter(pod -> !gone.contains(pod)).toList())
                    : group)
        .filter(group -> !group.pods().isEmpty())
        .toList();
  }

  /** Returns false if no order can help: the nodes lack the room, or the pods are all the same. */
  private boolean mayFit(List<PodGroup> groups) {
    if (groups.size() == 1
        && !unpromisedRefusal
        && !simulation.prepare(groups.get(0).pods().get(0)).reads(Reads.DOMAIN)) {
      return false;
    }
    if (groups.stream().anyMatch(group -> !source.offer(group).isEmpty())) {
      return true;
    }
    List<NodeState> nodes = scheduler.nodes();
    for (String resource : List.of(Resources.CPU, Resources.MEMORY)) {
      double lacking = 0;
      for (PodGroup group : groups) {
        lacking +=
            (double) group.pods().size() * group.pods().get(0).spec().requests().get(resource);
      }
      for (int i = 0; i < nodes.size() && lacking > 0; i++) {
        NodeState node = nodes.get(i);
        lacking -=
            Math.max(0, node.node().allocatable().get(resource) - node.requested().get(resource));
      }
      if (lacking > 0) {
        return false;
      }
    }
    return true;
  }

  private boolean mayGoOn() {
    return attemptsLeft > 0 && !simulation.deadline().ranOut();
  }

  private boolean search(List<PodGroup> groups, int depth) {
    attemptsLeft--;
    Pod stuck;
    try (Scheduler.Attempt attempt = scheduler.new Attempt()) {
      PodQueue queue = new PodQueue(groups).allOrNothing();
      if (scheduler.place(queue, source).isEmpty()) {
        return attempt.keep();
      }
      stuck = queue.leftOf(queue.blocker()).pods().get(0);
      unpromisedRefusal = queue.hasUnpromisedRefusal(queue.blocker());
    }
    cutOff |= depth == 0;
    if (scheduler.waitsForGang(stuck)) {
      return depth > 0 && mayGoOn() && searchWithGangFirst(stuck, groups, depth);
    }
    for (Choice choice : depth == 0 || !mayGoOn() ? List.<Choice>of() : choices(stuck, groups)) {
      try (Scheduler.Attempt attempt = scheduler.new Attempt()) {
        if (mayGoOn()
            && scheduler.placeOn(choice.node().get(), List.of(choice.pod()), 0, 1).isEmpty()
            && search(without(groups, Set.of(choice.pod())), depth - 1)) {
          return attempt.keep();
        }
      }
    }
    return false;
  }

  /** A gang searches for its own nodes, so all that is left to choose is its turn. */
  private boolean searchWithGangFirst(Pod stuck, List<PodGroup> groups, int depth) {
    List<PodGroup> gang = requireNonNull(Gang.among(groups).get(Gang.Id.of(stuck)));
    List<PodGroup> rest = new ArrayList<>(groups);
    rest.removeAll(new HashSet<>(gang));
    try (Scheduler.Attempt attempt = scheduler.new Attempt()) {
      return !rest.isEmpty()
          && scheduler.place(new PodQueue(gang), source).isEmpty()
          && search(rest, depth - 1)
          && attempt.keep();
    }
  }

  /** A pod to place first, and what gives its node's name, opening the node if it is new. */
  private record Choice(Pod pod, Supplier<String> node) {}

  /**
   * Returns the places for a pod that was left or, if it has none yet, for one that it waits for.
   */
  private List<Choice> choices(Pod stuck, List<PodGroup> groups) {
    List<NodeState> nodes = scheduler.nodes();
    PodCheck wanted = simulation.prepare(stuck);
    boolean grows = !source.offer(PodGroup.ofAlike(List.of(stuck))).isEmpty();
    if (!grows && nodes.stream().allMatch(node -> wanted.ceiling(node, Reads.ROOM) == 0)) {
      return List.of();
    }
    Set<PodGroup> seen = new HashSet<>();
    Deque<Pod> next = new ArrayDeque<>(List.of(stuck));
    while (!next.isEmpty()) {
      Pod pod = next.remove();
      List<Choice> choices = new ArrayList<>();
      promising(simulation, nodes, pod, stuck)
          .forEach(node -> choices.add(new Choice(pod, node::name)));
      choices.addAll(Math.min(choices.size(), PRESENT_NODES_FIRST), newNodesFor(pod));
      if (!choices.isEmpty()) {
        return choices;
      }
      groups.stream()
          .filter(
              group ->
                  !scheduler.waitsForGang(group.pods().get(0))
                      && Partners.mayHelp(pod, group.pods().get(0), simulation.state().objects())
                      && seen.add(group))
          .forEach(group -> next.add(group.pods().get(0)));
    }
    return List.of();
  }

  private List<Choice> newNodesFor(Pod pod) {
    List<Choice> choices = new ArrayList<>();
    for (Blueprint blueprint : source.offer(PodGroup.ofAlike(List.of(pod)))) {
      try (Scheduler.Attempt unused = scheduler.new Attempt()) {
        if (scheduler.placeOn(scheduler.open(blueprint), List.of(pod), 0, 1).isEmpty()) {
          choices.add(new Choice(pod, () -> scheduler.open(blueprint)));
        }
      }
    }
    return choices;
  }

  /**
   * Returns the nodes that take a pod, those with the most room for a follower first. One node of
   * each affinity domain, or else of each amount of free room, comes before any second.
   */
  public static List<NodeState> promising(
      Simulation simulation, List<NodeState> nodes, Pod pod, Pod follower) {
    record Ranked(NodeState node, int room) {}
    List<NodeState> feasible = nodes.stream().filter(simulation.prepare(pod)::accepts).toList();
    PodCheck check = simulation.prepare(follower);
    List<String> keys =
        follower.spec().podAffinity().stream().map(PodAffinityTerm::topologyKey).toList();
    Set<Object> kinds = new HashSet<>();
    List<NodeState> first = new ArrayList<>();
    List<NodeState> repeats = new ArrayList<>();
    feasible.stream()
        .map(node -> new Ranked(node, check.ceiling(node, Reads.ROOM)))
        .sorted(Comparator.comparingInt(each -> -each.room()))
        .map(Ranked::node)
        .forEachOrdered(
            node -> {
              Object kind =
                  keys.isEmpty()
                      ? node.node().allocatable().minus(node.requested())
                      : node.node().labels().only(keys::contains);
              (kinds.add(kind) ? first : repeats).add(node);
            });
    first.addAll(repeats);
    return first;
  }
}
