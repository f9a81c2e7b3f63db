package dev.headroom.cli.internal.divide;

import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.fleet.Closure;
import dev.headroom.estimator.fleet.Divider;
import dev.headroom.estimator.fleet.Division;
import dev.headroom.estimator.fleet.Fleet;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** How replicas are split, and what the members run already. */
final class DivisionOptions {
  @Option(
      names = "--strategy",
      paramLabel = "NAME",
      order = 10,
      description = "One of ${COMPLETION-CANDIDATES}. Default: dynamic.")
  Strategy strategy = Strategy.DYNAMIC;

  @Option(
      names = "--weight",
      arity = "1..*",
      paramLabel = "NAME=N",
      order = 11,
      description = "A member's static weight. Repeatable.")
  Map<String, Double> weights = new LinkedHashMap<>();

  @Option(
      names = "--score",
      paramLabel = "NAME=N",
      order = 12,
      description = "Your own dynamic weight for a member, capped by what fits there. Repeatable.")
  Map<String, Double> scores = new LinkedHashMap<>();

  @Option(
      names = "--previous",
      paramLabel = "NAME=N",
      order = 40,
      description =
          "The replicas that a member runs now, from which to scale steadily. Repeatable.")
  Map<String, Integer> previous = new LinkedHashMap<>();

  @Option(
      names = "--fresh",
      order = 41,
      description = "Divide afresh, so that running replicas may move.")
  boolean fresh;

  @Option(
      names = "--rebalance",
      order = 42,
      description = "Move unschedulable replicas to other members.")
  boolean rebalance;

  @Option(
      names = "--unschedulable-threshold",
      paramLabel = "TIME",
      order = 43,
      description = "How long a replica may be unschedulable before it moves. Default: 5m.")
  Duration patience = Duration.ofMinutes(5);

  @Option(
      names = "--previous-score",
      paramLabel = "NAME=N",
      order = 44,
      description =
          "A member's earlier score; if one has changed enough, divide afresh. Repeatable.")
  Map<String, Double> previousScores = new LinkedHashMap<>();

  @Option(
      names = "--score-threshold",
      paramLabel = "FRACTION",
      order = 45,
      description = "The change of a score that is enough. Default: 0.2.")
  double scoreThreshold = 0.2;

  @Option(
      names = "--uid",
      paramLabel = "UID",
      order = 46,
      description = "The workload's UID, to break ties as Karmada does.")
  String uid = "";

  /** Refuses flags that contradict each other. */
  void check(MemberOptions members, Consumer<String> warned) {
    members.requireMembers("--weight", weights);
    members.requireMembers("--score", scores);
    previous.keySet().stream()
        .filter(name -> !members.has(name))
        .forEach(
            name ->
                warned.accept(name + " is no member, so its previous replicas are placed anew"));
    if (!weights.isEmpty() && strategy != Strategy.STATIC) {
      warned.accept(
          "--weight counts only with --strategy static; --score weighs a dynamic division");
    }
    require(scores.isEmpty() || strategy == Strategy.DYNAMIC, "--score needs --strategy dynamic");
    require(previousScores.isEmpty() || !scores.isEmpty(), "--previous-score needs --score");
    require(!rebalance || hasHistory(), "--rebalance needs --previous");
    require(
        !rebalance || divider().respectsCapacity(),
        "--rebalance needs --strategy dynamic or aggregated");
    require(
        Stream.of(fresh, rebalance, !previousScores.isEmpty()).filter(given -> given).count() <= 1,
        "give only one of --fresh, --rebalance and --previous-score");
  }

  boolean hasHistory() {
    return !previous.isEmpty();
  }

  Division divide(
      Fleet fleet,
      Workload workload,
      int replicas,
      Map<String, Integer> available,
      Map<String, Closure> closures) {
    Divider divider = divider().forUid(uid).withClosures(closures);
    if (rebalance) {
      // A member that loses all its replicas need not say which of them are stuck.
      List<String> running =
          available.keySet().stream()
              .filter(name -> previous.getOrDefault(name, 0) > 0)
              .filter(name -> !closures.containsKey(name) || closures.get(name).keepsReplicas())
              .toList();
      Pod pod = workload.template();
      Map<String, Integer> stuck =
          fleet.unschedulable(
              running, pod.namespace(), new Owner(workload.kind(), pod.name()), patience);
      return divider.moveUnschedulable(replicas, available, previous, stuck);
    }
    if (!previousScores.isEmpty()) {
      return divider.followScores(replicas, available, previous, previousScores, scoreThreshold);
    }
    return fresh
        ? divider.reschedule(replicas, available, previous)
        : divider.scale(replicas, available, previous);
  }

  private Divider divider() {
    return switch (strategy) {
      case DUPLICATED -> Divider.duplicated();
      case STATIC -> Divider.staticWeights(weights);
      case DYNAMIC -> scores.isEmpty() ? Divider.dynamicWeights() : Divider.scored(scores);
      case AGGREGATED -> Divider.aggregated();
    };
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw new UsageException(message);
    }
  }
}
