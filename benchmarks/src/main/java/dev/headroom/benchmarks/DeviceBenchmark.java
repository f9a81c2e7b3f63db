package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.Device;
import dev.headroom.core.DeviceClaim;
import dev.headroom.core.DeviceClass;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceClaimTemplate;
import dev.headroom.core.ResourceSlice;
import dev.headroom.estimator.replicas.ReplicaCount;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.Fork;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * How many replicas with one claim each fit on 1,000 nodes of 8 GPUs, of which running pods have a
 * quarter. No two GPUs are equal, as with real drivers.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class DeviceBenchmark {
  private static final String DRIVER = "gpu.example.com";
  private static final String LARGE =
      "device.capacity['gpu.example.com'].memory.compareTo(quantity('%sMi')) >= 0";
  private static final int GPUS = 8;

  /** One GPU, which is counted by division, or two on one NUMA node, which need the search. */
  @Param({"one", "aligned-pair"})
  public String claim = "one";

  @Param({"1", "10"})
  public int scale = 1;

  private final PredicateChecker checker = PredicateChecker.standard();
  private final ReplicaEstimator estimator = new ReplicaEstimator(checker);
  private final Pod probe = pod("probe", "").build();
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private int mebibytes = 40_960;

  @Setup
  public void setUp() {
    List<Node> nodes = new ArrayList<>();
    List<Pod> pods = new ArrayList<>();
    List<ClusterObject> objects =
        new ArrayList<>(
            List.of(DeviceClass.of("gpu", "device.driver == '" + DRIVER + "'"), template()));
    long expected = 0;
    for (int i = 0; i < 1000 * scale; i++) {
      String node = "node-" + i;
      List<Device> devices = new ArrayList<>();
      int inUse = i % 5;
      for (int gpu = 0; gpu < GPUS; gpu++) {
        String name = "gpu-" + gpu;
        String id = node + "-" + name;
        devices.add(
            Device.of(
                name,
                Map.of("uuid", id, "numa", gpu / 4L),
                Map.of("memory", Device.Capacity.of("80Gi"))));
        if (gpu < inUse) {
          ResourceClaim.Allocation allocation =
              new ResourceClaim.Allocation(
                  List.of(new ResourceClaim.Result("gpu", DRIVER, node, name, false, null)), null);
          objects.add(
              new ResourceClaim(
                  "default", id, DeviceClaim.of("gpu", 1), allocation, List.of(id), true, false));
          pods.add(pod(id, id).nodeName(node).build());
        }
      }
      ResourceSlice slice = ResourceSlice.local(node, DRIVER, devices);
      objects.add(slice);
      nodes.add(
          Node.builder(node)
              .allocatable("cpu", "96", "memory", "1024Gi")
              .resourceSlices(List.of(slice))
              .build());
      expected += (GPUS - inUse) / (claim.equals("one") ? 1 : 2);
    }
    snapshot =
        DeltaClusterSnapshot.of(Cluster.of(nodes, pods, objects.toArray(ClusterObject[]::new)));
    Answers.requireEqual(count().replicas(), expected, "the count");
    Answers.requireEqual(estimate().replicas(), expected, "the estimate");
    Answers.requireEqual(
        countWithANewSelector().replicas(), expected, "the count with a new selector");
  }

  private static Pod.Builder pod(String name, String claim) {
    return Pod.builder(name)
        .requests("cpu", "4", "memory", "32Gi")
        .editSpec(
            spec ->
                spec.trait(
                    new PodResourceClaims(List.of(new PodResourceClaims.Entry("t", claim)), "")));
  }

  private ResourceClaimTemplate template() {
    boolean one = claim.equals("one");
    return new ResourceClaimTemplate(
        "default",
        "t",
        new DeviceClaim(
            DeviceClaim.of("gpu", one ? 1 : 2, LARGE.formatted(mebibytes)).requests(),
            one
                ? List.of()
                : List.of(new DeviceClaim.Constraint(List.of(), DRIVER + "/numa", false))));
  }

  @Benchmark
  public ReplicaCount count() {
    return estimator.count(snapshot, probe);
  }

  /** With the replicas' nodes listed, and every node's reason against one more. */
  @Benchmark
  public ReplicaEstimate estimate() {
    return estimator.estimate(snapshot, probe);
  }

  /** A new branch has to find out which devices are in use. */
  @Benchmark
  public ReplicaCount countOnANewBranch() {
    return estimator.count(snapshot.branch(), probe);
  }

  /** The selector is compiled, and run on every device. */
  @Benchmark
  public ReplicaCount countWithANewSelector() {
    mebibytes = mebibytes % 80_000 + 1;
    try (Fork unused = snapshot.openFork()) {
      snapshot.setObjects(snapshot.objects().toBuilder().add(template()).build());
      return count();
    }
  }

  @Benchmark
  public String forkScheduleRevert() {
    try (Fork unused = snapshot.openFork()) {
      String node = checker.findNode(snapshot, probe).orElseThrow();
      snapshot.forceAddPod(probe, node);
      return node;
    }
  }
}
