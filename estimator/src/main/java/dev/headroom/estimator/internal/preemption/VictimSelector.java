package dev.headroom.estimator.internal.preemption;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Pod;
import dev.headroom.predicates.Refusal;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.eclipse.collections.api.map.primitive.MutableObjectIntMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the victims for one pod, a node at a time. Mirrors kube-scheduler's {@code
 * DefaultPreemption.SelectVictimsOnNode}: all lower pods are taken away, and each that leaves the
 * pod its place is put back, those that a budget protects first.
 *
 * <p>Resources are judged by arithmetic. The other filters are asked again, in a fork, only about
 * the pods that can move them, and on most nodes there are none. It serves until the cluster
 * changes.
 */
final class VictimSelector {

  private final Preemptions preemptions;
  private final Occupancy occupancy;
  private final Pod pod;
  private final int priority;
  private final String[] resources;
  private final int[] numbers;
  private final long[] wanted;
  private final long[][] free;
  private final long[][] largest;
  private PodCheck check;

  /** What evicting all the pods up to one priority frees, for each resource. */
  private List<Occupancy.Totals> freed = List.of();

  private int freedUpTo;

  // The state of the node under trial, which is reused. Pods go by their index in its occupants.
  // Only the first so many resources are scarce there, and so can make a victim.
  private int scarce;
  private final long[] spare;
  private final long[][] held;
  private final BitSet movers = new BitSet();
  private final BitSet violating = new BitSet();
  private final BitSet victims = new BitSet();
  private final MutableObjectIntMap<DisruptionBudget> taken = Preemptions.countsByBudget();

  VictimSelector(Preemptions preemptions, Occupancy occupancy, PodCheck check) {
    this.preemptions = preemptions;
    this.occupancy = occupancy;
    this.check = check;
    this.pod = check.pod();
    this.priority = pod.spec().priority();
    BulkCounting.Demand demand = check.demand();
    int size = demand == null ? 0 : demand.size();
    resources = new String[size];
    numbers = new int[size];
    wanted = new long[size];
    free = new long[size][];
    largest = new long[size][];
    spare = new long[size];
    held = new long[size][];
    for (int i = 0; demand != null && i < size; i++) {
      resources[i] = demand.resource(i);
      numbers[i] = occupancy.numberOf(resources[i]);
      wanted[i] = demand.amount(i);
      free[i] = preemptions.state().free(resources[i]).bySlot();
      largest[i] = occupancy.largest(numbers[i]);
    }
  }

  /**
   * Returns false if a slot with lower pods cannot be cheaper. It reads columns, and seldom a pod.
   */
  boolean mayUndercut(int slot, Cost best) {
    int lowest = occupancy.lowestPriority(slot);
    return best.violations() > 0
        || (lowest <= best.priority()
            && (lowest < best.priority() || leastCost(slot, lowest).isBelow(best))
            && hasRoomWithout(slot, best.priority()));
  }

  private boolean hasRoomWithout(int slot, int highest) {
    if (highest != freedUpTo || freed.isEmpty()) {
      freedUpTo = highest;
      freed = Arrays.stream(numbers).mapToObj(number -> occupancy.upTo(number, highest)).toList();
    }
    for (int i = 0; i < wanted.length; i++) {
      long lacking = wanted[i] - free[i][slot];
      if (lacking > 0 && lacking > freed.get(i).on(slot)) {
        return false;
      }
    }
    return true;
  }

  /** Supposes that every victim is as large as the largest pod, and as cheap as the cheapest. */
  private Cost leastCost(int slot, int lowest) {
    long count = 1;
    for (int i = 0; i < wanted.length; i++) {
      long lacking = wanted[i] - free[i][slot];
      if (lacking > largest[i][slot]) {
        count = Math.max(count, (lacking - 1) / Math.max(1, largest[i][slot]) + 1);
      }
    }
    int fewest = (int) Math.min(count, Integer.MAX_VALUE);
    return new Cost(0, lowest, fewest * Cost.weightOf(lowest), fewest, occupancy.latestStart(slot));
  }

  /** Returns false if a slot with lower pods lacks the resources even without them all. */
  boolean hasRoomWithoutLowerPods(int slot) {
    Occupants occupants = occupancy.at(slot);
    int first = occupants.firstBelow(priority);
    scarce = 0;
    for (int i = 0; i < wanted.length; i++) {
      long left = free[i][slot];
      if (left >= wanted[i]) {
        continue;
      }
      long[] amounts = occupants.held(numbers[i], resources[i]);
      for (int each = first; each < amounts.length; each++) {
        left += amounts[each];
      }
      if (left < wanted[i]) {
        return false;
      }
      held[scarce] = amounts;
      spare[scarce++] = left - wanted[i];
    }
    return true;
  }

