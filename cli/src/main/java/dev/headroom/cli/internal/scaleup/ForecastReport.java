package dev.headroom.cli.internal.scaleup;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Growths;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.estimator.forecast.Forecast;
import dev.headroom.estimator.scaleup.NewNode;
import dev.headroom.estimator.scaleup.ReachedLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A plan, and what the scheduler and the autoscaler are expected to make of it. */
record ForecastReport(Report plan, Forecast forecast, Money money) implements Report {
  @Override
  public boolean passes() {
    return plan.passes() && forecast.isComplete();
  }

  @Override
  public Fields fields() {
    return plan.fields()
        .put(
            "expected",
            new Fields()
                .put("pendingAfterFirstRound", forecast.pendingAfterFirstRound())
                .put("rounds", forecast.rounds().size())
                .put("newNodes", forecast.newNodes().size())
                .put("costPerHour", forecast.costPerHour())
                .put("stoppedBy", Growths.describe(forecast.stoppedBy()))
                .put("groups", nodesByGroup(forecast.newNodes()))
                .list("pending", forecast.pending(), Refusals::fields));
  }

  private static Map<String, Long> nodesByGroup(List<NewNode> nodes) {
    return nodes.stream()
        .collect(
            Collectors.groupingBy(
                node -> node.group().displayName(), TreeMap::new, Collectors.counting()));
  }

  @Override
  public Page page() {
    Page page = plan.page();
    List<String> notes = new ArrayList<>(page.notes());
    notes.remove(ScaleUpPage.DOUBT);
    notes.add(0, summary());
    List<Table> tables = new ArrayList<>(page.tables());
    if (forecast.rounds().size() > 1) {
      tables.add(0, rounds());
    }
    if (forecast.plan().isComplete()) {
      tables.add(0, Refusals.byReason("Pods expected to stay pending", forecast.pending()));
    }
    return new Page(page.answer(), notes, tables);
  }

  private String summary() {
    if (forecast.pendingAfterFirstRound() == 0) {
      return "Expected: the plan holds, as the scheduler finds every pod a place.";
    }
    String limits = Growths.describe(forecast.stoppedBy());
    if (forecast.stoppedBy().stream().anyMatch(limit -> limit.kind() == ReachedLimit.Kind.TIME)
        && !forecast.isComplete()) {
      return "Expected: not known, as " + limits + ".";
    }
    OptionalDouble cost = forecast.costPerHour();
    return "Expected: %s now, about %s will wait, %s in the end%s%s."
        .formatted(
            Words.count(forecast.plan().newNodes().size(), "node"),
            Words.count(forecast.pendingAfterFirstRound(), "pod"),
            Words.count(forecast.newNodes().size(), "node"),
            cost.isPresent() ? ", at " + money.per(cost.getAsDouble()) : "",
            forecast.isComplete()
                ? ""
                : "; "
                    + Words.count(forecast.pending().size(), "pod", "stays", "stay")
                    + " pending"
                    + (limits == null ? "" : ", as " + limits));
  }

  private Table rounds() {
    return Table.of(
        "Expected rounds",
        List.of("Round", "Nodes added", "Pods left pending", "Groups"),
        IntStream.range(0, forecast.rounds().size()).boxed().toList(),
        index -> {
          Forecast.Round round = forecast.rounds().get(index);
          return List.of(
              Cell.count(index + 1L),
              Cell.count(round.plan().newNodes().size()),
              Cell.count(round.pending()),
              Cell.text(
                  Words.some(
                      nodesByGroup(round.plan().newNodes()).entrySet().stream()
                          .map(group -> Words.number(group.getValue()) + " " + group.getKey())
                          .toList())));
        });
  }
}
