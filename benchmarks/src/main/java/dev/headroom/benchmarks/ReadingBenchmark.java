package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.kubernetes.KubernetesReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Reads a kubectl dump of 100 nodes and 3,000 pods. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class ReadingBenchmark {
  private static final int NODES = 100;

  /** {@code anchored.yaml} starts with an anchor, which leaves all of it to the full parser. */
  @Param({"json", "yaml", "anchored.yaml"})
  public String format = "";

  private Path file = Path.of("");

  @Setup
  public void write() throws IOException {
    file = Files.createTempFile("dump", "." + format);
    KubectlDump.write(file, NODES);
    if (format.startsWith("anchored")) {
      Files.writeString(file, Files.readString(file).replaceFirst(": ", ": &version "));
    }
    Cluster cluster = read();
    Answers.require(
        cluster.nodes().size() == NODES && cluster.pods().size() == 30 * NODES,
        "objects were lost");
  }

  @TearDown
  public void delete() throws IOException {
    Files.delete(file);
  }

  @Benchmark
  public Cluster read() throws IOException {
    return KubernetesReader.readCluster(file);
  }
}