  /**
   * Returns the cost on a node that {@link #hasRoomWithoutLowerPods} has just passed, or null if
   * preempting there does not help or is no cheaper than {@code best}.
   */
  @Nullable Cost select(int slot, @Nullable Cost best) {
    NodeState node = requireNonNull(preemptions.state().at(slot));
    Occupants occupants = occupancy.at(slot);
    int first = occupants.firstBelow(priority);
    int end = occupants.pods.length;
    // Nominated pods take resources too, which only a trial shows.
    boolean nominated = check.isHeld(node);
    victims.clear();
    victims.set(first, end);
    if (!findMovers(node, occupants, first, nominated)) {
      return null;
    }
    if (!movers.isEmpty()
        && !(check.isResolvable(node) && passesTrial(node, occupants, nominated))) {
      return null;
    }
    findViolating(occupants, first);
    for (int each = violating.nextSetBit(0); each >= 0; each = violating.nextSetBit(each + 1)) {
      reprieve(each, node, occupants, nominated);
    }
    for (int each = first; each < end; each++) {
      if (!violating.get(each)) {
        reprieve(each, node, occupants, nominated);
      }
    }
    Cost cost = victims.isEmpty() ? null : cost(occupants);
    return cost != null && (best == null || cost.isBelow(best)) ? cost : null;
  }

  /** Marks the pods that need a trial. Returns false if a refusal stands without them all. */
  private boolean findMovers(NodeState node, Occupants occupants, int first, boolean nominated) {
    movers.clear();
    if (nominated) {
      movers.set(first, occupants.pods.length);
      return true;
    }
    List<Constraint> constraints = check.constraints();
    for (int i = 0; i < constraints.size(); i++) {
      Constraint constraint = constraints.get(i);
      if (isBeyondDemand(constraint)) {
        boolean accepts = constraint.accepts(node);
        boolean moved = false;
        if (constraint.reads() != Reads.NODE && !(accepts && constraint.outlastsEvictions())) {
          for (int each = first; each < occupants.pods.length; each++) {
            if (constraint.isMovedBy(occupants.pods[each])) {
              movers.set(each);
              moved = true;
            }
          }
        }
        if (!accepts && !moved) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean isBeyondDemand(Constraint constraint) {
    return constraint.bulk().demand() == null;
  }

  private void findViolating(Occupants occupants, int first) {
    violating.clear();
    List<List<DisruptionBudget>> budgets = occupants.budgets(occupancy.budgets());
    if (!budgets.isEmpty()) {
      taken.clear();
    }
    for (int each = first; each < budgets.size(); each++) {
      List<DisruptionBudget> covering = budgets.get(each);
      for (int i = 0; i < covering.size(); i++) {
        if (taken.addToValue(covering.get(i), 1) > preemptions.allowance(covering.get(i))) {
          violating.set(each);
        }
      }
    }
  }

  private void reprieve(int each, NodeState node, Occupants occupants, boolean nominated) {
    for (int i = 0; i < scarce; i++) {
      if (held[i][each] > spare[i]) {
        return;
      }
    }
    victims.clear(each);
    if (movers.get(each) && !passesTrial(node, occupants, nominated)) {
      victims.set(each);
      return;
    }
    for (int i = 0; i < scarce; i++) {
      spare[i] -= held[i][each];
    }
  }

  private boolean passesTrial(NodeState node, Occupants occupants, boolean nominated) {
    List<Pod> gone = victims.stream().filter(movers::get).mapToObj(i -> occupants.pods[i]).toList();
    return refusalWithout(node, gone, nominated ? each -> true : VictimSelector::isBeyondDemand)
        == null;
  }

  private @Nullable Refusal refusalWithout(
      NodeState node, List<Pod> gone, Predicate<Constraint> asked) {
    Refusal refusal = check.refusalWithout(node, gone, asked);
    check = check.isCurrent() ? check : preemptions.prepare(pod);
    return refusal;
  }

  private Cost cost(Occupants occupants) {
    int top = victims.nextSetBit(0);
    long weight = 0;
    for (int each = top; each >= 0; each = victims.nextSetBit(each + 1)) {
      weight += Cost.weightOf(occupants.priorities[each]);
    }
    violating.and(victims);
    return new Cost(
        violating.cardinality(),
        occupants.priorities[top],
        weight,
        victims.cardinality(),
        occupants.starts[top]);
  }

  /** Returns the victims that {@link #select} has just found in a slot. */
  List<Pod> victims(int slot) {
    return victims.stream().mapToObj(each -> occupancy.at(slot).pods[each]).toList();
  }

  /** Says, in the scheduler's words, why preempting on a node does not help; empty if it does. */
  List<String> refusal(NodeState node) {
    if (!check.isResolvable(node)) {
      return List.of("Preemption is not helpful for scheduling");
    }
    Occupants occupants = occupancy.at(node.slot());
    List<Pod> lower =
        Arrays.asList(occupants.pods)
            .subList(occupants.firstBelow(priority), occupants.pods.length);
    if (lower.isEmpty()) {
      return List.of("No preemption victims found for incoming pod");
    }
    Refusal refusal = refusalWithout(node, lower, each -> true);
    return refusal == null ? List.of() : refusal.reasons();
  }
}
