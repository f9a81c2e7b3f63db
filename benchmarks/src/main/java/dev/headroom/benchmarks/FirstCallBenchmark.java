package dev.headroom.benchmarks;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * The first binpacking of a new JVM, with its placements read. The cluster is loaded and the pods
 * are grouped, but no code that packs has been loaded or compiled.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(5)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
public class FirstCallBenchmark {
  @Param({"uniform", "antiaffinity", "openb", "dlrm"})
  public String workload = "uniform";

  @SuppressWarnings("NullAway.Init") // JMH calls setUp first.
  private BinpackingQuestion question;

  @Setup
  public void setUp() {
    question = BinpackingQuestion.of(workload);
  }

  @Benchmark
  public void binpack(Blackhole sink) {
    BinpackingQuestion.read(question.pack(question.loaded()), sink);
  }

  @TearDown
  public void check() {
    question.check();
  }
}
