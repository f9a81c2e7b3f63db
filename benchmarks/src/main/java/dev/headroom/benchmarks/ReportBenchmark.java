package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Resources;
import dev.headroom.estimator.capacity.CapacityReport;
import dev.headroom.estimator.capacity.CapacityReporter;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.predicates.PredicateChecker;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Makes the whole capacity report of a {@link MessyCluster}, with its savings. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class ReportBenchmark {
  @Param({"1", "10", "100"})
  public int scale;

  private final CapacityReporter reporter = new CapacityReporter(PredicateChecker.standard());
  private final ScaleDownRequest rules =
      ScaleDownRequest.builder().groups(MessyCluster.groups()).build();
  private Cluster cluster = Cluster.of(List.of(), List.of());

  @Setup
  public void setUp() {
    cluster = MessyCluster.of(200 * scale, true);
    CapacityReport report = report();
    Answers.requireEqual(report.total().nodes(), cluster.nodes().size(), "the number of nodes");
    Answers.requireEqual(
        report.total().requested().get(Resources.CPU),
        cluster.pods().stream().mapToLong(pod -> pod.spec().requests().get(Resources.CPU)).sum(),
        "the CPU requested");
    Answers.require(
        !report.risks(CapacityReport.Risk.Kind.ZONE_LOSS).isEmpty(),
        "no zone takes a workload down");
    Answers.require(report.savings().orElseThrow().perHour() > 0, "nothing is saved");
  }

  @Benchmark
  public CapacityReport report() {
    return reporter.report(cluster, rules);
  }
}
