package dev.headroom.conformance.verdicts;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ApiServer;
import dev.headroom.conformance.plane.ControlPlane;
import dev.headroom.conformance.plane.Kind;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.conformance.plane.Scheduler;
import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Resources;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.forecast.Forecast;
import dev.headroom.estimator.forecast.ScaleUpForecaster;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.solver.ColumnGeneration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds a forecast against the real loop: the planned Nodes are created, kube-scheduler binds what
 * it can, and the planner is asked again for the rest. {@code -Dworkloads=3} runs more mixes, and
 * {@code -Dpacking=tight} another packing.
 */
class ForecastIT {
  @AutoClose private static final ControlPlane PLANE = ControlPlane.start();
  private static final PredicateChecker CHECKER = PredicateChecker.standard();

  private static final List<NodeGroup> GROUPS =
      Stream.of("a", "b", "c")
          .map(
              zone ->
                  NodeGroup.builder(
                          zone,
                          Node.builder(zone)
                              .label(Labels.ZONE, zone)
                              .allocatable(Resources.of("cpu", "8", "memory", "32Gi", "pods", "58"))
                              .build())
                      .members(LabelSelector.of(Labels.ZONE, zone))
                      .build())
          .toList();

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("workloads", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theRealLoopEndsWithinFivePercentOfTheForecast(int seed) {
    ApiServer api = PLANE.api();
    api.clear();
    pods(new Random(seed)).forEach(api::create);
    ScaleUpPlanner planner = ScaleUpPlanner.builder(CHECKER).packing(packing()).build();
    Cluster cluster = Simulated.read(api.everything());
    Forecast forecast =
        new ScaleUpForecaster(CHECKER, planner, Limits.DEFAULT)
            .forecast(DeltaClusterSnapshot.of(cluster), request(cluster));

    List<Integer> pending = new ArrayList<>();
    while (!cluster.pendingPods().isEmpty()) {
      assertThat(pending).as("pods left by each round").hasSizeLessThan(10);
      ScaleUpPlan plan = planner.plan(DeltaClusterSnapshot.of(cluster), request(cluster));
      plan.newNodes().forEach(added -> api.create(manifest(added.node())));
      schedule(api);
      cluster = Simulated.read(api.everything());
      pending.add(cluster.pendingPods().size());
    }

    String outcome =
        "%d pods, %d nodes planned; forecast %d nodes, pending %s; real %d nodes, pending %s"
            .formatted(
                cluster.pods().size(),
                forecast.plan().newNodes().size(),
                forecast.newNodes().size(),
                forecast.rounds().stream().map(Forecast.Round::pending).toList(),
                cluster.nodes().size(),
                pending);
    System.out.println(outcome);
    assertThat(forecast.newNodes().size())
        .as(outcome)
        .isCloseTo(cluster.nodes().size(), withinPercentage(5));
  }

  private static PackingMode packing() {
    return switch (System.getProperty("packing", "first-fit")) {
      case "cheapest" -> PackingMode.cheapest();
      case "tight" -> PackingMode.tight(new ColumnGeneration());
      case "scheduler" -> PackingMode.scheduler();
      default -> PackingMode.firstFit();
    };
  }

  private static ScaleUpRequest request(Cluster cluster) {
    return ScaleUpRequest.builder().pods(cluster.pendingPods()).groups(GROUPS).build();
  }

  /** Runs a scheduler until it has judged every pending pod, and binds no more. */
  private static void schedule(ApiServer api) {
    List<ObjectNode> waiting =
        api.list(Kind.POD).stream().filter(pod -> !Scheduler.isBound(pod)).toList();
    // The last round's verdicts would pass for this one's.
    waiting.stream()
        .filter(pod -> pod.get("status").has("conditions"))
        .forEach(pod -> api.patchStatus(pod, yaml("{conditions: null}")));
    try (Scheduler scheduler = PLANE.startScheduler()) {
      waiting.forEach(scheduler::ruling);
    }
  }

  /** Services of many sizes; some spread over the zones, and some keep one replica to a host. */
  private static List<ObjectNode> pods(Random random) {
    List<ObjectNode> pods = new ArrayList<>();
    int[] milliCpus = {250, 500, 750, 1000, 1500, 2000, 3000, 4000};
    for (int app = 10; pods.size() < 300; app++) {
      int cpu = milliCpus[random.nextInt(milliCpus.length)];
      int memory = cpu * (1 + random.nextInt(6));
      String selector = "labelSelector: {matchLabels: {app: app-%d}}".formatted(app);
      String rule =
          switch (random.nextInt(5)) {
            case 0 ->
                "topologySpreadConstraints: [{maxSkew: 1, topologyKey: %s, whenUnsatisfiable: DoNotSchedule, %s}]"
                    .formatted(Labels.ZONE, selector);
            case 1 ->
                "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: %s, %s}]}}"
                    .formatted(Labels.HOSTNAME, selector);
            default -> "";
          };
      for (int replica = 3 + random.nextInt(20); replica > 0; replica--) {
        pods.add(
            yaml(
                """
                apiVersion: v1
                kind: Pod
                metadata: {name: %sapp-%d-%d, namespace: default, labels: {app: app-%2$d}}
                spec:
                  containers: [{name: main, image: app, resources: {requests: {cpu: %dm, memory: %dMi}}}]
                  %s
                """,
                Scheduler.BIND, app, replica, cpu, memory, rule));
      }
    }
    return pods;
  }

  private static ObjectNode manifest(Node node) {
    return yaml(
        """
        apiVersion: v1
        kind: Node
        metadata: {name: %s, labels: %s}
        status:
          allocatable: {cpu: 8, memory: 32Gi, pods: 58}
          conditions: [{type: Ready, status: 'True'}]
        """,
        node.name(), Manifests.JSON.valueToTree(Map.copyOf(node.labels())));
  }
}
