package dev.headroom.benchmarks;

import dev.headroom.core.LabelSelector;
import dev.headroom.estimator.timeline.DrainRequest;
import dev.headroom.estimator.timeline.DrainResult;
import dev.headroom.estimator.timeline.DrainSimulator;
import dev.headroom.estimator.timeline.Upgrade;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Replaces every node of a {@link MessyCluster}, one at a time with a surge of one. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class UpgradeBenchmark {
  @Param({"1", "10", "100"})
  public int scale;

  /** Without budgets that block for good, the least surge is searched for too. */
  @Param({"true", "false"})
  public boolean shutBudgets;

  private final DrainSimulator simulator = new DrainSimulator(PredicateChecker.standard());
  private final DrainRequest request =
      DrainRequest.of(LabelSelector.EVERYTHING).replacing(Upgrade.of(1, 0, MessyCluster.groups()));
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();

  @Setup
  public void setUp() {
    snapshot = DeltaClusterSnapshot.of(MessyCluster.of(200 * scale, shutBudgets));
    DrainResult result = upgrade();
    long replaced = result.waves().stream().mapToLong(wave -> wave.nodes().size()).sum();
    long stuck = result.blockers().stream().map(DrainResult.Blocker::node).distinct().count();
    Answers.requireEqual(
        replaced + stuck, snapshot.nodeCount(), "the number of nodes replaced or stuck");
    Answers.require(replaced > stuck, "most nodes are stuck");
    Answers.requireEqual(result.peakNodes(), snapshot.nodeCount() + 1L, "the peak of nodes");
  }

  @Benchmark
  public DrainResult upgrade() {
    return simulator.simulate(snapshot, request);
  }
}
