package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.kubernetes.VersionChoice;
import dev.headroom.predicates.PredicateChecker;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which scheduler is simulated, and at what time. */
public final class SchedulerOptions implements InputOptions {
  @Mixin final PluginOptions plugins = new PluginOptions();

  @Option(
      names = "--now",
      paramLabel = "TIME",
      order = 701,
      description = "The present, in RFC 3339, for rules that read a clock.")
  public Instant now = Instant.now();

  @Option(
      names = "--kubernetes-version",
      paramLabel = "1.N",
      order = 703,
      description =
          "Whose scheduler to follow, from 1.34 to 1.37. Default: the live server's or the dump's,"
              + " else the newest kubelet's, else 1.34.")
  @Nullable String version;

  @Mixin public final GateOptions gates = new GateOptions();

  @Override
  public List<String> unsimulated() {
    return plugins.unsimulated();
  }

  /** Call it after {@link #checker}, so that the reader keeps what its plugins ask for. */
  public VersionChoice choice() {
    return choice(gates.parse());
  }

  public VersionChoice choice(Map<String, Boolean> set) {
    VersionChoice choice;
    try {
      choice = version == null ? VersionChoice.DETECTED : VersionChoice.of(version);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--kubernetes-version: " + e.getMessage());
    }
    return plugins.addTo(choice.withGates(set));
  }

  public PredicateChecker checker(Inputs files, Consumer<String> warned) {
    return checker(files, InstantSource.fixed(now), warned);
  }

  public PredicateChecker checker(Inputs files, InstantSource clock, Consumer<String> warned) {
    return plugins.checker(files, clock, warned);
  }
}
