package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.Controller;
import dev.headroom.core.UpdateStrategy;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.timeline.Aftermath;
import dev.headroom.estimator.timeline.RolloutRequest;
import dev.headroom.estimator.timeline.RolloutResult;
import dev.headroom.estimator.timeline.RolloutResult.Cause;
import dev.headroom.estimator.timeline.RolloutResult.Effect;
import dev.headroom.estimator.timeline.RolloutResult.Rollout;
import dev.headroom.estimator.timeline.RolloutResult.Stall;
import dev.headroom.predicates.Reasons;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Applies manifests to a timeline, and tells how far each gets. */
public final class Rollouts {

  /** One timeline's end, with the quotas that it has exceeded, by namespace. */
  record Played(
      List<Rollout> workloads,
      Aftermath aftermath,
      Map<String, Map<String, List<String>>> exceeded) {}

  private final Playouts playouts;
  private final RolloutRequest request;

  public Rollouts(Playouts playouts, RolloutRequest request) {
    this.playouts = playouts;
    this.request = request;
  }

  public RolloutResult result() {
    Playouts.Verdict<Played> verdict = playAll(request.applied(), request.grows(), false);
    Played played = verdict.result();
    Simulation start = playouts.start();
    List<Rollout> workloads = new Cures(this, start.state().objects(), request, played).added();
    return new RolloutResult(
        workloads, Aftermaths.under(start.deadline(), played.aftermath()), verdict.orders());
  }

  /** Stops at the first order in which a workload stalls, and seeks no cure. */
  public RolloutResult untilStall() {
    Playouts.Verdict<Played> verdict =
        playouts.playAll(
            false,
            timeline -> ending(play(timeline, request.applied(), request.grows())),
            played -> !played.workloads().stream().allMatch(Rollout::completes));
    return new RolloutResult(
        verdict.result().workloads(), verdict.result().aftermath(), verdict.orders());
  }

  Playouts.Verdict<Played> playAll(List<Controller> applied, boolean grows, boolean ignoresQuotas) {
    return playouts.playAll(
        false,
        timeline -> {
          timeline.ignoresQuotas = ignoresQuotas;
          return ending(play(timeline, applied, grows));
        });
  }

  private static Playouts.Ending<Played> ending(Played played) {
    List<Object> outcome = new ArrayList<>(List.of(played.aftermath().isClean()));
    played
        .workloads()
        .forEach(each -> outcome.add(List.of(each.completes(), each.updated(), each.available())));
    boolean passes =
        played.aftermath().isClean() && played.workloads().stream().allMatch(Rollout::completes);
    return new Playouts.Ending<>(played, passes, outcome);
  }

  private Played play(Timeline timeline, List<Controller> applied, boolean grows) {
    List<Updater> updaters = new ArrayList<>();
    List<Effect> effects = new ArrayList<>();
    for (Controller each : applied) {
      Roster roster = timeline.roster(each.namespace());
      boolean replaces = Controller.KINDS.contains(each.id().kind());
      List<Replica> pods = replaces ? roster.podsOf(each) : List.of();
      Change change = Change.of(timeline, each, pods, request.restarts());
      Updater updater =
          switch (each.id().kind()) {
            case Controller.STATEFUL_SET -> StatefulSetController.applying(timeline, change, pods);
            case Controller.DAEMON_SET -> new DaemonSetController(timeline, change, pods);
            default -> new DeploymentController(timeline, change, pods);
          };
      if (replaces) {
        roster.install(updater);
      }
      timeline.wake(updater);
      updaters.add(updater);
      effects.add(
          pods.isEmpty() && change.running() == null
              ? Effect.ADDED
              : updater.members.stream().allMatch(pod -> !pod.isActive() || updater.isUpdated(pod))
                  ? Effect.UNCHANGED
                  : Effect.UPDATED);
    }
    Autoscaler autoscaler =
        new Autoscaler(timeline, grows ? request.autoscaling().orElse(null) : null);
    timeline.begin();
    do {
      timeline.settle();
    } while (autoscaler.unstick());

    List<Rollout> workloads = new ArrayList<>();
    Map<String, Map<String, List<String>>> exceeded = new HashMap<>();
    for (int i = 0; i < applied.size(); i++) {
      workloads.add(sumUp(updaters.get(i), effects.get(i), applied.get(i).strategy()));
      exceeded.computeIfAbsent(
          applied.get(i).namespace(), namespace -> timeline.roster(namespace).quotas.exceeded());
    }
    return new Played(workloads, Aftermaths.of(timeline, autoscaler, List.of()), exceeded);
  }

