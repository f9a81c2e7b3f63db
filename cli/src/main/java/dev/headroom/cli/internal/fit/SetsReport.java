package dev.headroom.cli.internal.fit;

import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.NodeChanges;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Refusals;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Victims;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.core.Workload;
import dev.headroom.estimator.sets.SetEstimate;
import dev.headroom.predicates.Reasons;
import java.util.ArrayList;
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
        .put("binding", Reasons.of(estimate.reasons()).binding())
        .put("quota", estimate.quota().map(Refusals::fields).orElse(null))
        .put("stoppedBy", stoppedBy())
        .putAll(Victims.list(estimate.preemptions()))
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
    List<String> notes = new ArrayList<>(List.of(Refusals.note(constraint)));
    if (!estimate.preemptions().isEmpty()) {
      notes.add("That preempts " + Victims.describe(estimate.preemptions()) + ".");
    }
    notes.addAll(alone.preemptionHint(fit -> true));
    return new Page(
        answer,
        notes,
        List.of(
            Victims.table("Victims", estimate.preemptions()),
            Refusals.table(
                "Why the next set is refused", estimate.reasons(), alone.cluster().nodeCount()),
            alone.summary(),
            new NodeChanges(alone.cluster()).table("Nodes now")));
  }

  private @Nullable String stoppedBy() {
    return estimate.stoppedBy().map(Refusals::describe).orElse(null);
  }
}
