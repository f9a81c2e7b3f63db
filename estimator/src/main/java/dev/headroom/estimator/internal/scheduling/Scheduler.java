package dev.headroom.estimator.internal.scheduling;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.GangMember;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Unplaced;
import dev.headroom.predicates.Refusal;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.predicates.internal.framework.RefusalTally;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.internal.nodes.NodeState;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Places a {@link PodQueue} on the nodes that a {@link NodePicker} chooses, and on new ones from a
 * {@link NodeSource}. It works in a fork, which closing reverts unless it was committed.
 */
public final class Scheduler implements AutoCloseable {
  /** A placement that a replay could not make. */
  public record Refused(PodGroup pods, String node, Refusal refusal) {}

  private final Simulation simulation;
  private final Fork fork;
  private final NodePicker picker;
  private final IntPredicate allowed;
  private final List<Packed.Opened> opened = new ArrayList<>();
  private final Object2IntOpenHashMap<Blueprint> counts = new Object2IntOpenHashMap<>(2);
  private final PodRuns<String> placements = new PodRuns<>();
  private boolean hitNodeLimit;
  private boolean readOtherNodes;
  private boolean settled = true;

  /** During a gang's turn, the slots that it may use. Its members are then pods like any other. */
  private @Nullable IntPredicate gangSlots;

  final Backtracking.Effort gangEffort = new Backtracking.Effort();

  /** By label: the domain that a gang took last. */
  final Map<String, String> latestDomains = new HashMap<>(0);

  /**
   * Starts with a picker, which is asked for once the fork is open.
   *
   * @param allowed the slots that may take pods, whatever the filters say
   */
  public Scheduler(Simulation simulation, Supplier<NodePicker> picker, IntPredicate allowed) {
    this.simulation = simulation;
    this.fork = simulation.snapshot().openFork();
    this.picker = picker.get();
    this.allowed = allowed;
  }

  /** Places first-fit on some present slots, and then on the nodes that it opens. */
  public static Scheduler firstFit(Simulation simulation, int[] slots) {
    return new Scheduler(simulation, () -> new FirstFit(simulation, slots), NodePicker.EVERY_SLOT);
  }

  /** Places each pod on its best-scoring node. */
  public static Scheduler bestScore(Simulation simulation) {
    return new Scheduler(simulation, () -> new BestScore(simulation), NodePicker.EVERY_SLOT);
  }

  /**
   * Places pods in their order, and returns those that are left. It goes round again for as long as
   * that helps, since a later pod or node can be what an earlier pod waits for.
   */
  public List<PodGroup> place(PodQueue queue, NodeSource source) {
    boolean goesOn = true;
    for (int before = -1; goesOn && placements.size() > before; ) {
      before = placements.size();
      for (PodQueue.Entry entry : queue.waiting()) {
        if (goesOn && (entry.mayBeLifted || entry.nodesOpened < opened.size())) {
          if (entry.gang.isEmpty() || gangSlots != null) {
            place(entry, source, queue.isLast(entry));
          } else if (entry.equals(firstWaiting(entry.gang))) {
            place(entry.gang, source);
          }
          goesOn = !simulation.deadline().ranOut() && !queue.givesUpAfter(entry);
        }
      }
    }
    List<PodGroup> left = new ArrayList<>();
    queue.waiting().forEach(entry -> left.add(entry.waiting));
    return left;
  }

  private static PodQueue.@Nullable Entry firstWaiting(List<PodQueue.Entry> gang) {
    return gang.stream().filter(each -> !each.waiting.pods().isEmpty()).findFirst().orElse(null);
  }

