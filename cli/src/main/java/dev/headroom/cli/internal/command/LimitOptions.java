package dev.headroom.cli.internal.command;

import dev.headroom.estimator.Limits;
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
}
