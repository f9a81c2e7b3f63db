package dev.headroom.conformance.verdicts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.conformance.plane.Ruling;
import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.predicates.Explanation;
import dev.headroom.predicates.NodeScore;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Headroom's answers about one cluster. Each comes once for every way of working it out: on the
 * delta snapshot and on the basic one, and for replicas by counting and by placing.
 */
final class Simulated {
  private final Cluster cluster;
  private final PredicateChecker checker;

  Simulated(Cluster cluster) {
    this(cluster, PredicateChecker.standard());
  }

  Simulated(Cluster cluster, PredicateChecker checker) {
    this.cluster = cluster;
    this.checker = checker;
  }

  static Cluster read(JsonNode objects) {
    return KubernetesReader.readCluster(input(objects));
  }

  List<Ruling> rulings(JsonNode manifest) {
    return ask(manifest, this::ruling);
  }

  List<Ruling> rulingsOnPending(String name) {
    Pod pod =
        cluster.pendingPods().stream()
            .filter(each -> each.name().equals(name))
            .findAny()
            .orElseThrow();
    return snapshots(cluster).map(snapshot -> ruling(snapshot, pod)).toList();
  }

  List<Integer> replicas(JsonNode manifest) {
    ReplicaEstimator estimator = new ReplicaEstimator(checker);
    List<Integer> counts = new ArrayList<>();
    counts.addAll(ask(manifest, (snapshot, pod) -> estimator.count(snapshot, pod).replicas()));
    counts.addAll(ask(manifest, (snapshot, pod) -> estimator.estimate(snapshot, pod).replicas()));
    return counts;
  }

  List<List<NodeScore>> scores(JsonNode manifest) {
    return ask(manifest, checker::score);
  }

  private Ruling ruling(ClusterSnapshot snapshot, Pod pod) {
    Explanation explanation = checker.explain(snapshot, pod);
    return new Ruling(
        Set.copyOf(explanation.feasibleNodes()),
        explanation.reasons(),
        explanation.podRefusal().map(refusal -> String.join(", ", refusal.reasons())).orElse(""));
  }

  private <T> List<T> ask(JsonNode manifest, BiFunction<ClusterSnapshot, Pod, T> question) {
    var read = KubernetesReader.readWorkloads(cluster, input(manifest), "default");
    Pod pod = read.workloads().get(0).template();
    return snapshots(read.cluster()).map(snapshot -> question.apply(snapshot, pod)).toList();
  }

  private static Stream<ClusterSnapshot> snapshots(Cluster cluster) {
    return Stream.of(DeltaClusterSnapshot.of(cluster), BasicClusterSnapshot.of(cluster));
  }

  private static List<Input> input(JsonNode content) {
    return List.of(Input.ofText("test.json", content.toString()));
  }
}