  private void place(List<PodQueue.Entry> gang, NodeSource source) {
    List<PodGroup> members =
        gang.stream().map(each -> each.waiting).filter(Gang::includes).toList();
    int slices = placements.slices().size();
    new GangPlacement(this, members).place(source);
    Set<Pod> placed = new HashSet<>();
    for (PodRuns.Slice<String> slice :
        placements.slices().subList(slices, placements.slices().size())) {
      placed.addAll(slice.pods().subList(slice.first(), slice.first() + slice.count()));
    }
    boolean mayBeLifted = false;
    for (PodQueue.Entry entry : gang) {
      if (!placed.isEmpty()) {
        entry.waiting =
            PodGroup.ofAlike(
                entry.waiting.pods().stream().filter(pod -> !placed.contains(pod)).toList());
      }
      mayBeLifted =
          mayBeLifted
              || (!entry.waiting.pods().isEmpty()
                  && simulation.prepare(entry.waiting.pods().get(0)).reads(Reads.DOMAIN));
    }
    for (PodQueue.Entry entry : gang) {
      entry.mayBeLifted = mayBeLifted;
      entry.nodesOpened = opened.size();
    }
  }

  /** Does part of a gang's turn, on some of the slots. */
  <T> T within(Confinement slots, Supplier<T> work) {
    gangSlots = new Confinement(slots.outside(), slots.inside().and(allowed));
    try {
      return work.get();
    } finally {
      gangSlots = null;
    }
  }

  /** Returns whether a pod can only be placed with its gang. */
  boolean waitsForGang(Pod pod) {
    return gangSlots == null && GangMember.of(pod) != null;
  }

  private IntPredicate allowed() {
    return gangSlots == null ? allowed : gangSlots;
  }

  boolean mayOpen() {
    return opened.size() < simulation.deadline().limits().maxNodes();
  }

  private void place(PodQueue.Entry entry, NodeSource source, boolean last) {
    List<Pod> pods = entry.waiting.pods();
    SchedulingCycle cycle = cycle(pods, 0, pods.size()).among(picker, allowed());
    List<Pod> left = List.of();
    while (!cycle.isDone()) {
      if (!cycle.step(Integer.MAX_VALUE)
          && (simulation.deadline().ranOut()
              || !openFor(cycle, source.offer(entry.queued), last))) {
        left = joined(left, cycle.skip());
      }
    }
    entry.waiting = left.size() == pods.size() ? entry.waiting : PodGroup.ofAlike(left);
    entry.unpromisedRefusal |= cycle.hasUnpromisedRefusal();
    entry.mayBeLifted = entry.unpromisedRefusal || cycle.check().reads(Reads.DOMAIN);
    entry.nodesOpened = opened.size();
  }

  private static List<Pod> joined(List<Pod> earlier, List<Pod> more) {
    if (earlier.isEmpty()) {
      return more;
    }
    List<Pod> all = earlier instanceof ArrayList ? earlier : new ArrayList<>(earlier);
    all.addAll(more);
    return all;
  }

  private SchedulingCycle cycle(List<Pod> pods, int first, int end) {
    return new SchedulingCycle(
        simulation,
        pods,
        first,
        end,
        (check, from, count, node) -> {
          placements.add(pods, from, count, node.name());
          readOtherNodes = readOtherNodes || check.expires() || check.readsOtherNodes();
        });
  }

  private boolean openFor(SchedulingCycle cycle, List<Blueprint> blueprints, boolean last) {
    for (int i = 0; i < blueprints.size(); i++) {
      Packed.Opened trial = next(blueprints.get(i));
      try (Fork attempt = simulation.snapshot().openFork()) {
        NodeState node = trial.blueprint().addTo(simulation.state(), trial.node());
        cycle.clusterChanged();
        if (cycle.check().accepts(node)) {
          if (mayOpen()) {
            attempt.commit();
            keep(trial, node.slot());
            PodCheck used = cycle.check();
            int before = cycle.next();
            // If the new node has lifted a refusal, the second pod belongs on an earlier node.
            cycle.placeOn(node.slot(), used.readsOtherNodes() ? 1 : Integer.MAX_VALUE);
            if (last && i == 0 && cycle.faresAlikeOnLikeNodes(used)) {
              listMore(cycle, trial.blueprint(), cycle.next() - before);
            }
            return true;
          }
          hitNodeLimit = true;
        }
      }
      cycle.clusterChanged();
    }
    return false;
  }

