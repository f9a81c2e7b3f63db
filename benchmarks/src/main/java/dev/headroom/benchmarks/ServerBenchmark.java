package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.ClusterWatch;
import dev.headroom.kubernetes.LiveCluster;
import dev.headroom.service.EstimatorServer;
import dev.headroom.service.RemoteEstimator;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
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
  private static final int SETTLE_MILLIS = 1000;
  private static final Duration DEADLINE = Duration.ofSeconds(30);

  /**
   * With {@code watch}, the cluster and its changes arrive as JSON over HTTP, through a {@link
   * ClusterWatch}. With {@code decoded}, they are put straight in the mirror.
   */
  @Param({"watch", "decoded"})
  public String changes = "watch";

  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  private final AtomicLong replaced = new AtomicLong();
  private final ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor();

  /** Pods of ever other sizes. Callers race for the next, which at worst repeats one. */
  private final Probes probes = new Probes("unseen", "plain");

  @SuppressWarnings("NullAway.Init") // JMH calls start first.
  private RemoteEstimator client;

  private Future<?> churn = CompletableFuture.completedFuture(null);
  private long start;

  @Setup
  public void start() throws IOException, InterruptedException {
    Cluster cluster = Workloads.large(1);
    boolean watched = changes.equals("watch");
    ClusterMirror mirror = watched ? new ClusterMirror() : ClusterMirror.of(cluster);
    Runnable batch = watched ? throughWatch(cluster, mirror) : directly(cluster, mirror);
    EstimatorServer server =
        opened(
            EstimatorServer.builder("large", AccurateEstimator.of(mirror))
                .admittingBy(mirror::objects)
                .address(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .start());
    client =
        opened(
            RemoteEstimator.plaintext(
                "large", InetAddress.getLoopbackAddress().getHostAddress(), server.open()));
    start = System.nanoTime();
    churn = writer.scheduleAtFixedRate(batch, BATCH_MILLIS, BATCH_MILLIS, TimeUnit.MILLISECONDS);
  }

  private <T extends AutoCloseable> T opened(T resource) {
    open.push(resource);
    return resource;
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

  private Runnable throughWatch(Cluster cluster, ClusterMirror mirror)
      throws IOException, InterruptedException {
    StandInApiServer api = opened(new StandInApiServer(cluster));
    // An empty kubeconfig, so that the user's credentials stay out of it.
    Path kubeconfig = Files.createTempFile("kubeconfig", ".yaml");
    open.push(() -> Files.delete(kubeconfig));
    ClusterWatch watch =
        opened(
            ClusterWatch.start(
                opened(LiveCluster.connectTo(api.address(), kubeconfig, null)), mirror));
    Answers.require(watch.awaitSync(Duration.ofMinutes(10)), "the watch did not read the cluster");
    return () -> {
      Answers.require(watch.status().current(), "the watch has lost the cluster");
      nextBatch(cluster.pods().size(), api::replacePod);
    };
  }

  private Runnable directly(Cluster cluster, ClusterMirror mirror) {
    Pod[] running = cluster.pods().toArray(new Pod[0]);
    return () -> {
      nextBatch(
          running.length,
          index -> {
            mirror.removePod(running[index].namespace(), running[index].name());
            running[index] = running[index].named("replaced-" + replaced.get());
            mirror.put(running[index]);
          });
      mirror.publish();
    };
  }

  private void nextBatch(int podCount, IntConsumer replace) {
    for (int i = 0; i < PODS_PER_BATCH; i++) {
      replace.accept((int) (replaced.incrementAndGet() * 7919 % podCount));
    }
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
  public void checkAndStop() throws Exception {
    try {
      Answers.require(!churn.isDone(), "the writer failed");
      // A watch may publish between a deletion and its replacement, so let the last events arrive.
      churn.cancel(false);
      Thread.sleep(SETTLE_MILLIS);
      Pod probe = Workloads.probe("probe", "plain", 0);
      long expected =
          Answers.room(DeltaClusterSnapshot.of(Workloads.large(1)), probe).values().stream()
              .mapToLong(Long::longValue)
              .sum();
      Answers.requireEqual(client.maxReplicas(probe, List.of(), DEADLINE), expected, "the count");
    } finally {
      writer.shutdownNow();
      for (AutoCloseable resource : open) {
        resource.close();
      }
    }
  }
}
