package dev.headroom.conformance.plane;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** One of the control plane's programs while it runs. */
final class Program implements AutoCloseable {
  /** Only a fault waits this long, so it can be generous enough for any machine. */
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private static final String FOLDER_PROPERTY = "control-plane.bin";

  private final String name;
  private final Path log;
  private final Process process;
  private final Thread killer;

  Program(Path folder, String name, String... arguments) {
    this.name = name;
    this.log = folder.resolve(name + ".log");
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, find(name).toString());
    try {
      process =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    killer = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(killer);
  }

  private static Path find(String name) {
    String folders = System.getProperty(FOLDER_PROPERTY, System.getenv("PATH"));
    return Arrays.stream(folders.split(File.pathSeparator))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "%s was not found: put it on the PATH, or name its folder with -D%s=DIR"
                        .formatted(name, FOLDER_PROPERTY)));
  }

  /** Waits for something that this program should bring about; fails at once if it exits. */
  void await(String what, Callable<Boolean> condition) {
    try {
      Awaitility.await(what)
          .atMost(PATIENCE)
          .pollDelay(Duration.ZERO)
          .pollInterval((count, previous) -> Duration.ofMillis(Math.min(3L * count, 200)))
          .pollInSameThread()
          .dontCatchUncaughtExceptions()
          .failFast(this::requireAlive)
          .until(condition);
    } catch (ConditionTimeoutException e) {
      throw new IllegalStateException("gave up waiting for " + what + logTail(), e);
    }
  }

  private void requireAlive() {
    if (!process.isAlive()) {
      throw new IllegalStateException(name + " exited with " + process.exitValue() + logTail());
    }
  }

  String log() {
    try {
      return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String logTail() {
    String text = log();
    return "; the log of " + name + " ends:\n" + text.substring(Math.max(0, text.length() - 3000));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Runtime.getRuntime().removeShutdownHook(killer);
  }
}
