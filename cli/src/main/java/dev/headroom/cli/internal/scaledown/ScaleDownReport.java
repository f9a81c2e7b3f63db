package dev.headroom.cli.internal.scaledown;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Layout;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.report.NodeChanges;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.LabelSelector;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Blocked;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Cause;
import dev.headroom.estimator.scaledown.ScaleDownPlan.Removal;
import dev.headroom.snapshot.ClusterView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Which nodes can go.
 *
 * @param deployed whether all the added workloads fit
 * @param mustGo the nodes that the user named
 */
record ScaleDownReport(
    ScaleDownPlan plan, boolean deployed, LabelSelector mustGo, ClusterView cluster, Money money)
    implements Report {
  @Override
  public boolean passes() {
    return deployed
        && plan.stoppedBy().isEmpty()
        && plan.blocked().stream()
            .filter(blocked -> blocked.cause() != Cause.LEAVING)
            .map(blocked -> cluster.node(blocked.node()).orElseThrow().node().labels())
            .noneMatch(mustGo::matches);
  }

  private static boolean isLeftOut(Blocked blocked) {
    return blocked.cause() == Cause.NOT_A_CANDIDATE
        || blocked.cause() == Cause.NOT_A_WORKER
        || blocked.cause() == Cause.LEAVING;
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("savingsPerHour", plan.savingsPerHour())
        .put("unpriced", plan.unpriced().isEmpty() ? null : plan.unpriced())
        .put("stoppedBy", plan.stoppedBy().map(Refusals::describe).orElse(null))
        .list(
            "removable",
            plan.removable(),
            removal ->
                new Fields()
                    .put("node", removal.node())
                    .put("waitsFor", removal.waitsFor().isEmpty() ? null : removal.waitsFor())
                    .list(
                        "moves",
                        removal.moves(),
                        move -> new Fields().put("pod", move.pod().id()).put("to", move.node())))
        .list(
            "blocked",
            plan.blocked(),
            blocked ->
                new Fields()
                    .put("node", blocked.node())
                    .put("reason", blocked.reason())
                    .put("cause", Words.of(blocked.cause()))
                    .put("waits", blocked.waits() ? true : null));
  }

  @Override
  public Page page() {
    record Move(String from, Placement to) {}
    NodeChanges nodes = new NodeChanges(cluster);
    List<Move> moves = new ArrayList<>();
    for (Removal removal : plan.removable()) {
      nodes.removeNode(
          removal.node(),
          "goes, "
              + Words.count(removal.moves().size(), "pod", "moves", "move")
              + (removal.waitsFor().isEmpty()
                  ? ""
                  : ", waits for " + Words.some(removal.waitsFor())));
      for (Placement move : removal.moves()) {
        nodes.addPods(move.node(), move.pod(), 1);
        moves.add(new Move(removal.node(), move));
      }
    }
    List<List<Blocked>> byCause = byCause();
    return new Page(
        answer(moves.size()),
        notes(byCause),
        List.of(
            nodes.table("Nodes"),
            Table.of(
                "Why nodes stay",
                List.of("Nodes", "Cause"),
                byCause,
                alike ->
                    List.of(
                        new Cell.Share(alike.size(), plan.blocked().size()),
                        Cell.text(describe(alike.get(0).cause())))),
            Table.of(
                    "Nodes that stay",
                    List.of("Node", "Reason"),
                    byCause.stream().flatMap(List::stream).toList(),
                    blocked ->
                        List.of(
                            new Cell.Machine(cluster.node(blocked.node()).orElseThrow().node()),
                            Cell.text((blocked.waits() ? "for now: " : "") + blocked.reason())))
                .as(Layout.APPENDIX),
            Table.of(
                    "Moves",
                    List.of("Pod", "From", "To"),
                    moves,
                    move ->
                        List.of(
                            Cell.text(move.to.pod().id()),
                            Cell.text(move.from),
                            Cell.text(move.to.node())))
                .as(Layout.APPENDIX)));
  }

  private String answer(int moves) {
    String nodes = " of " + Words.count(cluster.nodeCount(), "node") + " can go";
    if (plan.removable().isEmpty()) {
      return "None" + nodes + ".";
    }
    String savings =
        plan.savingsPerHour().isPresent()
            ? ", saving "
                + money.per(plan.savingsPerHour().getAsDouble())
                + (plan.unpriced().isEmpty()
                    ? ""
                    : " ("
                        + Words.count(plan.unpriced().size(), "node", "has", "have")
                        + " no price)")
            : "";
    return Words.number(plan.removable().size())
        + nodes
        + savings
        + "; "
        + Words.count(moves, "pod", "moves", "move")
        + ".";
  }

  private List<String> notes(List<List<Blocked>> byCause) {
    if (plan.stoppedBy().isPresent()) {
      return List.of(
          "The plan is partial: it stopped at " + Refusals.describe(plan.stoppedBy().get()) + ".");
    }
    return byCause.stream()
        .filter(alike -> !isLeftOut(alike.get(0)))
        .limit(1)
        .map(
            alike ->
                Refusals.note(
                    describe(alike.get(0).cause())
                        + " ("
                        + Words.count(alike.size(), "node")
                        + ")"))
        .toList();
  }

  /** Returns the nodes that stay: the commonest cause first, and those left out last. */
  private List<List<Blocked>> byCause() {
    Map<Cause, List<Blocked>> groups = new EnumMap<>(Cause.class);
    for (Blocked blocked : plan.blocked()) {
      groups.computeIfAbsent(blocked.cause(), unused -> new ArrayList<>()).add(blocked);
    }
    return groups.values().stream()
        .sorted(Comparator.comparingInt(alike -> isLeftOut(alike.get(0)) ? 0 : -alike.size()))
        .toList();
  }

  private static String describe(Cause cause) {
    return switch (cause) {
      case NOT_A_CANDIDATE -> "not a candidate";
      case ANNOTATION -> "an annotation forbids it";
      case UNMOVABLE_POD -> "a pod may not be evicted";
      case DISRUPTION_BUDGET -> "a disruption budget";
      case GROUP_MINIMUM -> "the group's minimum size";
      case NO_ROOM -> "no room for a pod elsewhere";
      case RECEIVES_PODS -> "needed for the pods that move";
      case PENDING_POD -> "needed for a pending pod";
      case NOT_A_WORKER -> "a control plane or virtual node";
      case STARTING -> "still starting";
      case LEAVING -> "being deleted already";
      case NOT_EXAMINED -> "not examined in time";
      case NODE_POOL, NO_PRICE, NO_SAVING, GROWTH_LIMIT, MOVE_LIMIT -> Words.of(cause);
    };
  }
}