  /**
   * Lists more nodes like the one just filled, each with as many pods, and leaves the cluster be.
   */
  private void listMore(SchedulingCycle cycle, Blueprint blueprint, int podsEach) {
    // A node test may read the name.
    List<Predicate<Node>> tests = new ArrayList<>();
    for (Constraint constraint : cycle.check().constraints()) {
      if (constraint.bulk().nodeTest() != null) {
        tests.add(constraint.bulk().nodeTest());
      }
    }
    while (!cycle.isDone() && mayOpen() && !simulation.deadline().isSpent()) {
      Packed.Opened more = next(blueprint);
      for (int i = 0; i < tests.size(); i++) {
        if (!tests.get(i).test(more.node())) {
          return;
        }
      }
      list(more);
      int first = cycle.next();
      placements.add(cycle.pods(), first, cycle.passOver(podsEach), more.node().name());
    }
  }

  /** Adds a node, whatever the limits say, and returns its name. */
  public String open(Blueprint blueprint) {
    return open(next(blueprint));
  }

  private String open(Packed.Opened node) {
    keep(node, node.blueprint().addTo(simulation.state(), node.node()).slot());
    return node.node().name();
  }

  private Packed.Opened next(Blueprint blueprint) {
    return new Packed.Opened(blueprint, blueprint.node(opened(blueprint) + 1, simulation.state()));
  }

  private void keep(Packed.Opened node, int slot) {
    picker.add(slot);
    list(node);
  }

  private void list(Packed.Opened node) {
    opened.add(node);
    counts.addTo(node.blueprint(), 1);
    settled &= !readOtherNodes && (placements.size() == 0 || !node.blueprint().declaresTerms());
  }

  /** Puts some like pods on a given node for as long as it takes them; returns the rest, if any. */
  public Optional<Refused> placeOn(String node, List<Pod> pods, int first, int count) {
    int slot = requireNonNull(simulation.state().node(node)).slot();
    SchedulingCycle cycle = cycle(pods, first, first + count);
    while (!cycle.isDone()) {
      Refusal refusal = cycle.check().refusal(simulation.at(slot));
      if (refusal != null) {
        return Optional.of(
            new Refused(
                PodGroup.ofAlike(pods.subList(cycle.next(), first + count)), node, refusal));
      }
      cycle.placeOn(slot, count);
    }
    return Optional.empty();
  }

  /** Opens a plan's nodes, then makes those of its placements that pass, and returns the others. */
  public List<Refused> replay(List<Packed.Opened> nodes, PodRuns<String> planned) {
    nodes.forEach(this::open);
    List<Refused> refused = new ArrayList<>();
    for (PodRuns.Slice<String> slice : planned.slices()) {
      placeOn(slice.tag(), slice.pods(), slice.first(), slice.count()).ifPresent(refused::add);
    }
    return refused;
  }

  /** Says why pods have no place: the refusals of every node, and of one more of each blueprint. */
  public List<Unplaced> explain(List<PodGroup> leftovers, List<Blueprint> blueprints) {
    return explain(
        leftovers, blueprints, blueprints.isEmpty() ? NodeSource.NONE : any -> blueprints);
  }

