package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.terminal.Terminal;
import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.kubernetes.Input;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Turns one command's path flags into inputs, of which only one can be standard input. */
public final class Inputs {
  private static final int MAX_KEPT_BYTES = 64 << 20;

  private final Terminal terminal;
  private final Map<Path, Supplier<Input>> kept = new HashMap<>();
  private boolean standardInputTaken;

  public Inputs(Terminal terminal) {
    this.terminal = terminal;
  }

  public List<Input> of(List<Path> paths) {
    return paths.stream().map(this::of).toList();
  }

  /** Lets some paths be read more than once from now on, even those that are pipes. */
  public void keep(List<Path> paths) throws IOException {
    for (Path path : paths) {
      // Standard input is still for one flag only.
      kept.remove(path);
      kept.put(path, rereadable(path));
    }
  }

  /** Returns an input that can be read again and again, even if it is a pipe. */
  public Supplier<Input> rereadable(Path path) throws IOException {
    Input once = of(path);
    boolean standardInput = path.toString().equals("-");
    if (!standardInput
        && (Files.isRegularFile(path) || Files.isDirectory(path) || !Files.isReadable(path))) {
      return () -> once;
    }
    try (InputStream pipe = standardInput ? terminal.in() : Files.newInputStream(path)) {
      byte[] bytes = pipe.readNBytes(MAX_KEPT_BYTES + 1);
      if (bytes.length > MAX_KEPT_BYTES) {
        throw new UsageException(
            once + " is past the limit of 64 MiB for a pipe; save it to a file");
      }
      return () -> Input.of(once.toString(), new ByteArrayInputStream(bytes));
    }
  }

  public Input of(Path path) {
    if (kept.containsKey(path)) {
      return kept.get(path).get();
    }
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
