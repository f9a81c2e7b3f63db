package dev.headroom.estimator.timeline.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Share;
import dev.headroom.core.UpdateStrategy;
import dev.headroom.estimator.timeline.RolloutRequest;
import dev.headroom.estimator.timeline.RolloutResult;
import dev.headroom.estimator.timeline.RolloutResult.Cause;
import dev.headroom.estimator.timeline.RolloutResult.Rollout;
import dev.headroom.estimator.timeline.RolloutResult.Stall;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Finds what would let stalled rollouts complete, by playing them again: with a bolder strategy,
 * with larger quotas, with more nodes and, failing those, with another template. Each remedy is
 * given to all that stall at once.
 */
final class Cures {
  private static final Share ONE = Share.of(1);

  /** The mildest first. */
  private static final List<UpdateStrategy> STRATEGIES =
      List.of(
          UpdateStrategy.rolling(ONE, Share.NONE),
          UpdateStrategy.rolling(Share.NONE, ONE),
          UpdateStrategy.rolling(Share.NONE, new Share(50, true)),
          new UpdateStrategy(
              UpdateStrategy.Type.RECREATE, Share.NONE, Share.NONE, 0, false, false));

  private static final Set<Cause> CURABLE = Set.of(Cause.UNSCHEDULABLE, Cause.QUOTA, Cause.VOLUME);

  private static final int NODE_CRITICAL = 2_000_001_000;

  private record Edit(PodSpec spec, String description) {}

  private final Rollouts rollouts;
  private final ClusterObjects objects;
  private final RolloutRequest request;
  private final List<Rollout> workloads;

  /** By index: the stalled workloads that a remedy might help. */
  private final Map<Integer, List<String>> cures = new TreeMap<>();

  Cures(Rollouts rollouts, ClusterObjects objects, RolloutRequest request, Rollouts.Played played) {
    this.objects = objects;
    this.rollouts = rollouts;
    this.request = request;
    this.workloads = new ArrayList<>(played.workloads());
    for (int i = 0; i < workloads.size(); i++) {
      Stall stall = workloads.get(i).stall().orElse(null);
      if (stall != null && CURABLE.contains(stall.cause())) {
        cures.put(i, new ArrayList<>(stall.cures()));
      }
    }
  }

  /** Returns the workloads, with their cures. */
  List<Rollout> added() {
    tryStrategies();
    if (anyStallsOn(Cause.QUOTA)) {
      tryQuotas();
    }
    if (anyStallsOn(Cause.UNSCHEDULABLE) && !request.grows() && request.autoscaling().isPresent()) {
      tryNodes();
    }
    tryTemplates(Cures::asCritical);
    tryTemplates(this::withFormerRequests);
    cures.forEach(
        (index, found) -> {
          Rollout was = workloads.get(index);
          Stall stall = was.stall().orElseThrow();
          workloads.set(
              index,
              new Rollout(
                  was.kind(),
                  was.id(),
                  was.effect(),
                  was.replicas(),
                  was.updated(),
                  was.available(),
                  was.peak(),
                  was.fewestAvailable(),
                  was.steps(),
                  Optional.of(
                      new Stall(stall.cause(), stall.description(), stall.reasons(), found)),
                  was.progress()));
        });
    return workloads;
  }

  private boolean anyStallsOn(Cause cause) {
    return cures.keySet().stream()
        .anyMatch(index -> workloads.get(index).stall().orElseThrow().cause() == cause);
  }

  private void tryStrategies() {
    Set<Integer> uncured = new TreeSet<>(cures.keySet());
    List<Controller> applied = new ArrayList<>(request.applied());
    for (UpdateStrategy strategy : STRATEGIES) {
      List<Integer> tried = uncured.stream().filter(index -> suits(strategy, index)).toList();
      if (tried.isEmpty()) {
        continue;
      }
      tried.forEach(index -> applied.set(index, applied.get(index).withStrategy(strategy)));
      Rollouts.Played played = rollouts.playAll(applied, request.grows(), false).result();
      for (int index : tried) {
        Rollout now = played.workloads().get(index);
        if (now.completes()) {
          uncured.remove(index);
          String setting =
              strategy.type() == UpdateStrategy.Type.RECREATE
                  ? "use the strategy Recreate"
                  : "set maxSurge to %s and maxUnavailable to %s"
                      .formatted(strategy.maxSurge(), strategy.maxUnavailable());
          requireNonNull(cures.get(index))
              .add(
                  "%s, which keeps %s of %s available"
                      .formatted(setting, now.fewestAvailable(), now.replicas()));
        }
      }
    }
  }

