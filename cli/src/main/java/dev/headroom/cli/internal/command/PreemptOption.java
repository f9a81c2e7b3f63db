package dev.headroom.cli.internal.command;

import dev.headroom.predicates.PredicateChecker;
import picocli.CommandLine.Option;

/** Whether pods may preempt. */
public final class PreemptOption {
  @Option(
      names = "--preempt",
      order = 20,
      description =
          "Pods that fit nowhere may evict pods of lower priority, as the scheduler would.")
  public boolean given;

  public PredicateChecker applyTo(PredicateChecker checker) {
    return given ? checker.preempting() : checker;
  }
}
