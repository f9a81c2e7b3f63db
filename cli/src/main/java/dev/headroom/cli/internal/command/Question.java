package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.ExitStatus;
import dev.headroom.cli.internal.Progress;
import dev.headroom.cli.internal.ResultStream;
import dev.headroom.cli.internal.Terminal;
import dev.headroom.cli.internal.report.Format;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Style;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;

/** A command that answers with a {@link Report}, in any format. */
abstract class Question implements Callable<Integer> {
  final Terminal terminal;

  /** What is doubtful or was not simulated. Every format shows these. */
  final Set<String> warnings = new LinkedHashSet<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      order = 900,
      description = "One of ${COMPLETION-CANDIDATES}. Default: text.")
  Format format = Format.TEXT;

  @Option(
      names = "--all",
      order = 901,
      description = "Show every row of text or HTML, however many there are.")
  boolean all;

  @Option(names = "--check", order = 902, description = "Exit 1 unless everything asked for fits.")
  boolean check;

  Question(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Reads the input and asks the engine. */
  abstract Report ask(Progress progress) throws IOException;

  @Override
  public final Integer call() throws IOException {
    Report report;
    try (Progress progress = Progress.start(terminal)) {
      report = ask(progress);
    }
    Style style = new Style(terminal.colour(), terminal.unicode(), all);
    ResultStream.write(terminal, out -> format.write(report, List.copyOf(warnings), style, out));
    return check && !report.passes() ? ExitStatus.CHECK_FAILED : ExitStatus.ANSWERED;
  }
}
