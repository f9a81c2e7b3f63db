package dev.headroom.estimator.fixes;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.estimator.fixes.Trials.Proof;
import dev.headroom.estimator.fixes.Trials.Setting;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ReachedLimit;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.UpcomingNode;
import dev.headroom.estimator.scaleup.internal.supply.GrowableGroup;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.scaleup.internal.supply.RemainingGrowth;
import dev.headroom.snapshot.Fork;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fixes that more nodes bring: those on their way, and those that groups may add. */
final class NodeMarket {
  /** How many groups are tried where each needs a trial of its own. */
  private static final int GROUPS_TRIED = 12;

  private final Trials trials;

  /** The cheapest first, and of those without a price the smallest. */
  private final List<GrowableGroup> groups = new ArrayList<>();

  private final Map<Applicant, Proof> waits = new HashMap<>();
  private @Nullable RemainingGrowth remaining;

  /** Looks at the cluster as it is about to be, which takes a pass over its pods. */
  NodeMarket(Trials trials, ScaleUpRequest context, List<Applicant> blocked) {
    this.trials = trials;
    Simulation present = trials.simulation();
    if (blocked.isEmpty() || present.deadline().isSpent()) {
      return;
    }
    try (Simulation future =
        new Simulation(present.snapshot(), present.checker(), present.deadline())) {
      NodeSupply supply = new NodeSupply(future, context);
      remaining = supply.remainingAfter(List.of());
      groups.addAll(supply.pools());
      int[] coming =
          supply.upcoming().stream()
              .mapToInt(each -> requireNonNull(future.state().node(each.node().name())).slot())
              .toArray();
      for (Applicant each : coming.length == 0 ? List.<Applicant>of() : blocked) {
        trials
            .prove(each, Draft.of(each.pod()), Setting.on(each.isGang() ? supply.slots() : coming))
            .ifPresent(proof -> waits.put(each, waiting(proof, each, supply.upcoming())));
      }
    }
    groups.sort(
        Comparator.comparingDouble(GrowableGroup::price)
            .thenComparingLong(group -> group.allocatable().get(Resources.CPU))
            .thenComparingLong(group -> group.allocatable().get(Resources.MEMORY)));
  }

  private static Proof waiting(Proof proof, Applicant applicant, List<UpcomingNode> upcoming) {
    String what =
        upcoming.stream()
            .filter(each -> !applicant.isGang() && each.node().name().equals(proof.fix().node()))
            .map(
                each ->
                    each.registered()
                        ? each.node().name() + " to finish starting"
                        : "the node that group " + each.group() + " has been asked for")
            .findFirst()
            .orElse("the nodes that are on their way");
    return proof.then(Fix.Kind.WAIT, "wait for " + what, 0);
  }

  Optional<Proof> waitFor(Applicant applicant) {
    return Optional.ofNullable(waits.get(applicant));
  }

  /** Returns the cheapest new node that takes the pod as it is; for a gang, nodes of one group. */
  Optional<Proof> buy(Applicant applicant) {
    Draft draft = Draft.of(applicant.pod());
    List<GrowableGroup> open = suiting(draft.pod()).filter(this::hasRoom).toList();
    return applicant.isGang()
        ? open.stream()
            .limit(GROUPS_TRIED)
            .flatMap(group -> buy(applicant, draft, List.of(group), false).stream())
            .min(
                Comparator.comparingDouble(
                        (Proof each) -> each.fix().costPerHour().orElse(Double.MAX_VALUE))
                    .thenComparingInt(each -> each.fix().newNodes().size()))
        : buy(applicant, draft, open, false);
  }

  /** Returns the node that would take the pod if its group could grow, with that as the refusal. */
  Optional<Proof> beyondLimits(Applicant applicant) {
    List<GrowableGroup> full =
        suiting(applicant.pod()).filter(group -> limitOf(group).isPresent()).toList();
    return buy(applicant, Draft.of(applicant.pod()), full, true)
        .map(
            proof -> {
              NodeGroup chosen = proof.fix().newNodes().get(0).group();
              Optional<String> limit =
                  full.stream()
                      .filter(each -> each.group().equals(chosen))
                      .findFirst()
                      .flatMap(this::limitOf);
              return new Proof(proof.fix(), proof.draft(), limit);
            });
  }

