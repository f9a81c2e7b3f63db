package dev.headroom.benchmarks;

import dev.headroom.estimator.binpacking.BinpackingEstimate;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Nodes for the pending pods of a workload, which arrive grouped. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class BinpackingBenchmark {

  @Param({"uniform", "antiaffinity", "openb", "dlrm"})
  public String workload = "uniform";

  @Param({"seen", "unseen"})
  public String shape = "seen";

  @SuppressWarnings("NullAway.Init") // JMH calls setUp first.
  private BinpackingQuestion question;

  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();

  @Setup
  public void setUp() {
    question = BinpackingQuestion.of(workload);
    question.check();
    snapshot = question.loaded().branch();
  }

  /** A new branch has built no index for any shape. */
  @Setup(Level.Invocation)
  public void forget() {
    if (shape.equals("unseen")) {
      snapshot = question.loaded().branch();
    }
  }

  @Benchmark
  public BinpackingEstimate binpack() {
    return question.pack(snapshot);
  }

  @Benchmark
  public void binpackAndReadPlacements(Blackhole sink) {
    BinpackingQuestion.read(binpack(), sink);
  }
}
