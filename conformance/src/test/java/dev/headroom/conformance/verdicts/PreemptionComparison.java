package dev.headroom.conformance.verdicts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.internal.preemption.Preemptions;
import dev.headroom.estimator.internal.preemption.VictimSearch;
import dev.headroom.estimator.preemption.PreemptionFinder;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.internal.framework.Profile;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Holds Headroom's preemptions against those of a {@link Recording}. */
final class PreemptionComparison {
  private static final PredicateChecker CHECKER = PredicateChecker.standard();

  private record Outcome(
      String node, List<String> victims, int violations, Map<String, Integer> refusals) {}

  private PreemptionComparison() {}

  /** Describes each probe whose node, victims or refusals differ from the scheduler's. */
  static List<String> disagreements(Recording recording) {
    Cluster cluster = Simulated.read(recording.cluster());
    List<String> disagreements = new ArrayList<>();
    for (ObjectNode probe : recording.probes()) {
      if (!probe.has("candidates")) {
        continue;
      }
      var read =
          KubernetesReader.readWorkloads(
              cluster, List.of(Input.ofText("test.json", probe.get("pod").toString())), "default");
      Pod pod = read.workloads().get(0).template();
      ClusterSnapshot snapshot = DeltaClusterSnapshot.of(read.cluster());
      List<Outcome> real = new ArrayList<>();
      List<Outcome> simulated = candidates(snapshot, pod);
      probe
          .get("candidates")
          .properties()
          .forEach(each -> real.add(real(each.getKey(), each.getValue())));
      real.sort(Comparator.comparing(Outcome::node));
      if (probe.has("nominatedNode")) {
        real.add(real(probe));
        Outcome chosen = simulated(snapshot, pod);
        boolean told = probe.has("preemptionReasons") || probe.has("ineligible");
        simulated.add(
            told
                ? chosen
                : new Outcome(chosen.node(), chosen.victims(), chosen.violations(), Map.of()));
      }
      if (!real.equals(simulated)) {
        disagreements.add(
            "%n%s%n  kube-scheduler: %s%n  Headroom: %s"
                .formatted(probe.get("pod"), real, simulated));
      }
    }
    return disagreements;
  }

  private static Outcome real(String node, JsonNode candidate) {
    List<String> victims = new ArrayList<>();
    candidate.get("victims").forEach(victim -> victims.add(victim.asText()));
    return new Outcome(node, victims, candidate.get("pdbViolations").asInt(), Map.of());
  }

  private static Outcome real(JsonNode probe) {
    String node = probe.path("nominatedNode").asText("");
    List<String> victims = new ArrayList<>();
    probe.path("victims").forEach(victim -> victims.add(victim.asText()));
    Map<String, Integer> refusals = new TreeMap<>();
    probe
        .path("preemptionReasons")
        .properties()
        .forEach(each -> refusals.put(each.getKey(), each.getValue().asInt()));
    if (probe.has("ineligible")) {
      refusals.put(probe.get("ineligible").asText(), 0);
    }
    return new Outcome(
        node, victims, probe.path("candidates").path(node).path("pdbViolations").asInt(), refusals);
  }

  /** Returns the outcome on each node where preempting helps, by name. */
  private static List<Outcome> candidates(ClusterSnapshot snapshot, Pod pod) {
    Profile profile = Profile.of(CHECKER);
    Preemptions preemptions = new Preemptions(snapshot, profile);
    return IntStream.range(0, preemptions.ineligibility(pod) == null ? snapshot.nodeCount() : 0)
        .mapToObj(
            only ->
                new VictimSearch(preemptions, slot -> slot == only)
                    .choose(profile.prepare(snapshot, pod), pod, 0))
        .filter(Objects::nonNull)
        .map(PreemptionComparison::outcome)
        .sorted(Comparator.comparing(Outcome::node))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static Outcome outcome(Preemption found) {
    return new Outcome(
        found.node(),
        found.victims().stream().map(Pod::id).toList(),
        found.budgetViolations(),
        Map.of());
  }

  private static Outcome simulated(ClusterSnapshot snapshot, Pod pod) {
    PreemptionFinder finder = new PreemptionFinder(CHECKER);
    Preemption found = finder.find(snapshot, pod).orElse(null);
    if (found != null) {
      return outcome(found);
    }
    Map<String, Integer> refusals = new TreeMap<>(finder.refusals(snapshot, pod));
    refusals.replaceAll((reason, nodes) -> pod.spec().preempts() ? nodes : 0);
    return new Outcome("", List.of(), 0, refusals);
  }
}
