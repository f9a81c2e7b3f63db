package dev.headroom.cli.internal.command;

import dev.headroom.estimator.Limits;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How much work a question may do. */
public final class LimitOptions {
  @Option(
      names = "--time-limit",
      paramLabel = "DURATION",
      order = 600,
      description =
          "Stop once the command has run this long, such as 30s, and give a partial answer.")
  @Nullable Duration time;

  private final Instant started = Instant.now();

  public Limits limits() {
    return time == null
        ? Limits.DEFAULT
        : Limits.DEFAULT.withDeadline(started.plus(time), InstantSource.system());
  }
}
