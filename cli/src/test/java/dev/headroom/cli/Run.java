package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headroom.cli.internal.Cli;
import dev.headroom.cli.internal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.List;

/** What one command line did, run in this process. Tests run in the project's root folder. */
public record Run(int status, String out, String err) {
  /** Runs a line whose arguments are separated by spaces. */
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
