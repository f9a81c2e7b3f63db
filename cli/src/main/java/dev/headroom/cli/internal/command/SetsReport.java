package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Workload;
import dev.headroom.estimator.sets.SetEstimate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How many whole sets of the workloads fit, beside how each does alone. */
record SetsReport(SetEstimate estimate, FitReport alone) implements Report {
  @Override
  public boolean passes() {
    return estimate.sets() > 0;
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("sets", estimate.sets())
        .put("blocked", estimate.blocked().map(Workload::id).orElse(null))
        .put("reasons", estimate.reasons())
        .put("quota", estimate.quota().map(Refusals::fields).orElse(null))
        .put("stoppedBy", stoppedBy())
        .putAll(alone.fields());
  }

  @Override
  public Page page() {
    String answer =
        (stoppedBy() == null ? "" : "At least ")
            + Words.count(estimate.sets(), "whole set")
            + " of "
            + Words.some(alone.fits().stream().map(fit -> fit.workload().id()).toList())
            + (estimate.sets() == 1 ? " fits." : " fit.");
    String constraint =
        Refusals.binding(stoppedBy(), estimate.quota(), estimate.reasons())
            + estimate.blocked().map(workload -> ", for " + workload.id()).orElse("");
    return new Page(
        answer,
        List.of(Refusals.note(constraint)),
        List.of(
            Refusals.table(
                "Why the next set is refused", estimate.reasons(), alone.cluster().nodeCount()),
            alone.summary(),
            new NodeChanges(alone.cluster()).table("Nodes now")));
  }

  private @Nullable String stoppedBy() {
    return estimate.stoppedBy().map(Refusals::describe).orElse(null);
  }
}
