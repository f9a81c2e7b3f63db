package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.cli.internal.Cli;
import dev.headroom.cli.internal.terminal.Terminal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Every flag and JSON field of 0.1.0 is still there. */
class ReleasedInterfaceTest {
  private static final CommandLine PARSER =
      Cli.parser(new Terminal(System.in, System.out, System.err, false, true, false));

  /** These gathered values only to ignore them, so the last one may win now. */
  private static final Set<String> ONCE_IGNORED = Set.of("-v", "--v", "--logging-format");

  @ParameterizedTest(name = "{0} {1}")
  @CsvFileSource(files = Release.FOLDER + "flags.txt", delimiter = '|')
  void aFlagIsTakenAsItWas(
      String command,
      String names,
      String arity,
      boolean repeats,
      boolean splits,
      boolean required) {
    CommandLine parser = command.equals("headroom") ? PARSER : PARSER.getSubcommands().get(command);
    assertThat(parser).as(command).isNotNull();
    for (String spelling : names.split(" ")) {
      OptionSpec flag = parser.getCommandSpec().optionsMap().get(spelling);
      assertThat(flag).as(spelling).isNotNull();
      assertThat(flag.arity()).hasToString(arity);
      assertThat(
              flag.isMultiValue()
                  || !repeats
                  || (ONCE_IGNORED.contains(spelling) && parser.isOverwrittenOptionsAllowed()))
          .as("still repeats")
          .isTrue();
      assertThat(flag.splitRegex()).isEqualTo(splits ? "," : "");
      assertThat(flag.required() && !required).as("has become required").isFalse();
    }
  }

  static List<Arguments> fields() throws IOException {
    List<Arguments> cases = new ArrayList<>();
    List<String> fields = new ArrayList<>();
    for (String line : Release.lines("fields.txt")) {
      if (line.startsWith(" ")) {
        fields.add(line.strip());
      } else {
        fields = new ArrayList<>();
        cases.add(arguments(line, fields));
      }
    }
    return cases;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("fields")
  void theFieldsKeepTheirPlacesAndTypes(String line, List<String> fields) throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      Set<String> found = new TreeSet<>();
      Release.run(line.replace("SILENT", "127.0.0.1:" + silent.getLocalPort()))
          .json()
          .forEachEntry((name, value) -> collect(name, value, found));
      assertThat(fields).isNotEmpty().isSubsetOf(found);
    }
  }

  private static void collect(String path, JsonNode value, Set<String> found) {
    found.add(path + " " + value.getNodeType().name().toLowerCase(Locale.ROOT));
    if (value.isArray()) {
      value.forEach(item -> collect(path + "[]", item, found));
    }
    value.forEachEntry(
        (name, field) -> {
          collect(path + "." + name, field, found);
          collect(path + ".*", field, found);
        });
  }
}
