package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Pod;
import dev.headroom.predicates.Explanation;
import dev.headroom.predicates.NodeScore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the nodes say to each pod.
 *
 * @param all whether to give node-by-node detail for every kind of pod
 */
record ExplainReport(
    List<Entry> entries, List<Kind> kinds, ClusterQuestion.Subject subject, boolean all)
    implements Report {
  private static final int DETAILED_KINDS = 10;

  record Entry(Pod pod, Kind kind) {}

  /** Pods that differ only in name. It keeps no refusal per node, as there may be many kinds. */
  record Kind(
      List<Pod> pods,
      List<String> feasibleNodes,
      Map<String, Integer> reasons,
      @Nullable String podReason) {
    static Kind of(Explanation explanation) {
      return new Kind(
          new ArrayList<>(),
          explanation.feasibleNodes(),
          explanation.reasons(),
          explanation
              .podRefusal()
              .map(refusal -> String.join(", ", refusal.reasons()))
              .orElse(null));
    }

    boolean fits() {
      return !feasibleNodes.isEmpty();
    }

    String name() {
      return pods.get(0).id()
          + (pods.size() > 1 ? " and " + Words.number(pods.size() - 1L) + " like it" : "");
    }

    String constraint() {
      return podReason != null ? podReason : Refusals.binding(reasons);
    }
  }

  @Override
  public boolean passes() {
    return kinds.stream().allMatch(Kind::fits);
  }

  @Override
  public Fields fields() {
    return new Fields()
        .list(
            "pods",
            entries,
            entry ->
                new Fields()
                    .put("name", entry.pod.id())
                    .put("feasibleNodes", entry.kind.feasibleNodes)
                    .put("reasons", entry.kind.reasons)
                    .put("podReason", entry.kind.podReason)
                    .list("scores", scores(entry.kind), ExplainReport::fields));
  }

  private static Fields fields(NodeScore score) {
    return new Fields()
        .put("node", score.node())
        .put("total", score.total())
        .put("plugins", score.byPlugin());
  }

  @Override
  public Page page() {
    if (kinds.isEmpty()) {
      return new Page("No pod is pending.", List.of("Name workloads with -f."), List.of());
    }
    List<Kind> worstFirst =
        kinds.stream().sorted(Comparator.comparingInt(kind -> kind.feasibleNodes.size())).toList();
    Kind worst = worstFirst.get(0);
    int nodes = subject.snapshot().nodeCount();
    List<Table> tables = new ArrayList<>();
    if (kinds.size() > 1) {
      tables.add(
          Table.of(
              "Pods",
              List.of("Pod", "Nodes that take it", "Main refusal"),
              worstFirst,
              kind ->
                  List.of(
                      Cell.text(kind.name()),
                      new Cell.Share(kind.feasibleNodes.size(), nodes),
                      Cell.text(kind.fits() && kind.reasons.isEmpty() ? "" : kind.constraint()))));
    }
    for (Kind kind : all ? worstFirst : worstFirst.stream().limit(DETAILED_KINDS).toList()) {
      tables.add(Refusals.table("Refusals of " + kind.name(), kind.reasons, nodes));
      List<NodeScore> scores = scores(kind);
      tables.add(scoreTable(kind, scores));
      tables.add(verdicts(kind, scores));
    }
    String of = kinds.size() > 1 ? ", for " + worst.name() : "";
    return new Page(
        answer(worst, nodes),
        List.of(
            worst.fits() && worst.reasons.isEmpty()
                ? "No node refuses."
                : Refusals.note(worst.constraint() + of)),
        tables);
  }

  private String answer(Kind worst, int nodes) {
    if (entries.size() == 1) {
      String count = worst.fits() ? Words.number(worst.feasibleNodes.size()) : "none";
      return worst.name() + " fits on " + count + " of " + Words.count(nodes, "node") + ".";
    }
    long refused = entries.stream().filter(entry -> !entry.kind.fits()).count();
    String pods = Words.count(entries.size(), "pod");
    return refused == 0
        ? "Each of the " + pods + " has a node that takes it."
        : "No node takes " + Words.number(refused) + " of the " + pods + ".";
  }

  private List<NodeScore> scores(Kind kind) {
    return kind.fits() ? subject.checker().score(subject.snapshot(), kind.pods.get(0)) : List.of();
  }

  private static Table scoreTable(Kind kind, List<NodeScore> scores) {
    List<String> columns = new ArrayList<>(List.of("Node", "Total"));
    scores.stream().findFirst().ifPresent(best -> columns.addAll(best.byPlugin().keySet()));
    return Table.of(
        "Scores for " + kind.name() + ", best first",
        columns,
        scores,
        score -> {
          List<Cell> cells =
              new ArrayList<>(List.of(Cell.text(score.node()), Cell.count(score.total())));
          score.byPlugin().values().forEach(points -> cells.add(Cell.count(points)));
          return cells;
        });
  }

  private Table verdicts(Kind kind, List<NodeScore> scores) {
    Pod pod = kind.pods.get(0);
    Map<String, String> verdicts = new LinkedHashMap<>();
    scores.forEach(score -> verdicts.put(score.node(), "fits"));
    subject
        .checker()
        .explain(subject.snapshot(), pod)
        .refusals()
        .forEach((node, refusal) -> verdicts.put(node, String.join(", ", refusal.reasons())));
    NodeChanges nodes = new NodeChanges(subject.snapshot());
    nodes.showResourcesOf(pod.spec().requests());
    return nodes.table("Nodes for " + kind.name(), "Verdict", verdicts);
  }
}