  private boolean suits(UpdateStrategy strategy, int index) {
    Controller applied = request.applied().get(index);
    String kind = applied.id().kind();
    return workloads.get(index).effect() == RolloutResult.Effect.UPDATED
        && !strategy.equals(applied.strategy())
        && (kind.equals(Controller.DEPLOYMENT)
            || (kind.equals(Controller.DAEMON_SET)
                && strategy.equals(UpdateStrategy.rolling(Share.NONE, ONE))));
  }

  private void tryQuotas() {
    Rollouts.Played played = rollouts.playAll(request.applied(), request.grows(), true).result();
    cures.forEach(
        (index, found) -> {
          String namespace = request.applied().get(index).namespace();
          List<String> raises = new ArrayList<>();
          played
              .exceeded()
              .getOrDefault(namespace, Map.of())
              .forEach(
                  (quota, needs) ->
                      raises.add(
                          "quota " + namespace + "/" + quota + " to " + String.join(", ", needs)));
          if (played.workloads().get(index).completes() && !raises.isEmpty()) {
            found.add("raise " + String.join(" and ", raises));
          }
        });
  }

  private void tryNodes() {
    Rollouts.Played played = rollouts.playAll(request.applied(), true, false).result();
    Map<String, Long> counts =
        played.aftermath().newNodes().stream()
            .collect(
                Collectors.groupingBy(
                    node -> node.group().name(), TreeMap::new, Collectors.counting()));
    List<String> growth = new ArrayList<>();
    counts.forEach(
        (group, count) -> growth.add(count + (count == 1 ? " node to " : " nodes to ") + group));
    cures.forEach(
        (index, found) -> {
          if (played.workloads().get(index).completes() && !growth.isEmpty()) {
            found.add("add " + String.join(", ", growth));
          }
        });
  }

  private void tryTemplates(Function<Controller, Optional<Edit>> editor) {
    List<Controller> applied = new ArrayList<>(request.applied());
    Map<Integer, String> tried = new TreeMap<>();
    cures.forEach(
        (index, found) -> {
          Controller each = applied.get(index);
          editor
              .apply(each)
              .filter(edit -> found.isEmpty())
              .ifPresent(
                  edit -> {
                    Pod template =
                        requireNonNull(each.template()).toBuilder().spec(edit.spec()).build();
                    applied.set(index, each.withTemplate(template, ""));
                    tried.put(index, edit.description());
                  });
        });
    if (!tried.isEmpty()) {
      List<Rollout> now = rollouts.playAll(applied, request.grows(), false).result().workloads();
      tried.keySet().removeIf(index -> !now.get(index).completes());
      tried.forEach((index, description) -> requireNonNull(cures.get(index)).add(description));
    }
  }

  private Optional<Edit> withFormerRequests(Controller applied) {
    PodSpec spec = requireNonNull(applied.template()).spec();
    return Controller.find(objects, applied.namespace(), applied.id())
        .map(Controller::template)
        .map(Pod::spec)
        .filter(former -> !former.requests().equals(spec.requests()))
        .map(
            former ->
                new Edit(
                    spec.toBuilder()
                        .containers(former.containers())
                        .initContainers(former.initContainers())
                        .podRequests(former.podRequests())
                        .podLimits(former.podLimits())
                        .build(),
                    "keep its requests at " + former.requests()));
  }

  /** New nodes are no help to a DaemonSet, whose pods can only make room where they are. */
  private static Optional<Edit> asCritical(Controller applied) {
    PodSpec spec = requireNonNull(applied.template()).spec();
    return applied.id().kind().equals(Controller.DAEMON_SET) && spec.priority() < NODE_CRITICAL
        ? Optional.of(
            new Edit(
                spec.toBuilder().priority(NODE_CRITICAL).preempts(true).build(),
                "give it the priority class system-node-critical, so that it preempts other pods"))
        : Optional.empty();
  }
}
