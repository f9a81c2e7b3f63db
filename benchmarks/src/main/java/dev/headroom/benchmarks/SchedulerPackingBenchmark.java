package dev.headroom.benchmarks;

import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.ScoringStrategy;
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

/** The whole search for the nodes that a workload needs when the scheduler does the placing. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 1)
@Measurement(iterations = 3)
public class SchedulerPackingBenchmark {
  @Param({"openb", "antiaffinity"})
  public String workload = "openb";

  @Param({"LEAST_ALLOCATED", "MOST_ALLOCATED"})
  public String strategy = "LEAST_ALLOCATED";

  private ScaleUpQuestion question = ScaleUpQuestion.NONE;

  @Setup
  public void setUp() {
    PredicateChecker checker =
        PredicateChecker.builder()
            .scoringStrategy(ScoringStrategy.of(ScoringStrategy.Type.valueOf(strategy)))
            .build();
    question =
        ScaleUpQuestion.of(Workloads.scaleUp(workload, 1), checker, PackingMode.scheduler())
            .checked(Integer.MAX_VALUE);
  }

  @Benchmark
  public ScaleUpPlan plan() {
    return question.plan();
  }
}
