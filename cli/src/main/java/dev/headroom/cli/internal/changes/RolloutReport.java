package dev.headroom.cli.internal.changes;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Layout;
import dev.headroom.cli.internal.report.Layout.Series;
import dev.headroom.cli.internal.report.Layout.Tone;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.estimator.timeline.RolloutResult;
import dev.headroom.estimator.timeline.RolloutResult.Progress;
import dev.headroom.estimator.timeline.RolloutResult.Rollout;
import dev.headroom.estimator.timeline.RolloutResult.Stall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How far each workload rolls out.
 *
 * @param all whether to give the steps of every workload
 */
record RolloutReport(RolloutResult result, Money money, boolean all) implements Report {
  private static final int STALLS_IN_NOTES = 5;
  private static final int DETAILED_WORKLOADS = 10;

  @Override
  public boolean passes() {
    return result.passes();
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("completes", result.workloads().stream().allMatch(Rollout::completes))
        .list("workloads", result.workloads(), RolloutReport::fields)
        .putAll(new AftermathView(result.aftermath(), result.orders()).fields());
  }

  private static Fields fields(Rollout rollout) {
    Fields fields =
        new Fields()
            .put("name", rollout.id())
            .put("kind", rollout.kind())
            .put("change", Words.of(rollout.effect()))
            .put("completes", rollout.completes())
            .put("replicas", rollout.replicas())
            .put("updated", rollout.updated())
            .put("available", rollout.available())
            .put("peak", rollout.peak())
            .put("fewestAvailable", rollout.fewestAvailable())
            .put("steps", rollout.steps());
    rollout
        .stall()
        .ifPresent(
            stall ->
                fields
                    .put("reasons", stall.reasons())
                    .put(
                        "stall",
                        new Fields()
                            .put("step", stalledAt(rollout))
                            .put("cause", Words.of(stall.cause()))
                            .put("description", stall.description())
                            .put("cures", stall.cures())));
    return fields;
  }

  private static int stalledAt(Rollout rollout) {
    return Math.max(1, rollout.steps());
  }

  @Override
  public Page page() {
    AftermathView aftermath = new AftermathView(result.aftermath(), result.orders());
    List<Rollout> stalledFirst =
        result.workloads().stream().sorted(Comparator.comparing(Rollout::completes)).toList();
    List<Rollout> stalled = stalledFirst.stream().filter(each -> !each.completes()).toList();
    List<String> notes = new ArrayList<>();
    for (Rollout rollout : stalled.subList(0, Math.min(STALLS_IN_NOTES, stalled.size()))) {
      Stall stall = rollout.stall().orElseThrow();
      notes.add(
          rollout.id()
              + " stalls at step "
              + stalledAt(rollout)
              + ": "
              + stall.description()
              + ".");
      if (!stall.cures().isEmpty()) {
        notes.add("To cure it, " + String.join("; or ", stall.cures()) + ".");
      } else if (stall.cause() == RolloutResult.Cause.UNSCHEDULABLE
          && result.aftermath().stoppedBy().isEmpty()) {
        notes.add("No other strategy cures it, and nor does a new node of any known group.");
      }
    }
    notes.addAll(aftermath.notes(money));
    List<Table> tables = new ArrayList<>(List.of(summary(stalledFirst)));
    tables.add(
        Table.of(
            "Further stalls",
            List.of("Workload", "Step", "Cause", "Cure"),
            stalled.stream().skip(STALLS_IN_NOTES).toList(),
            each -> {
              Stall stall = each.stall().orElseThrow();
              return List.of(
                  Cell.text(each.id()),
                  Cell.count(stalledAt(each)),
                  Cell.text(stall.description()),
                  Cell.text(String.join("; or ", stall.cures())));
            }));
    tables.addAll(aftermath.tables());
    stalledFirst.stream()
        .filter(each -> each.steps() > 0)
        .limit(all ? Long.MAX_VALUE : DETAILED_WORKLOADS)
        .map(RolloutReport::steps)
        .forEach(tables::add);
    return new Page(answer(stalled) + aftermath.ending(), notes, tables);
  }

  private String answer(List<Rollout> stalled) {
    int count = result.workloads().size();
    if (count == 1) {
      Rollout only = result.workloads().get(0);
      return only.id()
          + (only.completes()
              ? " rolls out"
              : " stalls with "
                  + Words.number(only.updated())
                  + " of "
                  + Words.count(only.replicas(), "replica")
                  + " updated");
    }
    return stalled.isEmpty()
        ? (count == 2 ? "Both workloads" : "All " + Words.count(count, "workload")) + " roll out"
        : Words.number(stalled.size())
            + " of "
            + Words.count(count, "workload")
            + (stalled.size() == 1 ? " stalls" : " stall");
  }

  private static Table summary(List<Rollout> rollouts) {
    return Table.of(
        "Workloads",
        List.of(
            "Workload",
            "Kind",
            "Outcome",
            "Replicas",
            "Updated",
            "Available",
            "Fewest available",
            "Peak"),
        rollouts,
        each ->
            List.of(
                Cell.text(each.id()),
                Cell.text(each.kind()),
                Cell.text(each.completes() ? Words.of(each.effect()) : "stalls"),
                Cell.count(each.replicas()),
                Cell.count(each.updated()),
                Cell.count(each.available()),
                Cell.count(each.fewestAvailable()),
                Cell.count(each.peak())));
  }

  private static Table steps(Rollout rollout) {
    List<Progress> steps = rollout.progress();
    return Table.of(
            "Steps of " + rollout.id(),
            List.of("Step", "Creates", "Deletes", "Old", "New", "Pending"),
            IntStream.range(0, steps.size()).boxed().toList(),
            index -> {
              Progress step = steps.get(index);
              return IntStream.of(
                      index,
                      step.created(),
                      step.deleted(),
                      step.old(),
                      step.fresh(),
                      step.pending())
                  .mapToObj(Cell::count)
                  .toList();
            })
        .as(
            new Layout.Steps(
                List.of(
                    Series.of("old pods", Tone.KEPT, steps, Progress::old),
                    Series.of("new pods with a node", Tone.ADDED, steps, Progress::fresh),
                    Series.of("pending pods", Tone.STUCK, steps, Progress::pending))));
  }
}
