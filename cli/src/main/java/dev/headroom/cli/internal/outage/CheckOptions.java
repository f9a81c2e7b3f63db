package dev.headroom.cli.internal.outage;

import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.estimator.outage.OutageGate;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** What fails {@code outage --check}. */
final class CheckOptions {
  @Option(
      names = "--fail-on-broken-budget",
      order = 20,
      description = "Also fail --check if an outage leaves a disruption budget too few ready pods.")
  boolean brokenBudget;

  @Option(
      names = "--fail-on-none-left",
      order = 21,
      description = "Also fail --check if an outage takes all of a workload's ready pods.")
  boolean noneLeft;

  @Option(
      names = "--count-on-autoscaler",
      order = 22,
      description = "Let --check pass a stranded pod for which the node groups can grow.")
  boolean autoscaler;

  @Option(
      names = "--exempt",
      paramLabel = "NAMESPACE/NAME",
      split = ",",
      hideParamSyntax = true,
      order = 23,
      description =
          "Workloads that never fail --check. Takes * and a kind too: batch/*, */Job/*. Repeatable.")
  List<String> exempt = new ArrayList<>();

  @Option(
      names = "--exempt-zonal-volumes",
      order = 24,
      description = "Let --check pass a stranded pod whose volume only the lost nodes can reach.")
  boolean zonalVolumes;

  OutageGate gate() {
    try {
      return OutageGate.DEFAULT
          .failingOnBrokenBudget(brokenBudget)
          .failingOnNoneLeft(noneLeft)
          .countingOnAutoscaler(autoscaler)
          .exemptingZonalVolumes(zonalVolumes)
          .exempting(exempt);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--exempt: " + e.getMessage());
    }
  }

  boolean isDefault() {
    return !brokenBudget && !noneLeft && !autoscaler && !zonalVolumes && exempt.isEmpty();
  }
}
