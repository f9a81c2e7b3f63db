package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.Terminal;
import dev.headroom.cli.internal.UsageException;
import dev.headroom.kubernetes.Input;
import java.nio.file.Path;
import java.util.List;

/** Turns one command's path flags into inputs, of which only one can be standard input. */
final class Inputs {
  private final Terminal terminal;
  private boolean standardInputTaken;

  Inputs(Terminal terminal) {
    this.terminal = terminal;
  }

  List<Input> of(List<Path> paths) {
    return paths.stream().map(this::of).toList();
  }

  Input of(Path path) {
    if (path.toString().isEmpty()) {
      // Java would read the working directory, but this is most likely an unset shell variable.
      throw new UsageException("a path is empty; write . for the current folder");
    }
    if (!path.toString().equals("-")) {
      return Input.of(path);
    }
    if (standardInputTaken) {
      throw new UsageException("only one flag can read standard input, but - is given twice");
    }
    standardInputTaken = true;
    return Input.of("standard input", terminal.in());
  }
}
