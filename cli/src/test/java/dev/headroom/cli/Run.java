package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headroom.cli.internal.Cli;
import dev.headroom.cli.internal.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What one command line did. Tests run in the project's root folder. */
public record Run(int status, String out, String err) {
  /** Runs a line whose arguments are separated by spaces, in this process. */
  public static Run of(String line) {
    return withInput("", line);
  }

  public static Run withInput(String input, String line) {
    return withInput(input, line.isEmpty() ? List.of() : List.of(line.split(" +")));
  }

  public static Run withInput(String input, List<String> args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            new PrintStream(err, true, UTF_8),
            false,
            true,
            false);
    int status = Cli.run(terminal, args.toArray(new String[0]));
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Runs a line in a JVM of its own, with one JVM option. */
  static Run inNewJvm(String option, String line, Map<String, String> environment)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                option,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(line.split(" ")));
    return ofProgram(command, environment);
  }

  /** Runs a program, without the variables through which the caller's settings would reach it. */
  static Run ofProgram(List<String> command, Map<String, String> environment)
      throws IOException, InterruptedException {
    Path err = Files.createTempFile("headroom", ".err");
    try {
      ProcessBuilder builder = new ProcessBuilder(command).redirectError(err.toFile());
      builder
          .environment()
          .keySet()
          .removeIf(name -> name.matches("(?i)NO_COLOR|TERM|HEADROOM_.*|KUBE.*|.*_PROXY"));
      builder.environment().putAll(environment);
      Process process = builder.start();
      String out = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Run(process.waitFor(), out, Files.readString(err));
    } finally {
      Files.delete(err);
    }
  }

  /** Parses the output of a command that answered. */
  public JsonNode json() {
    assertThat(status).as(err).isIn(0, 1);
    try {
      return new ObjectMapper().readTree(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Asserts the whole of a JSON answer. The expected value is YAML, which needs fewer quotes. */
  public void assertJson(String expected) {
    JsonNode tree = new ObjectMapper().valueToTree(new org.yaml.snakeyaml.Yaml().load(expected));
    assertThat(json()).isEqualTo(tree);
  }

  /** Asserts a refusal: exit status 2, no result, and a message with no stack trace. */
  public void assertRefused(String... messageParts) {
    assertThat(status).as(out + err).isEqualTo(2);
    assertThat(out).isEmpty();
    assertThat(err).startsWith("error: ").contains(messageParts).doesNotContain("Exception");
  }
}
