package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Report;
import java.util.List;

/** Ends a question that is about workloads alone, when all of them were skipped, and answers it. */
public final class NoWorkloads extends RuntimeException implements Report {
  private static final long serialVersionUID = 1L;

  /** What was skipped decides the check. */
  @Override
  public boolean passes() {
    return true;
  }

  @Override
  public Page page() {
    return new Page("No workload could be simulated.", List.of(), List.of());
  }

  @Override
  public Fields fields() {
    return new Fields().put("workloads", List.of());
  }
}
