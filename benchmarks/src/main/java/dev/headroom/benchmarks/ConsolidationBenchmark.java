package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.consolidation.ConsolidationPlan;
import dev.headroom.estimator.consolidation.ConsolidationPlanner;
import dev.headroom.estimator.consolidation.ConsolidationRequest;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.reference.NaiveReference;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Consolidates 300 general-purpose nodes that run 9,000 pods, with 360 groups to choose from: 40
 * types of three families, in three zones.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class ConsolidationBenchmark {
  private static final String TYPE = "node.kubernetes.io/instance-type";
  private static final int[] CPUS = {2, 4, 8, 16, 24, 32, 48, 64};

  @Param({"1", "10"})
  public int scale;

  private final PredicateChecker checker = PredicateChecker.standard();
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private ConsolidationRequest request =
      ConsolidationRequest.of(ScaleDownRequest.builder().build());

  @Setup
  public void setUp() {
    Cluster running = Workloads.running(300 * scale);
    List<Node> nodes =
        running.nodes().stream()
            .map(node -> node.toBuilder().label(TYPE, "g0-4x-32").build())
            .toList();
    snapshot = DeltaClusterSnapshot.of(Cluster.of(nodes, running.pods()));
    request = ConsolidationRequest.of(ScaleDownRequest.builder().groups(catalogue()).build());
    check(consolidate());
  }

  /** Each of five generations is 3% cheaper than the one before. */
  private static List<NodeGroup> catalogue() {
    List<NodeGroup> groups = new ArrayList<>();
    for (int generation = 0; generation < 5; generation++) {
      for (int gibPerCpu = 2; gibPerCpu <= 8; gibPerCpu *= 2) {
        for (int cpus : CPUS) {
          String type = "g" + generation + "-" + gibPerCpu + "x-" + cpus;
          double price = cpus * (0.035 + 0.003 * gibPerCpu) * Math.pow(0.97, generation);
          for (String zone : Workloads.ZONES) {
            Node template =
                Node.builder(type)
                    .label(TYPE, type)
                    .label(Labels.ZONE, zone)
                    .allocatable("cpu", "" + cpus, "memory", cpus * gibPerCpu + "Gi")
                    .build();
            groups.add(
                NodeGroup.builder(type + "-" + zone, template)
                    .members(
                        LabelSelector.of(
                            template.labels().only(Set.of(TYPE, Labels.ZONE)::contains)))
                    .pricePerHour(price)
                    .build());
          }
        }
      }
    }
    return groups;
  }

  private void check(ConsolidationPlan plan) {
    ClusterSnapshot replay = snapshot.branch();
    NaiveReference reference = new NaiveReference(checker);
    for (ConsolidationPlan.Step step : plan.steps()) {
      step.add().forEach(added -> replay.addNode(added.node()));
      for (Placement move : step.moves()) {
        replay.removePod(move.pod().namespace(), move.pod().name());
        NaiveReference.Binding binding =
            new NaiveReference.Binding(move.pod().replacement(), move.node());
        Answers.require(
            reference.bind(replay, List.of(binding)).isEmpty(), move + " does not replay");
      }
      for (String node : step.remove()) {
        Answers.requireEqual(replay.removeNode(node).podCount(), 0, "the pods left on " + node);
      }
    }
    double cost = plan.costPerHour().orElseThrow();
    double bound = plan.costLowerBound().orElseThrow();
    Answers.require(cost <= 1.15 * bound, "the cost is " + cost + ", and its bound " + bound);
    System.out.println(
        "from " + plan.costPerHourBefore().orElseThrow() + " to " + cost + ", bound " + bound);
  }

  @Benchmark
  public ConsolidationPlan consolidate() {
    return new ConsolidationPlanner(checker).plan(snapshot, request);
  }
}
