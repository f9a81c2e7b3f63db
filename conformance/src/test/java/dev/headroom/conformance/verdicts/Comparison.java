package dev.headroom.conformance.verdicts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.Ruling;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Holds Headroom's answers against a {@link Recording}. */
final class Comparison {
  private final List<String> disagreements = new ArrayList<>();

  private Comparison() {}

  /** Describes each answer that differs from the scheduler's. */
  static List<String> disagreements(Recording recording) {
    Comparison comparison = new Comparison();
    Simulated simulated = new Simulated(Simulated.read(recording.cluster()));
    for (ObjectNode probe : recording.probes()) {
      JsonNode pod = probe.get("pod");
      comparison.expect(pod, Ruling.of(probe), simulated.rulings(pod));
      if (probe.has("replicas")) {
        comparison.expect(pod, probe.get("replicas").asInt(), simulated.replicas(pod));
      }
    }
    return comparison.disagreements;
  }

  private <T> void expect(JsonNode pod, T real, List<T> simulated) {
    if (!Set.copyOf(simulated).equals(Set.of(real))) {
      disagreements.add(
          "%n%s%n  kube-scheduler: %s%n  Headroom: %s"
              .formatted(pod, real, new LinkedHashSet<>(simulated)));
    }
  }
}
