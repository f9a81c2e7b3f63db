package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Escape;
import dev.headroom.cli.internal.report.Format;
import dev.headroom.cli.internal.terminal.ExitStatus;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.ResultStream;
import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.kubernetes.Dump;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.VersionChoice;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "dump",
    description =
        "Saves what the other commands read from a live cluster, as one JSON file that holds no"
            + " secrets or environment values.",
    footer = "  headroom dump --context production --output-file cluster.json.gz")
public final class DumpCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin final ClusterOptions source = new ClusterOptions();
  @Mixin final PluginOptions plugins = new PluginOptions();

  @Option(
      names = "--output-file",
      paramLabel = "FILE",
      order = 0,
      description =
          "Write this file, whole or not at all, and gzipped if it ends in .gz. Default: standard"
              + " output.")
  @Nullable Path file;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      order = 900,
      description = "Only json, the default.")
  Format format = Format.JSON;

  public DumpCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (format != Format.JSON) {
      throw new UsageException("a dump is always JSON, so -o " + format + " does not apply");
    }
    List<String> warnings = new ArrayList<>();
    Inputs files = new Inputs(terminal);
    plugins.checker(files, InstantSource.system(), warnings::add);
    VersionChoice choice = plugins.addTo(VersionChoice.DETECTED);
    try (Progress progress = Progress.start(terminal)) {
      warnings.addAll(source.read(files, progress, inputs -> write(inputs, choice)));
    }
    for (String warning : warnings) {
      terminal.err().println("Warning: " + Escape.visible(warning));
    }
    return ExitStatus.ANSWERED;
  }

  private List<String> write(List<Input> inputs, VersionChoice choice) throws IOException {
    if (file != null) {
      try {
        return Dump.save(inputs, choice, file);
      } catch (IOException e) {
        throw new IOException("cannot write " + file + ": " + e, e);
      }
    }
    List<String> warnings = new ArrayList<>();
    ResultStream.write(terminal, out -> warnings.addAll(Dump.write(inputs, choice, out)));
    return warnings;
  }
}
