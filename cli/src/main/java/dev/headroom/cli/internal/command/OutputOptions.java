package dev.headroom.cli.internal.command;

import static java.util.Objects.requireNonNull;

import dev.headroom.cli.internal.report.Format;
import dev.headroom.cli.internal.report.Money;
import dev.headroom.cli.internal.terminal.UsageException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The form in which an answer is written. */
final class OutputOptions {
  private static final Pattern CURRENCY = Pattern.compile("[\\p{L}\\p{Sc}.]{0,8}");
  private static final Map<String, String> SIGNS = Map.of("USD", "$", "EUR", "€", "GBP", "£");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      order = 900,
      completionCandidates = Offered.class,
      description = "One of ${COMPLETION-CANDIDATES}. Default: text.")
  String format = Format.TEXT.toString();

  @Option(
      names = "--currency",
      paramLabel = "SIGN",
      order = 904,
      description = "What the prices are in, such as USD or EUR. Nothing is converted.")
  String currency = "";

  @Option(
      names = "--cluster-name",
      paramLabel = "NAME",
      order = 905,
      description = "What HTML and Markdown call the cluster. Default: its context or files.")
  @Nullable String clusterName;

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec command;

  /** The formats that every question has. */
  static final class Offered implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(Format.values())
          .filter(each -> each != Format.PROMETHEUS)
          .map(Format::toString)
          .iterator();
    }
  }

  /** Offers Prometheus' format on one command, in its help and completion too. */
  static void offerAll(CommandSpec command) {
    OptionSpec flag = command.findOption("-o");
    List<String> all = Stream.of(Format.values()).map(Format::toString).toList();
    command.remove(flag).addOption(flag.toBuilder().completionCandidates(all).build());
  }

  Format format() {
    List<String> offered = new ArrayList<>();
    requireNonNull(command).findOption("-o").completionCandidates().forEach(offered::add);
    if (!offered.contains(format)) {
      throw new UsageException("-o: '" + format + "' is not one of " + String.join(", ", offered));
    }
    return Format.valueOf(format.toUpperCase(Locale.ROOT));
  }

  Money money() {
    if (!CURRENCY.matcher(currency).matches()) {
      throw new UsageException(
          "--currency takes a code or a sign, such as USD or $, but is '" + currency + "'");
    }
    return new Money(
        SIGNS.getOrDefault(currency.toUpperCase(Locale.ROOT), currency), format().isSent());
  }
}
