package dev.headroom.cli.internal;

import dev.headroom.cli.internal.capacity.ReportCommand;
import dev.headroom.cli.internal.changes.DrainCommand;
import dev.headroom.cli.internal.changes.RolloutCommand;
import dev.headroom.cli.internal.command.DumpCommand;
import dev.headroom.cli.internal.consolidate.ConsolidateCommand;
import dev.headroom.cli.internal.divide.DivideCommand;
import dev.headroom.cli.internal.explain.ExplainCommand;
import dev.headroom.cli.internal.fit.FitCommand;
import dev.headroom.cli.internal.load.MaxScaleCommand;
import dev.headroom.cli.internal.outage.OutageCommand;
import dev.headroom.cli.internal.scaledown.ScaleDownCommand;
import dev.headroom.cli.internal.scaleup.ScaleUpCommand;
import dev.headroom.cli.internal.serve.MonitorCommand;
import dev.headroom.cli.internal.serve.ServeCommand;
import dev.headroom.cli.internal.terminal.Terminal;
import java.util.List;

/** The list of commands. A command's classes are loaded only when it is named. */
public final class Commands {
  /** Some commands that do one job. */
  record Job(String heading, List<String> names) {}

  /** In the order in which help lists them. */
  static final List<Job> JOBS =
      List.of(
          new Job("Find out what fits", List.of("fit", "max-scale")),
          new Job("See where the cluster stands", List.of("report", "monitor", "explain")),
          new Job("Try a change or a failure first", List.of("rollout", "drain", "outage")),
          new Job("Buy nodes, or save on them", List.of("scale-up", "scale-down", "consolidate")),
          new Job("Work across clusters", List.of("divide", "serve")),
          new Job("Other", List.of("dump", "completion")));

  /** The names, in that order. */
  public static final List<String> NAMES =
      JOBS.stream().flatMap(job -> job.names().stream()).toList();

  private Commands() {}

  /** Returns a new picocli command. */
  public static Object create(String name, Terminal terminal) {
    return switch (name) {
      case "report" -> new ReportCommand(terminal);
      case "monitor" -> new MonitorCommand(terminal);
      case "fit" -> new FitCommand(terminal);
      case "explain" -> new ExplainCommand(terminal);
      case "divide" -> new DivideCommand(terminal);
      case "serve" -> new ServeCommand(terminal);
      case "scale-up" -> new ScaleUpCommand(terminal);
      case "scale-down" -> new ScaleDownCommand(terminal);
      case "consolidate" -> new ConsolidateCommand(terminal);
      case "outage" -> new OutageCommand(terminal);
      case "max-scale" -> new MaxScaleCommand(terminal);
      case "rollout" -> new RolloutCommand(terminal);
      case "drain" -> new DrainCommand(terminal);
      case "dump" -> new DumpCommand(terminal);
      case "completion" -> new CompletionCommand(terminal);
      default -> throw new IllegalArgumentException("there is no command " + name);
    };
  }
}
