package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.Terminal;
import java.util.List;

/** The list of commands. A command's classes are loaded only when it is named. */
public final class Commands {
  /** The names, in the order in which help lists them. */
  public static final List<String> NAMES =
      List.of(
          "fit",
          "explain",
          "scale-up",
          "scale-down",
          "outage",
          "divide",
          "serve",
          "dump",
          "completion");

  private Commands() {}

  /** Returns a new picocli command. */
  public static Object create(String name, Terminal terminal) {
    return switch (name) {
      case "fit" -> new FitCommand(terminal);
      case "explain" -> new ExplainCommand(terminal);
      case "divide" -> new DivideCommand(terminal);
      case "serve" -> new ServeCommand(terminal);
      case "scale-up" -> new ScaleUpCommand(terminal);
      case "scale-down" -> new ScaleDownCommand(terminal);
      case "outage" -> new OutageCommand(terminal);
      case "dump" -> new DumpCommand(terminal);
      case "completion" -> new CompletionCommand(terminal);
      default -> throw new IllegalArgumentException("there is no command " + name);
    };
  }
}
