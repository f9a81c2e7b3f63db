package dev.headroom.cli.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.headroom.cli.Run;
import dev.headroom.cli.internal.Cli;
import dev.headroom.cli.internal.Commands;
import dev.headroom.cli.internal.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** Holds the manual, and the examples in {@code --help}, to what the product does. */
class DocsTest {
  static List<DocPage> pages() throws IOException {
    return DocPage.all();
  }

  static List<DocPage> pagesWithJava() throws IOException {
    return pages().stream()
        .filter(page -> page.blocks().stream().anyMatch(each -> each.getInfo().startsWith("java")))
        .toList();
  }

  static List<ShownCommand> transcripts() throws IOException {
    return commands("console", true);
  }

  static List<ShownCommand> listings() throws IOException {
    return commands("sh", false);
  }

  static List<String> commandNames() {
    return Commands.NAMES;
  }

  private static List<ShownCommand> commands(String fence, boolean transcript) throws IOException {
    return pages().stream()
        .flatMap(page -> page.fenced(fence).stream())
        .flatMap(block -> ShownCommand.in(block, transcript).stream())
        .toList();
  }

  private static CommandLine parser() {
    return Cli.parser(Terminal.ofProcess());
  }

  /** A test must never reach the developer's own cluster, start a server or write a file. */
  private static boolean onlyReadsFiles(ShownCommand command) {
    List<String> args = command.args();
    return args.contains("--help")
        || ((args.contains("--cluster")
                || args.contains("--no-cluster")
                || args.contains("--member"))
            && !args.contains("serve")
            && !args.contains("monitor")
            && !args.contains("--estimator")
            && !args.contains("--output-cluster")
            && !args.contains("--output-file"));
  }

  @ParameterizedTest
  @MethodSource("transcripts")
  void aTranscriptShowsWhatTheCommandPrints(ShownCommand command) {
    assertThat(onlyReadsFiles(command)).as("%s belongs in an sh block", command).isTrue();
    Run run = Run.withInput("", command.args());
    assertThat(run.status()).as("%s%n%s", command, run.err()).isEqualTo(command.status());
    assertThat(run.out()).as("%s", command).matches(command.outputPattern());
  }

  @ParameterizedTest
  @MethodSource("listings")
  void aListedCommandHasValidFlags(ShownCommand command) {
    assertThatCode(() -> parser().parseArgs(command.args().toArray(new String[0])))
        .as("%s", command)
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @MethodSource("pagesWithJava")
  void javaCompilesAndPrintsWhatIsShown(DocPage page, @TempDir Path folder) throws Exception {
    String printed = new JavaExamples(page).run(folder);
    assertThat(page.fenced("text output")).allSatisfy(shown -> assertThat(printed).contains(shown));
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(DocPage page) {
    assertThat(page.links())
        .filteredOn(link -> !link.contains("://") && !link.startsWith("#"))
        .allSatisfy(
            link -> assertThat(page.file().resolveSibling(link.replaceAll("#.*", ""))).exists());
  }

  @ParameterizedTest
  @MethodSource("commandNames")
  void helpHasAnExampleThatWorks(String name) {
    String help = Run.of(name + " --help").out();
    List<ShownCommand> examples = ShownCommand.in(help.substring(help.indexOf("Example:")), false);
    assertThat(examples).isNotEmpty();
    for (ShownCommand example : examples) {
      assertThat(example.args()).startsWith(name);
      aListedCommandHasValidFlags(example);
      if (onlyReadsFiles(example) && example.toString().contains("examples/")) {
        Run run = Run.withInput("", example.args());
        assertThat(run.status()).as("%s%n%s", example, run.err()).isZero();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("commandNames")
  void everyFlagIsInTheManual(String name) throws IOException {
    StringBuilder manual = new StringBuilder();
    for (DocPage page : pages()) {
      manual.append(Files.readString(page.file()));
    }
    assertThat(parser().getSubcommands().get(name).getCommandSpec().options())
        .filteredOn(option -> !option.hidden())
        .map(option -> option.longestName())
        .filteredOn(flag -> !Pattern.compile(flag + "(?![\\w-])").matcher(manual).find())
        .isEmpty();
  }
}
