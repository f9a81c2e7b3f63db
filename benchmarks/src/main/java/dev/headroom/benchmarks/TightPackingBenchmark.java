package dev.headroom.benchmarks;

import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.solver.ColumnGeneration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** A whole scale-up with tight packing. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 1)
@Measurement(iterations = 3)
public class TightPackingBenchmark {
  private static final Map<String, Integer> MOST_NODES =
      Map.of("openb", 945, "dlrm", 8000, "zonal", 160, "antiaffinity", 160);

  @Param({"openb", "dlrm", "zonal", "antiaffinity"})
  public String workload = "zonal";

  private ScaleUpQuestion question = ScaleUpQuestion.NONE;

  @Setup
  public void setUp() {
    question =
        ScaleUpQuestion.of(
                HardWorkloads.named(workload, 1),
                PredicateChecker.standard(),
                PackingMode.tight(new ColumnGeneration()))
            .checked(MOST_NODES.getOrDefault(workload, Integer.MAX_VALUE));
  }

  @Benchmark
  public ScaleUpPlan plan() {
    return question.plan();
  }
}
