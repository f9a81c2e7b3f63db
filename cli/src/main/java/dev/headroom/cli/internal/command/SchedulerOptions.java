package dev.headroom.cli.internal.command;

import dev.headroom.kubernetes.SchedulerConfiguration;
import dev.headroom.predicates.PredicateChecker;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which scheduler is simulated, and at what time. */
final class SchedulerOptions {
  @Option(
      names = "--scheduler-config",
      paramLabel = "FILE",
      order = 700,
      description = "A KubeSchedulerConfiguration: plugins and their arguments.")
  @Nullable Path configuration;

  @Option(
      names = "--now",
      paramLabel = "TIME",
      order = 701,
      description = "The present, in RFC 3339, for rules that read a clock.")
  Instant now = Instant.now();

  PredicateChecker checker(Inputs files, Consumer<String> warned) {
    return checker(files, InstantSource.fixed(now), warned);
  }

  PredicateChecker checker(Inputs files, InstantSource clock, Consumer<String> warned) {
    if (configuration == null) {
      return PredicateChecker.standard();
    }
    SchedulerConfiguration read = SchedulerConfiguration.read(files.of(configuration), clock);
    read.warnings().forEach(warned);
    return read.checker();
  }
}
