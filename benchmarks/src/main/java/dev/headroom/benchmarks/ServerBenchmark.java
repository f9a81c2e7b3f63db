package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.service.EstimatorServer;
import dev.headroom.service.RemoteEstimator;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/**
 * {@code MaxAvailableReplicas} over loopback gRPC on {@code large}, from eight callers in the same
 * process, while 500 pods a second are replaced. After each iteration it prints the live heap and
 * the rate of change that was reached.
 */
@State(Scope.Benchmark)
@Threads(8)
@Warmup(iterations = 25)
@Measurement(iterations = 30)
public class ServerBenchmark {
  private static final int BATCH_MILLIS = 50;
  private static final int PODS_PER_BATCH = 25;
  private static final Duration DEADLINE = Duration.ofSeconds(30);

  private final ClusterMirror mirror;
  private final Pod[] running;
  private final AtomicLong replaced = new AtomicLong();
  private final ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor();

  /** Pods of ever other sizes. Callers race for the next, which at worst repeats one. */
  private final Probes probes = new Probes("unseen", "plain");

  private final EstimatorServer server;
  private final RemoteEstimator client;
  private final Future<?> churn;
  private final long start;

  public ServerBenchmark() {
    Cluster cluster = Workloads.large(1);
    mirror = ClusterMirror.of(cluster);
    running = cluster.pods().toArray(new Pod[0]);
    try {
      server =
          EstimatorServer.builder("large", AccurateEstimator.of(mirror))
              .admittingBy(mirror::objects)
              .address(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
              .start();
      client =
          RemoteEstimator.plaintext(
              "large", InetAddress.getLoopbackAddress().getHostAddress(), server.open());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    start = System.nanoTime();
    churn =
        writer.scheduleAtFixedRate(
            this::replacePods, BATCH_MILLIS, BATCH_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Benchmark
  @BenchmarkMode(Mode.Throughput)
  @OutputTimeUnit(TimeUnit.SECONDS)
  public int requests() {
    return client.maxReplicas(probes.next(), List.of(), DEADLINE);
  }

  @Benchmark
  @BenchmarkMode(Mode.SampleTime)
  @OutputTimeUnit(TimeUnit.MILLISECONDS)
  public int latency() {
    return requests();
  }

  /** Does what a watch does with a deleted and a created pod, once it has decoded them. */
  private void replacePods() {
    for (int i = 0; i < PODS_PER_BATCH; i++) {
      long serial = replaced.incrementAndGet();
      int index = (int) (serial * 7919 % running.length);
      mirror.removePod(running[index].namespace(), running[index].name());
      running[index] = running[index].named("replaced-" + serial);
      mirror.put(running[index]);
    }
    mirror.publish();
  }

  @TearDown(Level.Iteration)
  public void printHeap() {
    double rate = (double) replaced.get() * 1e9 / (double) (System.nanoTime() - start);
    System.out.printf(Locale.ROOT, "[heap %.1f MB, %.0f pods/s] ", (double) liveHeap() / 1e6, rate);
  }

  /** Reads what the collector left, since the writer goes on allocating. */
  private static long liveHeap() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }

  /** A replacement takes the room of the pod before it, so the answer must not have moved. */
  @TearDown
  public void checkAndStop() {
    try (server;
        client) {
      Answers.require(!churn.isDone(), "the writer failed");
      Pod probe = Workloads.probe("probe", "plain", 0);
      long expected =
          Answers.room(DeltaClusterSnapshot.of(Workloads.large(1)), probe).values().stream()
              .mapToLong(Long::longValue)
              .sum();
      Answers.requireEqual(client.maxReplicas(probe, List.of(), DEADLINE), expected, "the count");
    } finally {
      writer.shutdownNow();
    }
  }
}
