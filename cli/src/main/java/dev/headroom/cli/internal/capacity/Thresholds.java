package dev.headroom.cli.internal.capacity;

import dev.headroom.cli.internal.terminal.UsageException;
import dev.headroom.core.Resources;
import dev.headroom.estimator.capacity.CapacityGate;
import dev.headroom.estimator.capacity.CapacityReport;
import dev.headroom.estimator.capacity.CapacityReport.Risk;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code report --check} demands. */
final class Thresholds {
  @Option(
      names = "--min-free",
      paramLabel = "[RESOURCE=]PERCENT",
      split = ",",
      hideParamSyntax = true,
      order = 20,
      description =
          "The least that each pool must have free. Without a resource, of both cpu and memory.")
  List<String> minFree = new ArrayList<>();

  @Option(
      names = "--max-stranded",
      paramLabel = "[RESOURCE=]PERCENT",
      split = ",",
      hideParamSyntax = true,
      order = 21,
      description = "The most that any pool may have stranded by fragmentation.")
  List<String> maxStranded = new ArrayList<>();

  @Option(
      names = "--min-room",
      paramLabel = "PERCENT",
      order = 22,
      description = "The least by which each workload must be able to grow.")
  @Nullable String minRoom;

  @Option(
      names = "--max-risks",
      paramLabel = "KIND=N",
      split = ",",
      hideParamSyntax = true,
      order = 23,
      description =
          "The most risks of a kind: pending, blocked-drain, zone-loss, host-loss, hpa-max or no-surge; or, with --since, new.")
  Map<String, Integer> maxRisks = new LinkedHashMap<>();

  @Option(
      names = "--exempt",
      paramLabel = "NAMESPACE/NAME",
      split = ",",
      hideParamSyntax = true,
      order = 24,
      description =
          "Workloads and budgets that fail no threshold. Takes * and a kind too. Repeatable.")
  List<String> exempt = new ArrayList<>();

  boolean isGiven() {
    return !minFree.isEmpty() || !maxStranded.isEmpty() || minRoom != null || !maxRisks.isEmpty();
  }

  /**
   * Checks the flags at once, and returns what makes their gate from the earlier report, if any.
   */
  Function<Optional<CapacityReport>, CapacityGate> gate(boolean compares) {
    CapacityGate gate = CapacityGate.DEFAULT;
    for (Map.Entry<String, Double> each : shares("--min-free", minFree).entrySet()) {
      gate = gate.withMinFree(each.getKey(), each.getValue());
    }
    for (Map.Entry<String, Double> each : shares("--max-stranded", maxStranded).entrySet()) {
      gate = gate.withMaxStranded(each.getKey(), each.getValue());
    }
    if (minRoom != null) {
      gate = gate.withMinRoom(percent("--min-room", minRoom));
    }
    for (Map.Entry<String, Integer> each : maxRisks.entrySet()) {
      if (each.getValue() < 0) {
        throw new UsageException("--max-risks takes 0 or more, but has " + each);
      }
      if (!each.getKey().equals("new")) {
        gate = gate.withMaxRisks(kind(each.getKey()), each.getValue());
      } else if (!compares) {
        throw new UsageException("--max-risks new=N needs --since");
      }
    }
    for (String pattern : exempt) {
      gate = gate.exempting(pattern);
    }
    CapacityGate fixed = gate;
    Integer mostNew = maxRisks.get("new");
    return before -> mostNew == null ? fixed : fixed.withMaxNewRisks(before.orElseThrow(), mostNew);
  }

  private static Risk.Kind kind(String name) {
    return Stream.of(Risk.Kind.values())
        .filter(kind -> kind.toString().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new UsageException(
                    "--max-risks: '"
                        + name
                        + "' is not one of "
                        + Stream.of(Risk.Kind.values())
                            .map(kind -> kind + ", ")
                            .collect(Collectors.joining())
                        + "new"));
  }

  /** A named resource stands, whether it comes before a bare percentage or after. */
  private static Map<String, Double> shares(String flag, List<String> entries) {
    Map<String, Double> shares = new LinkedHashMap<>();
    Map<String, Double> named = new LinkedHashMap<>();
    for (String entry : entries) {
      int sign = entry.indexOf('=');
      double percent = percent(flag, entry.substring(sign + 1));
      if (sign > 0) {
        named.put(entry.substring(0, sign), percent);
      } else {
        shares.put(Resources.CPU, percent);
        shares.put(Resources.MEMORY, percent);
      }
    }
    shares.putAll(named);
    return shares;
  }

  /** The sign is required, since 0.2 meant as a fifth would pass nearly any cluster. */
  private static double percent(String flag, String text) {
    if (!text.matches("(100|[0-9]{1,2}(\\.[0-9]+)?)%")) {
      throw new UsageException(
          flag + " takes a percentage up to 100, such as 15%, but has '" + text + "'");
    }
    return Double.parseDouble(text.substring(0, text.length() - 1));
  }
}
