package dev.headroom.cli.internal.command;

import static java.util.Objects.requireNonNull;

import dev.headroom.cli.internal.report.Format;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.report.Origin;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Style;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.cli.internal.terminal.ExitStatus;
import dev.headroom.cli.internal.terminal.Progress;
import dev.headroom.cli.internal.terminal.ResultStream;
import dev.headroom.cli.internal.terminal.Terminal;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that answers with a {@link Report}, in any format. */
public abstract class Question implements Callable<Integer> {
  public final Terminal terminal;

  /** What is doubtful or was not simulated. Every format shows these. */
  public final Set<String> warnings = new LinkedHashSet<>();

  @Mixin final OutputOptions output = new OutputOptions();

  @Option(
      names = "--all",
      order = 901,
      description = "Show every row of text, HTML or Markdown, however many there are.")
  public boolean all;

  @Option(
      names = "--check",
      order = 902,
      description = "Exit 1 unless everything asked for fits, and could be simulated.")
  boolean check;

  @Option(
      names = "--allow-unsimulated",
      order = 903,
      description = "Let --check pass although something was skipped or is not simulated.")
  boolean allowUnsimulated;

  @Nullable CommandSpec spec;

  public Question(Terminal terminal) {
    this.terminal = terminal;
  }

  @Spec
  void setSpec(CommandSpec spec) {
    this.spec = spec;
    if (hasGauges()) {
      OutputOptions.offerAll(spec);
    }
  }

  /** Returns whether the answers have {@link Report#writeGauges}, for {@code -o prometheus}. */
  protected boolean hasGauges() {
    return false;
  }

  /** Returns how sentences give prices, in the chosen format and currency. */
  public final Money money() {
    return output.money();
  }

  /** Returns what the question was about, once it has been asked. */
  protected String subject() {
    ClusterOptions source = mixins(ClusterOptions.class).findFirst().orElseThrow();
    if (source.paths.isEmpty()) {
      return source.none
          ? "a new one"
          : Objects.requireNonNullElse(source.context, "the current context");
    }
    return Words.some(
        source.paths.stream()
            .map(path -> path.toString().equals("-") ? "standard input" : path.toString())
            .toList());
  }

  private <T> Stream<T> mixins(Class<T> type) {
    return requireNonNull(spec).mixins().values().stream()
        .map(CommandSpec::userObject)
        .filter(type::isInstance)
        .map(type::cast);
  }

  private Origin origin() {
    CommandSpec root = requireNonNull(spec).root();
    return new Origin(
        Objects.requireNonNullElseGet(output.clusterName, this::subject),
        mixins(SchedulerOptions.class).findFirst().orElseThrow().now,
        CommandEcho.of(root.name(), root.commandLine().getParseResult().originalArgs()),
        String.join(" ", root.version()),
        check);
  }

  /** Reads the input and asks the engine. */
  protected abstract Report ask(Progress progress) throws IOException;

  /** Returns the warnings about what the answer leaves out, once it has been asked for. */
  protected Set<String> unsimulated() {
    Set<String> all = new LinkedHashSet<>();
    mixins(InputOptions.class).forEach(options -> all.addAll(options.unsimulated()));
    return all;
  }

  @Override
  public final Integer call() throws IOException {
    Format format = output.format();
    Style style = new Style(terminal.colour(), terminal.unicode(), all, money());
    Report answer;
    try (Progress progress = Progress.start(terminal)) {
      answer = ask(progress);
    } catch (NoWorkloads nothing) {
      answer = nothing;
    }
    Set<String> shown = unsimulated();
    Report report =
        shown.isEmpty() ? answer : new Qualified(answer, List.copyOf(shown), allowUnsimulated);
    shown.addAll(warnings);

    ResultStream.write(
        terminal, out -> format.write(report, List.copyOf(shown), origin(), style, out));
    return check && !report.passes() ? ExitStatus.CHECK_FAILED : ExitStatus.ANSWERED;
  }
}
