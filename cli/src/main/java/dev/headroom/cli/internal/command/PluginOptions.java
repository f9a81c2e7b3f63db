package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Field;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.SchedulerConfiguration;
import dev.headroom.kubernetes.VersionChoice;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PluginFactory;
import dev.headroom.predicates.PredicateChecker;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A scheduler configuration, and the jars that hold its plugins. */
final class PluginOptions {
  @Option(
      names = "--scheduler-config",
      paramLabel = "FILE",
      order = 700,
      description = "A KubeSchedulerConfiguration: plugins and their arguments.")
  @Nullable Path configuration;

  @Option(
      names = "--plugins",
      paramLabel = "PATH",
      order = 700,
      description =
          "A jar, or a folder of jars, with plugins that --scheduler-config enables. Their code is run. Repeatable.")
  List<Path> paths = new ArrayList<>();

  private SchedulerConfiguration read =
      new SchedulerConfiguration(PredicateChecker.standard(), List.of());

  private final List<String> offered = new ArrayList<>();
  private final List<String> made = new ArrayList<>();
  private boolean loaded;

  /** Reads the configuration on the first call, since it may come from a pipe. */
  PredicateChecker checker(Inputs files, InstantSource clock, Consumer<String> warned) {
    if (configuration != null) {
      if (!loaded) {
        load(files.of(configuration), clock);
      }
      read.warnings().forEach(warned);
      if (!paths.isEmpty() && made.isEmpty()) {
        warned.accept(
            configuration
                + " enables none of the plugins of --plugins: "
                + String.join(", ", offered));
      }
    } else if (!paths.isEmpty()) {
      throw new UsageException("--plugins needs a --scheduler-config that enables them by name");
    }
    return read.checker();
  }

  private void load(Input input, InstantSource clock) {
    List<Noting> factories =
        PluginJars.factories(paths).stream().map(each -> new Noting(each, made)).toList();
    factories.forEach(each -> offered.add(each.name()));
    read = SchedulerConfiguration.read(input, clock, factories);
    loaded = true;
  }

  /** Notes whether a factory is used. */
  private record Noting(PluginFactory factory, List<String> made) implements PluginFactory {
    @Override
    public String name() {
      return factory.name();
    }

    @Override
    public Plugin create(Field args) {
      made.add(name());
      return factory.create(args);
    }
  }

  /** Returns what the configuration asks for in vain, once it has been read. */
  List<String> unsimulated() {
    return read.unsimulated();
  }

  /** Has the reader keep what the plugins ask for, once the configuration has been read. */
  VersionChoice addTo(VersionChoice choice) {
    try {
      return choice.withPluginsOf(read.checker());
    } catch (IllegalArgumentException e) {
      throw new UsageException("--plugins: " + e.getMessage());
    }
  }
}
