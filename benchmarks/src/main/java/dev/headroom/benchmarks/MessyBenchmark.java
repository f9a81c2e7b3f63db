package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.consolidation.ConsolidationPlan;
import dev.headroom.estimator.consolidation.ConsolidationPlanner;
import dev.headroom.estimator.consolidation.ConsolidationRequest;
import dev.headroom.estimator.forecast.Forecast;
import dev.headroom.estimator.forecast.ScaleUpForecaster;
import dev.headroom.estimator.load.ScaleLimit;
import dev.headroom.estimator.load.ScaleLimitFinder;
import dev.headroom.estimator.load.ScaleLimitRequest;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaledown.ScaleDownPlanner;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.estimator.scaleup.GrownReplicas;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.testkit.PlanReplay;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The questions about a {@link MessyCluster} of 200, 2,000 or 20,000 nodes, on one thread. Each
 * call starts from a branch without indexes, as a command does. The last answer is checked.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 2)
@Measurement(iterations = 2)
public class MessyBenchmark {
  @Param({"1", "10", "100"})
  public int scale;

  private final PredicateChecker checker = PredicateChecker.standard();
  private Cluster cluster = Cluster.of(List.of(), List.of());
  private ClusterSnapshot loaded = new DeltaClusterSnapshot();
  private List<Workload> added = List.of();
  private List<NodeGroup> groups = List.of();
  private Runnable check = () -> Answers.require(false, "nothing was asked");

  @Setup
  public void setUp() {
    int nodes = 200 * scale;
    cluster = MessyCluster.of(nodes, true);
    loaded = DeltaClusterSnapshot.of(cluster);
    added = MessyCluster.added(nodes);
    groups =
        MessyCluster.groups().stream()
            .map(group -> group.toBuilder().maxSize(nodes).build())
            .toList();
  }

  @TearDown
  public void checkLastAnswer() {
    check.run();
  }

  private <T> T checked(T answer, Consumer<T> test) {
    check = () -> test.accept(answer);
    return answer;
  }

  private PlanReplay replay() {
    return PlanReplay.on(loaded.branch(), checker);
  }

  private List<Pod> templates() {
    return added.stream().map(Workload::template).toList();
  }

  @Benchmark
  public List<ReplicaEstimate> fit() {
    return checked(
        new ReplicaEstimator(checker).estimateEach(loaded.branch(), templates(), Runnable::run),
        counts -> {
          for (int i = 0; i < counts.size(); i++) {
            Answers.require(
                counts.get(i).replicas() > 0
                    == checker.findNode(loaded, added.get(i).template()).isPresent(),
                "the count of " + added.get(i).id() + " is not the filters'");
          }
        });
  }

  @Benchmark
  public List<GrownReplicas> fitWithGrowth() {
    return checked(
        ScaleUpPlanner.builder(checker)
            .build()
            .replicasOfEachWithGrowth(
                loaded.branch(), templates(), groups, ClusterLimits.NONE, null),
        grown -> {
          List<ReplicaEstimate> present = fit();
          for (int i = 0; i < grown.size(); i++) {
            Answers.require(
                grown.get(i).estimate().replicas() >= present.get(i).replicas(),
                "growth lowers the count of " + added.get(i).id());
          }
        });
  }

  @Benchmark
  public ScaleUpPlan scaleUp() {
    return checked(
        planner(PackingMode.cheapest()).plan(loaded.branch(), growth()), this::requireValid);
  }

  @Benchmark
  public ScaleUpPlan scaleUpByScores() {
    return checked(
        planner(PackingMode.scheduler()).plan(loaded.branch(), growth()), this::requireValid);
  }

  @Benchmark
  public Forecast forecast() {
    return checked(
        new ScaleUpForecaster(checker, planner(PackingMode.cheapest()), Limits.DEFAULT)
            .forecast(loaded.branch(), growth()),
        forecast -> requireValid(forecast.rounds().get(0).plan()));
  }

  private ScaleUpPlanner planner(PackingMode packing) {
    return ScaleUpPlanner.builder(checker).packing(packing).build();
  }

  private ScaleUpRequest growth() {
    return ScaleUpRequest.builder().workloads(added).groups(groups).build();
  }

  private void requireValid(ScaleUpPlan plan) {
    Answers.require(
        plan.placements().size() > 10 * plan.unschedulable().size(), "too few pods are placed");
    replay().assertReplays(plan);
  }

  @Benchmark
  public ScaleDownPlan scaleDown() {
    return checked(
        new ScaleDownPlanner(checker)
            .plan(loaded.branch(), ScaleDownRequest.builder().groups(groups).build()),
        plan -> {
          Answers.require(!plan.removable().isEmpty(), "no node goes");
          replay().assertReplays(plan);
        });
  }

  @Benchmark
  public ConsolidationPlan consolidate() {
    return checked(
        new ConsolidationPlanner(checker)
            .plan(
                loaded.branch(),
                ConsolidationRequest.of(ScaleDownRequest.builder().groups(groups).build())),
        plan -> {
          Answers.require(!plan.steps().isEmpty(), "nothing is saved");
          replay().assertReplays(plan);
        });
  }

  @Benchmark
  public OutageReport zoneOutages() {
    return outages(Labels.ZONE, 3);
  }

  @Benchmark
  public OutageReport hostOutages() {
    return outages(Labels.HOSTNAME, loaded.nodeCount());
  }

  private OutageReport outages(String label, int expected) {
    return checked(
        new OutageSimulator(checker).each(loaded.branch(), label),
        report -> {
          Answers.requireEqual(report.scenarios().size(), expected, "the number of outages");
          replay().assertReplays(report.scenarios().get(0));
        });
  }

  @Benchmark
  public ScaleLimit maxScale() {
    return checked(
        new ScaleLimitFinder(checker, Limits.DEFAULT).find(cluster, ScaleLimitRequest.DEFAULT),
        limit ->
            Answers.require(
                limit.factor() >= 1 && !limit.ceilings().isEmpty(), "the limit is " + limit));
  }
}
