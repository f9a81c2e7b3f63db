package dev.headroom.benchmarks;

import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.predicates.PredicateChecker;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** A whole first-fit scale-up, grouping included, at two scales. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 10)
public class ScaleUpGrowthBenchmark {
  @Param({
    "uniform",
    "antiaffinity",
    "zonal",
    "openb",
    "dlrm",
    "distinct-shapes",
    "own-labels",
    "many-selectors",
    "many-groups"
  })
  public String workload = "uniform";

  @Param({"1", "10"})
  public int scale;

  private ScaleUpQuestion question = ScaleUpQuestion.NONE;

  @Setup
  public void setUp() {
    question =
        ScaleUpQuestion.of(
                HardWorkloads.named(workload, scale),
                PredicateChecker.standard(),
                PackingMode.firstFit())
            .checked(workload.equals("zonal") ? 210 * scale : Integer.MAX_VALUE);
  }

  @Benchmark
  public ScaleUpPlan plan() {
    return question.plan();
  }
}
