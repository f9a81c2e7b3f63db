package dev.headroom.cli.internal.explain;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.NodeChanges;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Victims;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.GangMember;
import dev.headroom.core.Pod;
import dev.headroom.predicates.NodeScore;
import dev.headroom.predicates.PredicateChecker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** An {@link ExplainReport} as a person reads it: the pods that are worst off come first. */
final class ExplainPage {
  private static final int DETAILED_KINDS = 10;

  private final ExplainReport report;
  private final List<Finding> byPod;
  private final List<Finding> worstFirst;
  private final PredicateChecker checker;
  private final int nodes;

  ExplainPage(ExplainReport report) {
    this.report = report;
    this.byPod = report.byPod();
    this.checker = report.subject().checker();
    this.nodes = report.subject().snapshot().nodeCount();
    Set<Pod> firsts = new HashSet<>();
    this.worstFirst =
        byPod.stream()
            .filter(each -> firsts.add(each.kind().first().pod()))
            .sorted(Comparator.comparingInt(Finding::places).thenComparing(Finding::preempts))
            .toList();
  }

  Page page() {
    List<Table> tables = new ArrayList<>();
    if (worstFirst.size() > 1) {
      tables.add(
          Table.of(
              "Smallest fixes, each proved by simulation",
              List.of("Pod", "Fix"),
              worstFirst.stream().filter(each -> !each.fits()).toList(),
              each -> List.of(Cell.text(each.kind().name()), Cell.text(smallestFix(each)))));
      tables.add(
          Table.of(
              "Pods", List.of("Pod", "Nodes that take it", "Main refusal"), worstFirst, this::row));
    }
    worstFirst.stream()
        .limit(report.all() ? worstFirst.size() : DETAILED_KINDS)
        .forEach(each -> tables.addAll(details(each)));
    return new Page(answer(worstFirst.get(0)), notes(worstFirst.get(0)), tables);
  }

  private String smallestFix(Finding finding) {
    if (finding.preempts()) {
      return "none needed: it preempts on "
          + finding.kind().way().preemption().orElseThrow().node();
    }
    if (!finding.fixes().isEmpty()) {
      return AdviceView.describe(finding.fixes().get(0), report.money());
    }
    return finding.advice().stoppedBy().isPresent() ? "none found in time" : "none found";
  }

  private List<Cell> row(Finding finding) {
    Kind kind = finding.kind();
    String preempts =
        kind.way().preemption().map(each -> "; can preempt on " + each.node()).orElse("");
    return List.of(
        Cell.text(kind.name()),
        new Cell.Share(finding.places(), nodes),
        Cell.text(isUnopposed(finding) ? "" : kind.constraint() + preempts));
  }

  private static boolean isUnopposed(Finding finding) {
    return !finding.kind().feasibleNodes().isEmpty() && finding.kind().reasons().isEmpty();
  }

