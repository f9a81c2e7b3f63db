package dev.headroom.cli;

import dev.headroom.cli.internal.Cli;
import dev.headroom.cli.internal.terminal.EscapedLog;
import dev.headroom.cli.internal.terminal.Terminal;

/** Starts the {@code headroom} command. */
public final class Main {
  private Main() {}

  /** Runs one command, and ends the process with its exit status. */
  public static void main(String[] args) {
    Terminal terminal = Terminal.ofProcess();
    System.setErr(new EscapedLog(terminal.err()));
    // Whatever a library prints must not mix with the result.
    System.setOut(System.err);
    System.exit(Cli.run(terminal, args));
  }
}
