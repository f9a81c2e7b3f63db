package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodStatus;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaledown.ScaleDownPlan;
import dev.headroom.estimator.scaledown.ScaleDownPlanner;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.examples.racks.TenantRacks;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.reference.NaiveReference;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
 * The example plugin beside a built-in rule, on the same 1,000 nodes and 30,000 pods. The nodes are
 * in 3 zones and 50 racks. Each service has a replica in each zone, and one of 10 tenants.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class PluginBenchmark {
  private static final int NODES = 1000;
  private static final int TENANTS = 10;
  private static final int RACKS = 50;
  private static final int SERVICES = 10_000;

  /** What every pod must meet: no rule, anti-affinity to its service by zone, or the plugin. */
  @Param({"none", "zone-anti-affinity", "tenant-racks"})
  public String rule = "none";

  private PredicateChecker checker = PredicateChecker.standard();
  private ClusterSnapshot snapshot = new DeltaClusterSnapshot();
  private Pod probe = Pod.builder("probe").build();

  @Setup
  public void setUp() {
    if (rule.equals("tenant-racks")) {
      checker = PredicateChecker.builder().plugin(new TenantRacks("rack")).build();
    }
    snapshot = DeltaClusterSnapshot.of(cluster());
    probe = service("probe", 0, "1");
    NaiveReference naive = new NaiveReference(checker);
    Answers.requireEqual(
        count().replicas(),
        naive.replicas(snapshot, probe, Integer.MAX_VALUE).count(),
        "the count");
    ScaleDownPlan plan = scaleDown();
    Answers.require(plan.removable().size() > NODES / 2, "too few nodes go");
    ClusterSnapshot after = snapshot.branch();
    for (ScaleDownPlan.Removal removal : plan.removable()) {
      Answers.requireEqual(
          removal.moves().size(),
          after.removeNode(removal.node()).podCount(),
          "the number of moves");
      Optional<String> refused =
          naive.bind(
              after,
              removal.moves().stream()
                  .map(move -> new NaiveReference.Binding(move.pod().replacement(), move.node()))
                  .toList());
      Answers.require(refused.isEmpty(), "the plan does not replay: " + refused);
    }
  }

  private Cluster cluster() {
    Node machine = Node.builder("").allocatable("cpu", "32", "memory", "128Gi").build();
    List<Node> nodes = new ArrayList<>();
    for (int i = 0; i < NODES; i++) {
      nodes.add(
          machine.named("node-" + i).toBuilder()
              .label(Labels.ZONE, Workloads.ZONES.get(i / TENANTS % 3))
              .label("rack", "rack-" + i % RACKS)
              .build());
    }
    List<Pod> pods = new ArrayList<>();
    int perTenant = NODES / TENANTS;
    for (int service = 0; service < SERVICES; service++) {
      int tenant = service % TENANTS;
      // A tenant has every tenth node, and any three of those in a row are in different zones.
      int first = service / TENANTS % (perTenant - 2);
      Pod template = service("svc-" + service, tenant, "250m");
      for (int replica = 0; replica < 3; replica++) {
        pods.add(
            template.named(template.name() + "-" + replica).toBuilder()
                .nodeName(nodes.get((first + replica) * TENANTS + tenant).name())
                .status(PodStatus.of(PodStatus.Phase.RUNNING))
                .build());
      }
    }
    return Cluster.of(nodes, pods);
  }

  private Pod service(String app, int tenant, String cpu) {
    PodSpec.Builder spec = PodSpec.builder().requests("cpu", cpu, "memory", "512Mi");
    if (rule.equals("zone-anti-affinity")) {
      spec.awayFrom(PodAffinityTerm.of(LabelSelector.of("app", app), Labels.ZONE));
    }
    return Workloads.service(app, spec).toBuilder()
        .annotation(TenantRacks.TENANT, "tenant-" + tenant)
        .build();
  }

  @Benchmark
  public ReplicaEstimate count() {
    return new ReplicaEstimator(checker).estimate(snapshot, probe);
  }

  @Benchmark
  public ScaleDownPlan scaleDown() {
    return new ScaleDownPlanner(checker).plan(snapshot, ScaleDownRequest.builder().build());
  }
}
