package dev.headroom.benchmarks;

import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.predicates.PredicateChecker;
import java.nio.file.Path;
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
import org.openjdk.jmh.annotations.Warmup;

/**
 * The command line's default plan, on about 3,000 groups. {@code -p from=DIR -p scale=1} plans that
 * folder's {@code cluster.json} on its {@code groups.json}, in place of the invented {@link Cloud}.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 6)
public class CheapestPackingBenchmark {
  @Param("invented")
  public String from = "invented";

  @Param({"1", "10"})
  public int scale;

  private ScaleUpQuestion question = ScaleUpQuestion.NONE;

  @Setup
  public void setUp() {
    Workloads.ScaleUp input =
        from.equals("invented")
            ? Cloud.services(scale)
            : new Workloads.ScaleUp(
                KubernetesReader.readCluster(Path.of(from, "cluster.json")),
                KubernetesReader.readNodeGroups(
                    List.of(Input.of(Path.of(from, "groups.json"))), System.out::println));
    question =
        ScaleUpQuestion.of(input, PredicateChecker.standard(), PackingMode.cheapest())
            .checked(Integer.MAX_VALUE);
    double cost = plan().costPerHour().orElseThrow();
    double bound = plan().costLowerBound().orElseThrow();
    Answers.require(
        bound <= cost && cost < 1.1 * bound, cost + " is far from its bound of " + bound);
    System.out.println(cost + " an hour, at least " + bound);
  }

  @Benchmark
  public ScaleUpPlan plan() {
    return question.plan();
  }
}
