package dev.headroom.cli.internal.report;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Where an answer comes from, for a reader who did not run the command.
 *
 * @param checked whether the command was a gate
 */
public record Origin(
    String cluster, Instant time, String command, String version, boolean checked) {
  /** Returns all but the command, by name. */
  Map<String, String> facts(boolean passes) {
    Map<String, String> facts = new LinkedHashMap<>();
    if (checked) {
      facts.put("Check", passes ? "passed" : "failed");
    }
    facts.put("Cluster", cluster);
    facts.put(
        "Time",
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT)
            .format(time.atOffset(ZoneOffset.UTC)));
    facts.put("Version", version);
    return facts;
  }
}
