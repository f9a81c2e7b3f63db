package dev.headroom.cli.internal.serve;

import dev.headroom.cli.internal.terminal.UsageException;
import java.io.PrintStream;
import picocli.CommandLine.Option;

/** How much a server logs, and in what form. The names are Karmada's. */
final class LogOptions {
  /** The verbosity from which Karmada logs each answer. */
  static final int ANSWERS = 2;

  @Option(
      names = {"-v", "--v"},
      paramLabel = "N",
      order = 40,
      description = "From 2, log each answer. Default: 0.")
  int verbosity;

  @Option(
      names = "--logging-format",
      paramLabel = "FORMAT",
      order = 41,
      description = "text or json. Default: text.")
  String format = "text";

  /** Call it before anything logs, since a logger reads its level when it is made. */
  ServerLog open(PrintStream err) {
    if (!format.equals("text") && !isJson()) {
      throw new UsageException("--logging-format takes text or json, but is '" + format + "'");
    }
    if (verbosity >= ANSWERS) {
      System.setProperty("org.slf4j.simpleLogger.log.dev.headroom.service", "debug");
    }
    return new ServerLog(err, isJson());
  }

  boolean isJson() {
    return format.equals("json");
  }
}
