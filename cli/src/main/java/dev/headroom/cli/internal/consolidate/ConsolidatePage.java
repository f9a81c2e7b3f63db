package dev.headroom.cli.internal.consolidate;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Growths;
import dev.headroom.cli.internal.report.Layout;
import dev.headroom.cli.internal.report.Layout.Series;
import dev.headroom.cli.internal.report.Layout.Tone;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.report.NodeChanges;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.consolidation.ConsolidationPlan;
import dev.headroom.estimator.consolidation.ConsolidationPlan.Step;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;

/** A consolidation, for people. */
final class ConsolidatePage {
  /** The causes that are the plan's own limits, and no rule that a user could lift. */
  private static final Set<Cause> INHERENT = EnumSet.of(Cause.RECEIVES_PODS, Cause.NO_SAVING);

  /** A step, with the totals once it is done. */
  private record Stage(int number, Step step, int moves, double cost) {}

  private record Move(int step, String from, Placement to) {}

  private final ConsolidationPlan plan;
  private final ClusterSnapshot cluster;
  private final Money money;
  private final double before;
  private final double after;
  private final List<Stage> stages = new ArrayList<>();
  private final List<Move> moves = new ArrayList<>();

  /** The last node of each pod that moves. */
  private final Map<Pod, String> places = new LinkedHashMap<>();

  ConsolidatePage(ConsolidationPlan plan, ClusterSnapshot cluster, Money money) {
    this.money = money;
    this.plan = plan;
    this.cluster = cluster;
    this.before = plan.costPerHourBefore().orElse(0);
    this.after = plan.costPerHour().orElse(0);
    BigDecimal cost = BigDecimal.valueOf(before);
    for (Step step : plan.steps()) {
      int number = stages.size() + 1;
      for (Placement move : step.moves()) {
        String last = places.put(move.pod(), move.node());
        moves.add(new Move(number, last == null ? nodeOf(move.pod()) : last, move));
      }
      cost = cost.subtract(BigDecimal.valueOf(step.savingsPerHour()));
      stages.add(new Stage(number, step, moves.size(), cost.doubleValue()));
    }
  }

  private String nodeOf(Pod pod) {
    return cluster.nodeOf(pod.namespace(), pod.name()).map(NodeInfo::name).orElse(pod.nodeName());
  }

  Page build() {
    if (plan.costPerHour().isEmpty()) {
      return new Page(
          "No node has a price, so no step is known to save money.",
          List.of(
              "Give prices with --node-groups or --instance-types. Without them, scale-down says"
                  + " which nodes can go."),
          List.of());
    }
    return new Page(
        answer(), notes(), List.of(steps(), holdbacks(), nodes(), moves().as(Layout.APPENDIX)));
  }

  private String answer() {
    String unpriced =
        plan.unpriced().isEmpty()
            ? ""
            : " (" + Words.count(plan.unpriced().size(), "node", "has", "have") + " no price)";
    return plan.steps().isEmpty()
        ? "No step lowers the cost of %s%s.".formatted(money.per(before), unpriced)
        : "The cost can fall from %s to %s%s, in %s with %s."
            .formatted(
                money.amount(before),
                money.per(after),
                unpriced,
                Words.count(stages.size(), "step"),
                Words.count(moves.size(), "move"));
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>();
    plan.stoppedBy()
        .ifPresent(
            limit ->
                notes.add("The plan is partial: it stopped at " + Refusals.describe(limit) + "."));
    if (!stages.isEmpty()) {
      notes.add(
          "That saves %s%%, or %s. You can stop after any step."
              .formatted(Words.percent(before - after, before), money.rate(before - after)));
    }
    double bound = plan.costLowerBound().orElseThrow();
    notes.add(
        bound >= after
            ? "No fleet can cost less."
            : "No fleet can cost less than " + money.bound(bound) + ".");
    plan.holdbacks().stream()
        .filter(each -> !INHERENT.contains(each.cause()) && each.wastePerHour() > 0)
        .findFirst()
        .ifPresent(
            most ->
                notes.add(
                    "Up to %s stays with %s: %s."
                        .formatted(
                            money.per(most.wastePerHour()),
                            Words.some(most.nodes()),
                            most.reason())));
    if (places.size() < moves.size()) {
      notes.add(
          "The moves are of %s: later steps replace nodes that earlier ones fill."
              .formatted(Words.count(places.size(), "pod")));
    }
    return notes;
  }

  private Table steps() {
    return Table.of(
            "Steps",
            List.of("Step", "Saves", "Moves", "New cost", "Moves so far", "Change"),
            stages,
            stage ->
                List.of(
                    Cell.count(stage.number),
                    new Cell.Price(stage.step.savingsPerHour()),
                    Cell.count(stage.step.moves().size()),
                    new Cell.Price(stage.cost),
                    Cell.count(stage.moves),
                    Cell.text(describe(stage.step))))
        .as(
            new Layout.Steps(
                List.of(
                    Series.of("cost after the step", Tone.KEPT, stages, Stage::cost),
                    Series.of(
                        "saved by it", Tone.FREED, stages, stage -> stage.step.savingsPerHour()))));
  }

  private static String describe(Step step) {
    if (step.add().isEmpty()) {
      return "delete " + Words.some(step.remove());
    }
    Map<String, Integer> counts = new LinkedHashMap<>();
    step.add().forEach(node -> counts.merge(kindOf(node), 1, Integer::sum));
    List<String> added = new ArrayList<>();
    counts.forEach((group, count) -> added.add(count + " " + group));
    String old =
        step.remove().size() > 2
            ? Words.count(step.remove().size(), "node")
            : Words.some(step.remove());
    return "replace " + old + " by " + Words.some(added);
  }

  private static String kindOf(NewNode added) {
    return added.group().pool() == null ? added.group().name() : Growths.machine(added.group());
  }

  private Table holdbacks() {
    return Table.of(
        "What keeps the rest",
        List.of("Waste", "Nodes", "Reason"),
        plan.holdbacks(),
        each ->
            List.of(
                new Cell.Price(
                    plan.unpriced().containsAll(each.nodes())
                        ? OptionalDouble.empty()
                        : OptionalDouble.of(each.wastePerHour())),
                Cell.text(
                    each.nodes().size() == 1
                        ? each.nodes().get(0)
                        : Words.count(each.nodes().size(), "node")),
                Cell.text((each.waits() ? "for now: " : "") + each.reason())));
  }

  private Table nodes() {
    NodeChanges nodes = new NodeChanges(cluster);
    for (Stage stage : stages) {
      for (NewNode added : stage.step.add()) {
        nodes.addNode(added, "new in step " + stage.number);
      }
      stage.step.remove().forEach(name -> nodes.removeNode(name, "goes in step " + stage.number));
      // A step's new nodes come with the pods that it gives them.
      Set<String> fresh =
          stage.step.add().stream().map(added -> added.node().name()).collect(Collectors.toSet());
      stage.step.moves().stream()
          .filter(move -> !fresh.contains(move.node()))
          .forEach(move -> nodes.addPods(move.node(), move.pod(), 1));
    }
    return nodes.table("Nodes");
  }

  private Table moves() {
    return Table.of(
        "Moves",
        List.of("Step", "Pod", "From", "To"),
        moves,
        move ->
            List.of(
                Cell.count(move.step),
                Cell.text(move.to.pod().id()),
                Cell.text(move.from),
                Cell.text(move.to.node())));
  }
}
