package dev.headroom.estimator.internal.counting;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.GangMember;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.PodGroup;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.StopReason;
import dev.headroom.estimator.internal.scheduling.Backtracking;
import dev.headroom.estimator.internal.scheduling.Gang;
import dev.headroom.estimator.internal.scheduling.NodeSource;
import dev.headroom.estimator.internal.scheduling.PodQueue;
import dev.headroom.estimator.internal.scheduling.PodRuns;
import dev.headroom.estimator.internal.scheduling.Scheduler;
import dev.headroom.estimator.internal.scheduling.Simulation;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Places copies of some workloads with gangs among them, one after another, until one fails. The
 * first copy joins the members that already run, and each later one forms new gangs.
 */
public final class GangCounter {
  /** No more pods than this are placed, unless they are the copies that were asked for. */
  private static final int MAX_PODS = 100_000;

  private final Scheduler scheduler;
  private final Simulation simulation;
  private final NodeSource source;
  private final List<Workload> set;
  private final List<Pod> templates;
  private final IntArrayList firstSlices = new IntArrayList();
  private final List<List<Preemption>> preemptions = new ArrayList<>();
  private @Nullable Workload blocked;
  private Map<String, Integer> reasons = Map.of();

  private GangCounter(Scheduler scheduler, NodeSource source, List<Workload> set) {
    this.scheduler = scheduler;
    this.simulation = scheduler.simulation();
    this.source = source;
    this.set = set;
    this.templates = set.stream().map(Workload::template).toList();
  }

  /** Counts the sets of which every pod has a place. */
  public static GangCounter ofSets(Scheduler scheduler, List<Workload> set, int most) {
    GangCounter sets = new GangCounter(scheduler, NodeSource.NONE, set);
    sets.count(1, most, new Backtracking(scheduler, NodeSource.NONE)::placeAll);
    return sets;
  }

  /**
   * Counts the gangs that reach their minimum.
   *
   * @param gang the members of one
   * @param wanted how many to place, if they fit, before the limit on work applies
   */
  public static GangCounter ofGangs(
      Scheduler scheduler, NodeSource source, List<Workload> gang, int wanted, int most) {
    GangCounter gangs = new GangCounter(scheduler, source, gang);
    gangs.count(
        wanted,
        most,
        pods ->
            Backtracking.count(scheduler.place(new PodQueue(pods), source))
                < Backtracking.count(pods));
    return gangs;
  }

  private void count(int wanted, int most, Predicate<List<PodGroup>> place) {
    long size = set.stream().mapToLong(Workload::replicas).sum();
    long limit =
        Math.min(ReplicaCounter.MAX_STEPS / size, Math.max(MAX_PODS / size, Math.max(1, wanted)));
    while (total() < Math.min(most, limit) && !simulation.deadline().isSpent()) {
      List<PodGroup> pods = new ArrayList<>();
      Map<PodGroup, Workload> origins = new HashMap<>();
      for (Workload workload : set) {
        for (PodGroup alike : simulation.group(copy(workload), templates)) {
          pods.add(alike);
          origins.put(alike, workload);
        }
      }
      int firstSlice = scheduler.placements().slices().size();
      int preempted = simulation.preempted().size();
      if (!place.test(pods)) {
        explain(pods, origins);
        return;
      }
      firstSlices.add(firstSlice);
      List<Preemption> all = simulation.preempted();
      preemptions.add(List.copyOf(all.subList(preempted, all.size())));
    }
  }

  private List<Pod> copy(Workload workload) {
    Pod pod = ReplicaCounter.replicasOf(workload.template()).get(0);
    GangMember member = GangMember.of(pod);
    if (member != null) {
      int gangs = member.perGang() == 0 ? 1 : (workload.replicas() - 1) / member.perGang() + 1;
      pod = member.inGang(member.index() + total() * gangs).enrol(pod);
    }
    return new Workload(workload.kind(), pod, workload.replicas())
        .pods((long) total() * workload.replicas());
  }

  private void explain(List<PodGroup> pods, Map<PodGroup, Workload> origins) {
    scheduler.tryOut(
        () -> {
          PodQueue queue = new PodQueue(pods);
          List<PodGroup> left = scheduler.place(queue, source);
          if (!left.isEmpty() && !simulation.deadline().ranOut()) {
            blocked = origins.get(pods.get(queue.blocker()));
            List<PodGroup> first =
                Gang.includes(left.get(0))
                    ? Gang.among(left).values().iterator().next()
                    : left.subList(0, 1);
            reasons = scheduler.explain(first, List.of(), source).get(0).reasons();
          }
        });
  }

  public int total() {
    return firstSlices.size();
  }

  /** Returns how many pods of one copy each node took. */
  public Map<String, Integer> nodes(int copy) {
    Map<String, Integer> nodes = new LinkedHashMap<>();
    slices(copy).forEach(slice -> nodes.merge(slice.tag(), slice.count(), Integer::sum));
    return Collections.unmodifiableMap(nodes);
  }

  /** Returns the domains to which one copy is confined, as {@code label=value}. */
  public List<String> domains(int copy) {
    Set<String> domains = new LinkedHashSet<>();
    for (PodRuns.Slice<String> slice : slices(copy)) {
      GangMember member = GangMember.of(slice.pods().get(slice.first()));
      String key = member == null ? "" : member.role().topologyKey();
      if (!key.isEmpty()) {
        domains.add(key + "=" + requireNonNull(simulation.state().node(slice.tag())).label(key));
      }
    }
    return List.copyOf(domains);
  }

  public List<Preemption> preemptions(int copy) {
    return preemptions.get(copy);
  }

  private List<PodRuns.Slice<String>> slices(int copy) {
    List<PodRuns.Slice<String>> all = scheduler.placements().slices();
    int end = copy + 1 < total() ? firstSlices.getInt(copy + 1) : all.size();
    return all.subList(firstSlices.getInt(copy), end);
  }

  /** Returns the workload that had no place in the next copy, if the count got that far. */
  public Optional<Workload> blocked() {
    return Optional.ofNullable(blocked);
  }

  public Map<String, Integer> reasons() {
    return reasons;
  }

  public Optional<StopReason> stoppedBy() {
    return simulation
        .deadline()
        .stoppedBy()
        .or(() -> blocked == null ? Optional.of(StopReason.REPLICA_LIMIT) : Optional.empty());
  }
}