  /** Likewise, and says how far a gang gets with the nodes of a source. */
  public List<Unplaced> explain(
      List<PodGroup> leftovers, List<Blueprint> blueprints, NodeSource source) {
    PodRuns<Map<String, Integer>> unplaced = new PodRuns<>();
    Map<Gang.Id, List<PodGroup>> gangs = Gang.among(leftovers);
    Map<Gang.Id, Map<String, Integer>> ofGangs = new HashMap<>();
    for (PodGroup group : leftovers) {
      List<Pod> pods = group.pods();
      boolean late = simulation.deadline().ranOut();
      if (!late && Gang.includes(group)) {
        Map<String, Integer> reasons =
            ofGangs.computeIfAbsent(
                Gang.Id.of(pods.get(0)),
                id ->
                    new GangPlacement(this, requireNonNull(gangs.get(id)))
                        .explain(source, pod -> reasons(pod, blueprints)));
        unplaced.add(pods, 0, pods.size(), reasons);
        continue;
      }
      int alike = !late && simulation.prepare(pods.get(0)).reads(Reads.ANYTHING) ? 1 : pods.size();
      for (int first = 0; first < pods.size(); first += alike) {
        unplaced.add(pods, first, alike, late ? Map.of() : reasons(pods.get(first), blueprints));
      }
    }
    return unplaced.expand(Unplaced::new);
  }

  private Map<String, Integer> reasons(Pod pod, List<Blueprint> blueprints) {
    List<RefusalTally> groups = new ArrayList<>();
    for (Blueprint blueprint : blueprints) {
      try (Fork unused = simulation.snapshot().openFork()) {
        BitSet fresh = new BitSet();
        fresh.set(blueprint.addTo(simulation.state(), next(blueprint).node()).slot());
        groups.add(simulation.prepare(pod).refusals(simulation.state(), fresh));
      }
    }
    return simulation.prepare(pod).refusals(simulation.state(), slots()).toReasons(groups);
  }

  public List<Packed.Opened> opened() {
    return opened;
  }

  /** Returns how many nodes have been opened from a blueprint. O(1). */
  public int opened(Blueprint blueprint) {
    return counts.getInt(blueprint);
  }

  /** Returns the pods placed so far, each tagged with its node's name. */
  public PodRuns<String> placements() {
    return placements;
  }

  /** Returns whether some placement depends on what is on other nodes, and so on the order. */
  public boolean readOtherNodes() {
    return readOtherNodes;
  }

  /** Returns the outcome so far; nothing more may be placed afterwards. */
  public Packed result(List<PodGroup> leftovers) {
    return new Packed(opened, placements, leftovers, hitNodeLimit, settled);
  }

  /** Does something, and takes back the pods and nodes that it added. */
  public void tryOut(Runnable work) {
    try (Attempt unused = new Attempt()) {
      work.run();
    }
  }

  /** Does something, and takes it all back unless it returns true. */
  public boolean keepIf(BooleanSupplier work) {
    try (Attempt attempt = new Attempt()) {
      return work.getAsBoolean() && attempt.keep();
    }
  }

  /** What is done from now on, which closing takes back unless it is kept. */
  final class Attempt implements AutoCloseable {
    private final Fork own = simulation.snapshot().openFork();
    private final int nodes = opened.size();
    private final int slices = placements.slices().size();
    private boolean kept;

    /** Returns true. */
    boolean keep() {
      own.commit();
      kept = true;
      return true;
    }

    @Override
    public void close() {
      own.close();
      if (!kept) {
        placements.truncate(slices);
        while (opened.size() > nodes) {
          counts.addTo(opened.remove(opened.size() - 1).blueprint(), -1);
          picker.removeLast();
        }
      }
    }
  }

  public Simulation simulation() {
    return simulation;
  }

  /** Returns the nodes that may take pods. */
  List<NodeState> nodes() {
    return slots().stream().filter(allowed()).mapToObj(simulation::at).toList();
  }

  /** A picker that outlives its schedulers still lists the nodes that were removed meanwhile. */
  private BitSet slots() {
    BitSet slots = picker.slots();
    slots.and(simulation.state().occupiedSlots());
    return slots;
  }

  /** Keeps the changes. */
  public void commit() {
    fork.commit();
  }

  @Override
  public void close() {
    fork.close();
  }
}
