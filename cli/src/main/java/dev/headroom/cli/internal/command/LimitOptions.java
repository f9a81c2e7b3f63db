package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Words;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.StopReason;
import java.time.Duration;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How much work a question may do. */
final class LimitOptions {
  @Option(
      names = "--time-limit",
      paramLabel = "DURATION",
      order = 600,
      description = "Stop simulating after this long, such as 30s, and give a partial answer.")
  @Nullable Duration time;

  Limits limits() {
    return time == null ? Limits.DEFAULT : Limits.DEFAULT.withMaxTime(time, InstantSource.system());
  }

  /** Returns a limit as a sentence names it, such as {@code the time limit}. */
  static String describe(StopReason reason) {
    return "the " + Words.of(reason).replace('-', ' ');
  }
}
