package dev.headroom.conformance.plane;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the filters made of one pod.
 *
 * @param reasons each refusal text with its number of nodes
 * @param podReason why a PreFilter refused the pod outright, or empty
 */
public record Ruling(Set<String> feasibleNodes, Map<String, Integer> reasons, String podReason) {
  private static final Pattern COUNTED = Pattern.compile("(\\d+) (.*)");

  public Ruling {
    feasibleNodes = new TreeSet<>(feasibleNodes);
    reasons = new TreeMap<>(reasons);
  }

  /** Reads a recorded probe, or a pod of {@code explain -o json}: they have the same fields. */
  public static Ruling of(JsonNode fields) {
    Set<String> nodes = new HashSet<>();
    fields.required("feasibleNodes").forEach(node -> nodes.add(node.asText()));
    Map<String, Integer> reasons = new HashMap<>();
    fields
        .path("reasons")
        .properties()
        .forEach(entry -> reasons.put(entry.getKey(), entry.getValue().asInt()));
    return new Ruling(nodes, reasons, fields.path("podReason").asText());
  }

  /** Reads the message of a pod's {@code PodScheduled} condition. */
  static Ruling parse(Set<String> feasibleNodes, String message) {
    // What the PostFilter plugins say comes last.
    String filters =
        message.replaceFirst(
            "(?<=\\.) (no new claims to deallocate|preemption: |not found$).*", "");
    String text = filters.replaceAll("^0/\\d+ nodes are available: |\\.$", "");
    Map<String, Integer> reasons = new HashMap<>();
    for (String part : text.split(", (?=\\d+ )")) {
      Matcher counted = COUNTED.matcher(part);
      if (!counted.matches()) {
        return new Ruling(Set.of(), Map.of(), text);
      }
      reasons.put(counted.group(2), Integer.valueOf(counted.group(1)));
    }
    reasons.remove(Extender.PASSED);
    return new Ruling(feasibleNodes, reasons, "");
  }
}
