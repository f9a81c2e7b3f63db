package dev.headroom.conformance.verdicts;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.conformance.plane.Ruling;
import dev.headroom.predicates.NodeScore;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Holds Headroom's answers against a {@link Recording}. */
final class Comparison {
  private static final Ruling ERROR = new Ruling(Set.of(), Map.of(), "an error");

  private final List<String> disagreements = new ArrayList<>();

  private Comparison() {}

  /** Describes each answer that differs from the scheduler's. */
  static List<String> disagreements(Recording recording) {
    Comparison comparison = new Comparison();
    Simulated simulated =
        new Simulated(Simulated.read(recording.cluster()), Profiles.checker(recording.profile()));
    for (ObjectNode probe : recording.probes()) {
      JsonNode pod = probe.get("pod");
      comparison.expect(
          pod,
          probe.has("error") ? ERROR : unworded(Ruling.of(probe)),
          simulated.rulings(pod).stream().map(Comparison::unworded).toList());
      if (probe.has("replicas")) {
        comparison.expect(pod, probe.get("replicas").asInt(), simulated.replicas(pod));
      }
      if (probe.has("chosen")) {
        comparison.expectScores(probe, simulated.scores(pod));
      }
    }
    comparison.disagreements.addAll(PreemptionComparison.disagreements(recording));
    return comparison.disagreements;
  }

  /** That the search for devices ends in an error must agree, but not its wording. */
  private static Ruling unworded(Ruling ruling) {
    return ruling
            .podReason()
            .matches("(?s)(running \"DynamicResources\"|cannot allocate devices: ).*")
        ? ERROR
        : ruling;
  }

  private void expectScores(JsonNode probe, List<List<NodeScore>> rankings) {
    JsonNode pod = probe.get("pod");
    String chosen = probe.get("chosen").asText();
    Map<String, Map<String, Long>> real =
        Manifests.JSON.convertValue(probe.get("scores"), new TypeReference<>() {});
    for (List<NodeScore> ranking : rankings) {
      Map<String, Map<String, Long>> simulated =
          ranking.stream().collect(Collectors.toMap(NodeScore::node, NodeScore::byPlugin));
      expect(pod, nonZero(real), List.of(nonZero(simulated)));
      if (ranking.stream()
          .noneMatch(
              score -> score.node().equals(chosen) && score.total() == ranking.get(0).total())) {
        disagreements.add(
            "%n%s%n  kube-scheduler chose %s, which is not first in %s"
                .formatted(pod, chosen, ranking));
      }
    }
  }

  /** A plugin that skips a pod and one that gives it nothing come to the same. */
  private static Map<String, Long> nonZero(Map<String, Map<String, Long>> scores) {
    Map<String, Long> flat = new TreeMap<>();
    scores.forEach(
        (node, byPlugin) ->
            byPlugin.forEach((plugin, score) -> flat.put(node + " " + plugin, score)));
    flat.values().removeIf(score -> score == 0);
    return flat;
  }

  private <T> void expect(JsonNode pod, T real, List<T> simulated) {
    if (!Set.copyOf(simulated).equals(Set.of(real))) {
      disagreements.add(
          "%n%s%n  kube-scheduler: %s%n  Headroom: %s"
              .formatted(pod, real, new LinkedHashSet<>(simulated)));
    }
  }
}
