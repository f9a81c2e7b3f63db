package dev.headroom.cli.internal.load;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.estimator.load.ScaleLimit;
import dev.headroom.estimator.load.ScaleLimit.Ceiling;
import dev.headroom.predicates.Reasons;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far the load can grow.
 *
 * @param atLeast the factor that passes, or null for any growth at all
 */
record MaxScaleReport(ScaleLimit limit, @Nullable Double atLeast) implements Report {
  @Override
  public boolean passes() {
    return atLeast == null ? limit.factor() > 1 : limit.factor() >= atLeast;
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("factor", limit.factor())
        .put("workloads", limit.workloads())
        .put("newPods", limit.newPods())
        .put("stoppedBy", limit.stoppedBy().map(Refusals::describe).orElse(null))
        .list("ceilings", limit.ceilings(), MaxScaleReport::fields)
        .put(
            "firstAutoscaler",
            limit
                .firstAutoscaler()
                .map(
                    first ->
                        new Fields()
                            .put("name", first.workload().toString())
                            .put("factor", first.factor())
                            .put("maxReplicas", first.maxReplicas()))
                .orElse(null));
  }

  private static Fields fields(Ceiling ceiling) {
    return new Fields()
        .put("name", ceiling.workload().toString())
        .put("kind", ceiling.workload().owner().kind())
        .put("factor", ceiling.factor())
        .put("before", ceiling.before())
        .put("replicas", ceiling.replicas())
        .put("reasons", ceiling.reasons())
        .put("binding", Reasons.of(ceiling.reasons()).binding())
        .put("quota", ceiling.quota().map(Refusals::fields).orElse(null));
  }

  @Override
  public Page page() {
    List<String> notes = new ArrayList<>();
    limit.ceilings().stream()
        .findFirst()
        .ifPresent(first -> notes.add(Refusals.note(binding(first) + ", for " + first.workload())));
    nextCeiling().ifPresent(notes::add);
    limit
        .stoppedBy()
        .ifPresent(
            why ->
                notes.add("The answer is partial: it stopped at " + Refusals.describe(why) + "."));
    limit
        .firstAutoscaler()
        .filter(first -> first.factor() < limit.factor())
        .ifPresent(
            first ->
                notes.add(
                    "Already at %s, %s reaches its autoscaler's maximum of %s."
                        .formatted(
                            Words.decimal(first.factor(), 2),
                            first.workload(),
                            Words.number(first.maxReplicas()))));
    return new Page(
        answer(),
        notes,
        List.of(
            Table.of(
                "The first workloads to stop",
                List.of("Workload", "Factor", "Now", "Reaches", "What runs out"),
                limit.ceilings(),
                each ->
                    List.of(
                        Cell.text(each.workload().toString()),
                        new Cell.Figure(Words.decimal(each.factor(), 2)),
                        Cell.count(each.before()),
                        Cell.count(each.replicas()),
                        Cell.text(binding(each))))));
  }

  /** A singleton or a quorum often stops first, and is not meant to grow at all. */
  private Optional<String> nextCeiling() {
    long stuck = limit.ceilings().stream().filter(each -> each.factor() <= limit.factor()).count();
    return limit.ceilings().stream()
        .skip(stuck)
        .findFirst()
        .map(
            next ->
                "%s there. The others go on to %s: %s, for %s."
                    .formatted(
                        Words.count(stuck, "workload", "stops", "stop"),
                        Words.decimal(next.factor(), 2),
                        binding(next),
                        next.workload()));
  }

  private String answer() {
    String workloads = Words.count(limit.workloads(), "workload");
    if (limit.factor() <= 1) {
      return limit.ceilings().isEmpty()
          ? "It is not known how far the " + workloads + " can grow."
          : "The load of " + workloads + " cannot grow on the present nodes.";
    }
    return "The load of %s can grow by a factor of %s%s, which adds %s."
        .formatted(
            workloads,
            limit.ceilings().isEmpty() ? "at least " : "",
            Words.decimal(limit.factor(), 2),
            Words.count(limit.newPods(), "pod"));
  }

  private static String binding(Ceiling ceiling) {
    return Refusals.binding(null, ceiling.quota(), ceiling.reasons());
  }
}