  /** Returns new nodes that take the pod once it is changed, as a function does for one slot. */
  List<Proof> buyWith(Applicant applicant, IntFunction<Optional<Draft>> change) {
    record Offer(GrowableGroup group, double distance) {}
    Pod pod = applicant.pod();
    List<Proof> proofs = new ArrayList<>();
    List<Offer> nearest =
        groups.stream()
            .filter(this::hasRoom)
            .map(group -> new Offer(group, distance(group, pod.spec())))
            .sorted(Comparator.comparingDouble(Offer::distance))
            .limit(GROUPS_TRIED)
            .toList();
    for (Offer offer : nearest) {
      Optional<Draft> draft;
      try (Fork unused = trials.simulation().snapshot().openFork()) {
        draft = change.apply(offer.group.addNode(trials.simulation(), "-new-1").slot());
      }
      draft
          .filter(each -> !each.steps().isEmpty() && !each.uncordons())
          .flatMap(each -> buy(applicant, each, List.of(offer.group), false))
          .ifPresent(proofs::add);
    }
    return proofs;
  }

  private boolean hasRoom(GrowableGroup group) {
    return requireNonNull(remaining).room(group) > 0;
  }

  private Optional<String> limitOf(GrowableGroup group) {
    return requireNonNull(remaining).reached(group).stream()
        .findFirst()
        .map(ReachedLimit::description);
  }

  private Stream<GrowableGroup> suiting(Pod pod) {
    return groups.stream().filter(group -> distance(group, pod.spec()) == 0);
  }

  /** A catalogue has thousands of offerings, so those that plainly refuse the pod get no trial. */
  private static double distance(GrowableGroup group, PodSpec spec) {
    Node node = group.blueprint().template().node();
    double distance =
        (spec.selects(node) ? 0 : 1) + (node.isToleratedBy(spec.tolerations()) ? 0 : 1);
    Resources requests = spec.requests();
    for (int i = 0; i < requests.size(); i++) {
      long whole = node.allocatable().get(requests.name(i));
      if (whole < requests.amount(i) && (whole > 0 || node.resourceSlices().isEmpty())) {
        distance += 1 - (double) whole / (double) requests.amount(i);
      }
    }
    return distance;
  }

  private Optional<Proof> buy(
      Applicant applicant, Draft draft, List<GrowableGroup> offered, boolean pastLimits) {
    // A DaemonSet's pod would gain a sibling, and no place.
    if (offered.isEmpty() || PodLifecycle.isDaemon(applicant.pod())) {
      return Optional.empty();
    }
    Map<GrowableGroup, Integer> most = new LinkedHashMap<>();
    for (GrowableGroup group : pastLimits && applicant.isGang() ? offered.subList(0, 1) : offered) {
      most.put(
          group, pastLimits ? applicant.members().size() : requireNonNull(remaining).room(group));
    }
    int[] slots = applicant.isGang() ? trials.staying() : new int[0];
    return trials
        .prove(applicant, draft, new Setting(slots, List.of(), most, false))
        .filter(proof -> !proof.fix().newNodes().isEmpty())
        .map(
            proof ->
                proof.then(Fix.Kind.ADD_NODES, adding(proof.fix().newNodes()), Draft.NEW_NODE));
  }

  private static String adding(List<NewNode> nodes) {
    NodeGroup group = nodes.get(0).group();
    NodePool pool = group.pool();
    List<String> keys =
        pool == null
            ? List.of(NodePool.INSTANCE_TYPE)
            : List.of(NodePool.INSTANCE_TYPE, Labels.ZONE, NodePool.CAPACITY_TYPE);
    StringJoiner offering = new StringJoiner(", ", " (", ")").setEmptyValue("");
    keys.stream()
        .map(nodes.get(0).node().labels()::get)
        .filter(value -> value != null && (pool != null || !group.name().contains(value)))
        .forEach(offering::add);
    return ("add " + Phrases.count(nodes.size(), "node"))
        + (pool == null ? " to group " + group.name() : " to NodePool " + pool.name())
        + offering;
  }
}