  private String answer(Finding worst) {
    if (report.pods().size() == 1) {
      String name = worst.kind().name();
      return (name.equals(worst.kind().first().pod().id())
              ? name
              : name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1))
          + (" fits on " + (worst.fits() ? Words.number(worst.places()) : "none"))
          + (" of " + Words.count(nodes, "node"))
          + worst
              .kind()
              .way()
              .preemption()
              .map(
                  each ->
                      " as they are, but runs on "
                          + each.node()
                          + " by preempting "
                          + Victims.describe(List.of(each)))
              .orElse("")
          + ".";
    }
    long refused = byPod.stream().filter(each -> !each.fits()).count();
    long preempting = byPod.stream().filter(Finding::preempts).count();
    String pods =
        Words.count(byPod.size(), "pod")
            + (report.unexplained() > 0 ? " that there was time for" : "");
    return refused == 0
        ? "Each of the " + pods + " has a node that takes it."
        : ("No node takes " + Words.number(refused) + " of the " + pods)
            + (preempting == 0
                ? "."
                : "; " + Words.number(preempting) + " of those could preempt, each taken alone.");
  }

  private List<String> notes(Finding worst) {
    boolean several = worstFirst.size() > 1;
    List<String> notes = new ArrayList<>();
    notes.add(
        isUnopposed(worst)
            ? "No node refuses."
            : Refusals.note(
                worst.kind().constraint() + (several ? ", for " + worst.kind().name() : "")));
    if (report.ranOutOfTime()) {
      notes.add(
          "Stopped at the time limit, so fixes may be missing"
              + (report.unexplained() == 0
                  ? "."
                  : ", and "
                      + Words.count(report.unexplained(), "pod", "is", "are")
                      + " left out."));
    }
    List<String> leaving =
        worstFirst.stream().flatMap(each -> each.leavingNodes().stream()).distinct().toList();
    if (!leaving.isEmpty()) {
      notes.add(
          "Not counted, since being deleted, though the filters pass: "
              + Words.some(leaving)
              + ".");
    }
    worstFirst.stream()
        .filter(each -> each.advice().quota().isPresent())
        .limit(report.all() ? worstFirst.size() : 1)
        .forEach(
            each ->
                notes.add(
                    "A quota refuses to create %s: %s."
                        .formatted(
                            each.kind().name(), each.advice().quota().orElseThrow().reason())));
    if (!worst.fits()) {
      notes.addAll(
          several
              ? List.of("Name one pod or workload to see all its fixes.")
              : notesOnFixes(worst));
    }
    return notes;
  }

  private static List<String> notesOnFixes(Finding finding) {
    List<String> notes = new ArrayList<>();
    Asked first = finding.kind().first();
    if (finding.fixes().isEmpty()
        && !finding.preempts()
        && finding.advice().stoppedBy().isEmpty()) {
      notes.add(
          "No fix was found: no change to the pod, moving of others or new node that was tried gives it a place.");
    } else if (!finding.fixes().isEmpty() && GangMember.of(first.pod()) != null) {
      notes.add("Each fix places enough of its gang.");
    } else if (!finding.fixes().isEmpty() && finding.kind().pods().size() > 1) {
      notes.add("Each fix is for one of the pods; scale-up plans for them all.");
    }
    finding
        .advice()
        .dismissed()
        .forEach(each -> notes.add("It would fit, but one cannot " + each + "."));
    return notes;
  }

  private List<Table> details(Finding finding) {
    Kind kind = finding.kind();
    Pod pod = kind.first().pod();
    List<Table> tables = new ArrayList<>();
    tables.add(
        Victims.table(
            "Victims of " + kind.name(),
            "For",
            kind.way().preemption().stream().toList(),
            each -> Cell.text(pod.id())));
    if (!finding.fits()) {
      tables.add(AdviceView.fixes(finding, report.money()));
      tables.add(AdviceView.nearest(finding));
      tables.add(AdviceView.displaced(finding));
    }
    tables.add(Refusals.table("Refusals of " + kind.name(), kind.reasons(), nodes));
    // Only a pod that asked for a priority is expected to preempt.
    if (pod.spec().priority() > 0) {
      tables.add(
          Refusals.table(
              "Why preemption does not help " + kind.name(), kind.way().refusals().get(), nodes));
    }
    List<NodeScore> scores = finding.scores(checker);
    tables.add(scoreTable(kind, scores));
    tables.add(verdicts(finding, scores));
    return tables;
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

  private Table verdicts(Finding finding, List<NodeScore> scores) {
    Asked first = finding.kind().first();
    Map<String, String> verdicts = new LinkedHashMap<>();
    scores.forEach(score -> verdicts.put(score.node(), "fits"));
    finding.leavingNodes().forEach(node -> verdicts.put(node, "fits, but is being deleted"));
    checker
        .explain(first.snapshot(), first.pod())
        .refusals()
        .forEach((node, refusal) -> verdicts.put(node, String.join(", ", refusal.reasons())));
    NodeChanges changes = new NodeChanges(first.snapshot());
    changes.showResourcesOf(first.pod().spec().requests());
    return changes.table("Nodes for " + finding.kind().name(), "Verdict", verdicts);
  }
}
