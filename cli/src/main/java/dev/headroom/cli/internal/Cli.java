package dev.headroom.cli.internal;

import dev.headroom.cli.internal.terminal.ExitStatus;
import dev.headroom.cli.internal.terminal.Terminal;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Parses a command line and runs it. */
public final class Cli {
  private static final int HELP_WIDTH = 100;

  static {
    // picocli would otherwise look for Groovy, and load JDBC for converters that no flag uses.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
  }

  private Cli() {}

  /** Runs a command line, and returns its exit status. Never throws. */
  public static int run(Terminal terminal, String... args) {
    if (args.length > 0 && args[0].equals("help")) {
      return args.length == 1 ? run(terminal, "--help") : run(terminal, args[1], "--help");
    }
    try {
      String[] ordered = commandFirst(args);
      CommandLine parser = parser(terminal, ordered);
      ParseResult parsed = parser.parseArgs(ordered);
      if (CommandLine.printHelpIfRequested(parsed)) {
        return ExitStatus.ANSWERED;
      }
      if (!parsed.hasSubcommand()) {
        throw new ParameterException(
            parser, "name a command: " + String.join(", ", Commands.NAMES));
      }
      return new CommandLine.RunLast().execute(parsed);
    } catch (RuntimeException | Error failure) {
      return Failures.report(failure, terminal.err());
    }
  }

  /** As in kubectl, flags with values may stand before the command: {@code -n shop fit}. */
  private static String[] commandFirst(String[] args) {
    int at = 0;
    while (at < args.length && args[at].startsWith("-")) {
      at += args[at].contains("=") ? 1 : 2;
    }
    String[] ordered = args.clone();
    if (at < args.length && Commands.NAMES.contains(args[at])) {
      Collections.rotate(Arrays.asList(ordered).subList(0, at + 1), 1);
    }
    return ordered;
  }

  /** Returns a parser for these arguments. It reflects on no command but the one that they name. */
  public static CommandLine parser(Terminal terminal, String... args) {
    CommandLine parser = new CommandLine(new RootCommand());
    parser.setCommandName(System.getProperty("headroom.name", "headroom"));
    parser.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, new CommandsByJob());
    boolean named = args.length > 0 && Commands.NAMES.contains(args[0]);
    for (String name : named ? List.of(args[0]) : Commands.NAMES) {
      parser.addSubcommand(name, Commands.create(name, terminal));
    }
    return Converters.register(parser)
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setUsageHelpWidth(HELP_WIDTH)
        .setUsageHelpLongOptionsMaxWidth(28)
        .setColorScheme(Help.defaultColorScheme(terminal.colour() ? Help.Ansi.ON : Help.Ansi.OFF))
        .setOut(new PrintWriter(terminal.out(), true, StandardCharsets.UTF_8));
  }
}
