package dev.headroom.benchmarks;

import dev.headroom.core.Pod;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The smallest what-if questions, on {@code large}. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(3)
public class SnapshotBenchmark {
  private static final String NODE = "node-02500";

  @Param({"seen", "unseen"})
  public String shape = "seen";

  /** With {@code antiaffinity}, 15,000 of the running pods keep one replica per host. */
  @Param({"antiaffinity", "plain"})
  public String running = "antiaffinity";

  private final PredicateChecker checker = PredicateChecker.standard();
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private Probes probes = new Probes("seen", "plain");
  private Probes tooBig = probes;

  /** The same snapshot under open forks, each of which has made a change. */
  @State(Scope.Thread)
  public static class Depth {
    @Param({"0", "100"})
    public int depth;

    @Setup
    public void fork(SnapshotBenchmark benchmark) {
      for (int i = 0; i < depth; i++) {
        benchmark.snapshot.fork();
        benchmark.snapshot.forceAddPod(
            Workloads.probe("layer-" + i, "plain", 0), "node-0" + (1000 + i));
      }
    }
  }

  @Setup
  public void setUp() {
    snapshot =
        DeltaClusterSnapshot.of(
            running.equals("plain") ? Workloads.largeWithoutRules() : Workloads.large(1));
    // A snapshot in use has indexes, and every change must keep them current.
    for (String rule : List.of("one-per-host", "spread")) {
      checker.findNode(snapshot, Workloads.probe("svc-1", rule, 0));
    }
    probes = new Probes(shape, "plain");
    tooBig = new Probes(shape, "too-big");
    forkAndAdd();
    Answers.requireEqual(snapshot.node(NODE).orElseThrow().podCount(), 31, "the pods in the fork");
    snapshot.revert();
    Answers.require(forkScheduleOnNamedNodeRevert(), "the node refused the pod");
    Answers.require(
        forkScheduleOnAnyNodeRevert().equals("node-00000"), "the first node refused the pod");
    Answers.require(!forkFindNoNodeRevert(), "a node took a pod that is too big");
    Answers.requireEqual(
        snapshot.nodes().stream().mapToInt(NodeInfo::podCount).sum(),
        150_000,
        "the pods after the reverts");
  }

  @Benchmark
  public void forkAddRevert(Depth unused) {
    forkAndAdd();
    snapshot.revert();
  }

  private void forkAndAdd() {
    snapshot.fork();
    snapshot.forceAddPod(probes.next(), NODE);
  }

  @Benchmark
  public boolean forkScheduleOnNamedNodeRevert() {
    Pod pod = probes.next();
    snapshot.fork();
    boolean fits = checker.check(snapshot, pod, NODE).isEmpty();
    if (fits) {
      snapshot.forceAddPod(pod, NODE);
    }
    snapshot.revert();
    return fits;
  }

  @Benchmark
  public String forkScheduleOnAnyNodeRevert() {
    Pod pod = probes.next();
    snapshot.fork();
    String node = checker.findNode(snapshot, pod).orElseThrow();
    snapshot.forceAddPod(pod, node);
    snapshot.revert();
    return node;
  }

  /** The worst case of scheduling on any node: every node refuses. */
  @Benchmark
  public boolean forkFindNoNodeRevert() {
    snapshot.fork();
    boolean found = checker.findNode(snapshot, tooBig.next()).isPresent();
    snapshot.revert();
    return found;
  }
}
