package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.terminal.UsageException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** Feature gates, in Go's syntax: entries may be empty, and a value may be {@code 1}. */
public final class GateOptions {
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?:kube:)?(\\w+)\\s*=\\s*(?:(true|t|1)|false|f|0)", Pattern.CASE_INSENSITIVE);

  @Option(
      names = "--feature-gates",
      paramLabel = "GATE=BOOL",
      split = ",",
      order = 704,
      description = "As in kube-scheduler. For serve, Karmada's gates too.")
  List<String> entries = new ArrayList<>();

  public Map<String, Boolean> parse() {
    Map<String, Boolean> gates = new LinkedHashMap<>();
    for (String entry : entries) {
      Matcher parts = ENTRY.matcher(entry.strip());
      if (parts.matches()) {
        gates.put(parts.group(1), parts.group(2) != null);
      } else if (!entry.isBlank()) {
        throw new UsageException(
            "--feature-gates takes GATE=true or GATE=false, but has '" + entry + "'");
      }
    }
    return gates;
  }
}
