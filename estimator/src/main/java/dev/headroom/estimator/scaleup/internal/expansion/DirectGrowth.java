package dev.headroom.estimator.scaleup.internal.expansion;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.internal.ResourceSum;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.Packed;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import dev.headroom.predicates.internal.contract.DeviceSupport;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Offers each pod the groups that suit it, without trying them on the other pods: by priority, then
 * by what the pods of its spec would cost on that group alone.
 */
public final class DirectGrowth implements NodeSource {
  private final NodeSupply supply;
  private final Scheduler scheduler;
  private final Object2IntOpenHashMap<PodSpec> copies = new Object2IntOpenHashMap<>();
  private final Map<PodSpec, List<GrowableGroup>> ranked = new HashMap<>();
  private final boolean priced;
  private final Set<Integer> spent = new HashSet<>();
  private final List<Packed.Opened> charged = new ArrayList<>();
  private final Set<ReachedLimit> limitsMet = new LinkedHashSet<>();
  private RemainingGrowth remaining;

  public DirectGrowth(NodeSupply supply, Scheduler scheduler, List<PodGroup> pods) {
    this.supply = supply;
    this.scheduler = scheduler;
    this.priced = supply.pools().stream().allMatch(GrowableGroup::isPriced);
    this.remaining = supply.remainingAfter(List.of());
    pods.forEach(group -> copies.addTo(group.pods().get(0).spec(), group.pods().size()));
  }

  @Override
  @SuppressWarnings(
      "ReferenceEquality") // A node that was taken back may be opened again, after others.
  public List<Blueprint> offer(PodGroup entry) {
    List<Packed.Opened> opened = scheduler.opened();
    int last = charged.size() - 1;
    if (last >= opened.size() || (last >= 0 && charged.get(last) != opened.get(last))) {
      charged.clear();
      remaining = supply.remainingAfter(List.of());
    }
    for (Packed.Opened node : opened.subList(charged.size(), opened.size())) {
      charged.add(node);
      remaining.charge(supply.poolOf(node));
    }
    List<Blueprint> offered = new ArrayList<>();
    for (GrowableGroup pool : ranked.computeIfAbsent(entry.pods().get(0).spec(), this::rank)) {
      if (remaining.room(pool) > 0) {
        offered.add(pool.blueprint());
      } else if (spent.add(pool.index())) {
        limitsMet.addAll(remaining.reached(pool));
      }
    }
    return offered;
  }

  /** Returns the limits that have kept a group that suits a pod from being offered. */
  public Set<ReachedLimit> limitsMet() {
    return limitsMet;
  }

  private List<GrowableGroup> rank(PodSpec spec) {
    record Costed(GrowableGroup pool, double cost) {}
    ResourceSum one = new ResourceSum();
    ClusterObjects objects = supply.simulation().state().objects();
    one.add(
        spec.requests().only(name -> !DeviceSupport.serves(name, objects)).with(Resources.PODS, 1),
        1);
    List<Costed> able = new ArrayList<>();
    for (GrowableGroup pool : supply.pools()) {
      Node node = pool.blueprint().template().node();
      long perNode = one.timesWithin(pool.allocatable()::get);
      if (perNode > 0 && spec.selects(node) && node.isToleratedBy(spec.tolerations())) {
        boolean onePerNode =
            !spec.hostPorts().isEmpty()
                || spec.podAntiAffinity().stream()
                    .anyMatch(term -> term.topologyKey().equals(Labels.HOSTNAME));
        double nodes =
            Math.ceil((double) Math.max(1, copies.getInt(spec)) / (onePerNode ? 1 : perNode));
        able.add(
            new Costed(
                pool, nodes * (priced ? pool.price() : OptionScores.worth(pool.allocatable()))));
      }
    }
    able.sort(
        Comparator.comparingLong((Costed each) -> -(long) each.pool().group().priority())
            .thenComparingDouble(Costed::cost));
    return able.stream().map(Costed::pool).toList();
  }
}