  private static Rollout sumUp(Updater updater, Effect effect, UpdateStrategy strategy) {
    long updated =
        updater.members.stream()
            .filter(each -> !each.node.isEmpty() && updater.isUpdated(each))
            .count();
    return new Rollout(
        updater.id.kind(),
        updater.namespace + "/" + updater.id.name(),
        effect,
        updater.wanted(),
        (int) updated,
        updater.available,
        updater.peak,
        updater.fewestAvailable,
        updater.steps,
        updater.isComplete() ? Optional.empty() : Optional.of(stall(updater, strategy)),
        updater.progress.toList());
  }

  private static Stall stall(Updater updater, UpdateStrategy strategy) {
    Timeline timeline = updater.timeline;
    if (timeline.simulation.deadline().ranOut()) {
      return stall(Cause.TIME_LIMIT, "the time limit is reached", "");
    }
    if (strategy.paused()) {
      return stall(Cause.STRATEGY, "it is paused", "resume it");
    }
    List<Replica> pending =
        updater.members.stream().filter(each -> each.state == Replica.State.PENDING).toList();
    if (!pending.isEmpty()) {
      Replica first =
          pending.stream().filter(updater::isUpdated).findFirst().orElse(pending.get(0));
      Reasons reasons = Reasons.of(timeline.queue.explain(List.of(first)).get(0).reasons());
      String description =
          (updater.isUpdated(first) ? "new pod " : "old pod ")
              + first.pod.name()
              + (first.pin.isEmpty()
                  ? " fits on no node: "
                  : " does not fit on " + first.pin + ": ")
              + (reasons.isEmpty()
                  ? "there is none"
                  : String.join(", together with ", reasons.binding()));
      boolean inTheWay = !updater.isUpdated(first) && strategy.ordered() && first.serial == 0;
      return new Stall(
          Cause.UNSCHEDULABLE,
          description,
          reasons,
          inTheWay ? List.of(deleting(first)) : List.of());
    }
    for (Map.Entry<Replica, String> each : timeline.waitingForVolumes().entrySet()) {
      Replica waiting = each.getKey();
      if (updater.members.contains(waiting)) {
        String pod = "pod " + waiting.pod.name() + " on " + waiting.node;
        return stall(Cause.VOLUME, pod + " waits for " + each.getValue(), "");
      }
    }
    if (updater.refused != null) {
      return stall(Cause.QUOTA, updater.refused.quota().reason(), "");
    }
    Optional<Replica> unready =
        updater.members.stream().filter(each -> !each.isReady()).findFirst();
    if (unready.isPresent()
        && (strategy.type() != UpdateStrategy.Type.ON_DELETE || updater.isFinal(unready.get()))) {
      return stall(
          Cause.UNREADY,
          "pod " + unready.get().pod.name() + " is not ready, and nothing replaces it",
          deleting(unready.get()));
    }
    return strategy.type() == UpdateStrategy.Type.ON_DELETE
        ? stall(Cause.STRATEGY, "it replaces only the pods that are deleted", "delete its old pods")
        : stall(
            Cause.STRATEGY,
            "it cannot create its next pod, whose name is taken or whose template is not known",
            "");
  }

  private static String deleting(Replica replica) {
    return "delete pod " + replica.pod.name();
  }

  private static Stall stall(Cause cause, String description, String cure) {
    return new Stall(
        cause, description, Map.of(description, 1), cure.isEmpty() ? List.of() : List.of(cure));
  }
}
