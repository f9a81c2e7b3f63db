package dev.headroom.estimator.scaleup.internal.cheapest;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.GangMember;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.lifecycle.NodeLabels;
import dev.headroom.estimator.internal.scheduling.Backtracking;
import dev.headroom.estimator.scaleup.internal.expansion.OptionScores;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.MaxCopiesPerNode;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.DeviceSupport;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Narrows thousands of groups down without trying each on each pod. Pods ask only a few different
 * things of a node's labels, so the groups are compared by which of those they pass, by their free
 * resources and by their price.
 */
public final class GroupShortlist {
  /**
   * A group, as far as the pods can tell.
   *
   * @param setting what must be equal in a group that stands in for it
   * @param passes the node tests that it passes
   * @param free of each resource that a pod asks for, and then minus its use of each shared limit
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and read in hot loops.
  private record Offer(GrowableGroup group, Object setting, BitSet passes, long[] free) {
    boolean isAsGoodAs(Offer other) {
      for (int i = 0; i < free.length; i++) {
        if (free[i] < other.free[i]) {
          return false;
        }
      }
      return group.group().priority() >= other.group.group().priority()
          && other.passes.stream().allMatch(passes::get);
    }
  }

  private record Need(int test, Resources requests) {}

  private final NodeSupply supply;
  private final List<String> resources;
  private final Set<Need> needs = new LinkedHashSet<>();
  private final Set<String> foreignKeys = new HashSet<>();
  private final Map<Object, List<Offer>> bySetting = new LinkedHashMap<>();

  public GroupShortlist(NodeSupply supply, List<PodGroup> pods) {
    this.supply = supply;
    List<Pod> samples = pods.stream().map(group -> group.pods().get(0)).toList();
    Set<String> names = new TreeSet<>(Set.of(Resources.PODS));
    samples.forEach(pod -> names.addAll(pod.spec().requests().names()));
    this.resources = List.copyOf(names);
    List<Offer> offers = new ArrayList<>();
    try (MaxCopiesPerNode ceilings = new MaxCopiesPerNode(supply)) {
      List<BitSet> tests = tests(samples, ceilings.freshNodes());
      Predicate<String> told = toldLabels(samples);
      for (GrowableGroup group : supply.pools()) {
        offers.add(offer(group, ceilings.freshNodes().get(group.index()), tests, told));
      }
    }
    offers.sort(Comparator.comparingDouble(offer -> offer.group.price()));
    long most = Backtracking.count(pods);
    RemainingGrowth remaining = supply.remainingAfter(List.of());
    for (Offer offer : offers) {
      List<Offer> kept = bySetting.computeIfAbsent(offer.setting, unused -> new ArrayList<>());
      if (kept.stream()
          .noneMatch(each -> each.isAsGoodAs(offer) && remaining.ownRoom(each.group) >= most)) {
        kept.add(offer);
      }
    }
  }

  /** Returns the different sets of slots that pods refuse, whatever room they have. */
  private List<BitSet> tests(List<Pod> samples, List<NodeState> fresh) {
    Map<BitSet, Integer> tests = new LinkedHashMap<>();
    for (Pod pod : samples) {
      PodCheck check = supply.simulation().prepare(pod);
      BitSet refused = check.ruledOut(supply.simulation().state());
      // An embedder's filter may read anything of a node.
      for (Constraint own : check.constraints()) {
        if (own.isForeign()) {
          Optional.ofNullable(own.foreignTopologyKey()).ifPresent(foreignKeys::add);
          fresh.stream()
              .filter(node -> !own.accepts(node))
              .forEach(node -> refused.set(node.slot()));
        }
      }
      needs.add(
          new Need(tests.computeIfAbsent(refused, unused -> tests.size()), pod.spec().requests()));
    }
    return List.copyOf(tests.keySet());
  }

  private Predicate<String> toldLabels(List<Pod> samples) {
    Set<String> keys = new HashSet<>(foreignKeys);
    for (Pod pod : samples) {
      pod.spec().spreadConstraints().forEach(each -> keys.add(each.topologyKey()));
      pod.spec().podAffinity().forEach(each -> keys.add(each.topologyKey()));
      pod.spec().podAntiAffinity().forEach(each -> keys.add(each.topologyKey()));
      Optional.ofNullable(GangMember.of(pod))
          .ifPresent(member -> keys.add(member.role().topologyKey()));
    }
    // Volumes are tied to places in ways that no node test shows.
    Map<String, Boolean> known = new HashMap<>(Map.of(Labels.HOSTNAME, false));
    return key ->
        known.computeIfAbsent(key, unused -> keys.contains(key) || NodeLabels.isPlace(key));
  }

  private Offer offer(
      GrowableGroup group, NodeState fresh, List<BitSet> tests, Predicate<String> told) {
    BitSet passes = new BitSet();
    for (int test = 0; test < tests.size(); test++) {
      passes.set(test, !tests.get(test).get(fresh.slot()));
    }
    List<RemainingGrowth.Shared> limits = supply.sharedLimits();
    long[] free = new long[resources.size() + limits.size()];
    Arrays.setAll(
        free,
        i ->
            i < resources.size()
                ? supply.simulation().state().free(resources.get(i)).on(fresh)
                : -limits.get(i - resources.size()).usePerNode().applyAsLong(group));
    Node node = fresh.node();
    Object setting =
        List.of(
            group.labels().only(told),
            group.blueprint().template().daemons(),
            node.volumeLimits(),
            node.csiDrivers(),
            node.resourceSlices());
    return new Offer(group, setting, passes, free);
  }

  /**
   * Returns the supply without each group that another can always stand in for, at no more cost.
   */
  public NodeSupply undominated() {
    return supply.narrowedTo(inOrder(bySetting.values().stream().flatMap(List::stream)), true);
  }

  /** Returns a supply of few groups, in which each pod has a good buy wherever it had any. */
  NodeSupply bestBuys() {
    return fewest(this::priceForWork);
  }

  /** Likewise, with the smallest node for each pod. */
  NodeSupply smallest() {
    return fewest(offer -> OptionScores.worth(offer.group.allocatable()));
  }

  private NodeSupply fewest(ToDoubleFunction<Offer> penalty) {
    RemainingGrowth remaining = supply.remainingAfter(List.of());
    List<Offer> chosen = new ArrayList<>();
    for (List<Offer> offers : bySetting.values()) {
      Set<Need> unmet = new HashSet<>(needs);
      offers.stream()
          .filter(offer -> remaining.room(offer.group) > 0)
          .sorted(
              Comparator.comparingLong((Offer offer) -> -(long) offer.group.group().priority())
                  .thenComparingDouble(penalty))
          .filter(offer -> unmet.removeIf(need -> meets(offer, need)))
          .forEachOrdered(chosen::add);
    }
    return supply.narrowedTo(inOrder(chosen.stream()), false);
  }

  private double priceForWork(Offer offer) {
    return offer.group.price()
        / OptionScores.worth(offer.group.allocatable().only(resources::contains));
  }

  private boolean meets(Offer offer, Need need) {
    ClusterObjects objects = supply.simulation().state().objects();
    for (int i = 0; i < resources.size(); i++) {
      String name = resources.get(i);
      long wanted = name.equals(Resources.PODS) ? 1 : need.requests.get(name);
      if (wanted > 0 && offer.free[i] < wanted && !DeviceSupport.serves(name, objects)) {
        return false;
      }
    }
    return offer.passes.get(need.test);
  }

  private static List<GrowableGroup> inOrder(Stream<Offer> offers) {
    return offers.map(Offer::group).sorted(Comparator.comparingInt(GrowableGroup::index)).toList();
  }
}
