package dev.headroom.cli.internal;

import dev.headroom.cli.internal.terminal.ExitStatus;
import dev.headroom.cli.internal.terminal.ResultStream;
import dev.headroom.cli.internal.terminal.Terminal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Prints a completion script for bash and zsh.",
    footer = "  source <(headroom completion)")
final class CompletionCommand implements Callable<Integer> {
  private final Terminal terminal;

  CompletionCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    String script = AutoComplete.bash("headroom", Cli.parser(terminal));
    ResultStream.write(terminal, out -> out.write(script.getBytes(StandardCharsets.UTF_8)));
    return ExitStatus.ANSWERED;
  }
}
