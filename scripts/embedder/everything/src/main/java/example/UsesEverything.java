package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.core.Cluster;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.PackingSolver;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.kubernetes.Fabric8Objects;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.kubernetes.Manifests;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.service.EstimatorServer;
import dev.headroom.service.RemoteEstimator;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.ServiceLoader;

/** Uses each optional part once: fabric8's objects, the solver, devices and gRPC. */
public final class UsesEverything {
  private UsesEverything() {}

  public static void main(String[] args) throws IOException {
    var node =
        new NodeBuilder()
            .withNewMetadata()
            .withName("n1")
            .endMetadata()
            .withNewStatus()
            .addToAllocatable("cpu", new Quantity("10"))
            .addToAllocatable("pods", new Quantity("110"))
            .endStatus()
            .build();
    Cluster cluster = KubernetesReader.readCluster(List.of(Fabric8Objects.input(List.of(node))));
    Pod small = Pod.builder("small").requests("cpu", "3").build();
    Pod large = Pod.builder("large").requests("cpu", "4").build();
    System.out.println("fabric8: " + Headroom.of(cluster).fit(small).replicas());

    // First-fit needs 7 nodes for these.
    ScaleUpRequest request =
        ScaleUpRequest.builder()
            .workloads(List.of(Workload.of(large, 6), Workload.of(small, 12)))
            .groups(List.of(NodeGroup.builder("group", cluster.nodes().get(0)).build()))
            .build();
    PackingSolver solver = ServiceLoader.load(PackingSolver.class).findFirst().orElseThrow();
    ScaleUpPlan plan =
        ScaleUpPlanner.builder(PredicateChecker.standard())
            .packing(PackingMode.tight(solver))
            .build()
            .plan(new DeltaClusterSnapshot(), request);
    System.out.println("solver: " + plan.newNodes().size());

    Manifests gpus =
        KubernetesReader.readWorkloads(
            KubernetesReader.readCluster(Path.of("gpu-cluster.yaml")), Path.of("inference.yaml"));
    Pod inference = gpus.workloads().get(0).template();
    System.out.println("devices: " + Headroom.of(gpus.cluster()).fit(inference).replicas());

    InetSocketAddress anyPort = new InetSocketAddress("127.0.0.1", 0);
    try (EstimatorServer server =
            EstimatorServer.builder("member", AccurateEstimator.of(ClusterMirror.of(cluster)))
                .address(anyPort)
                .healthAddress(null)
                .metricsAddress(anyPort)
                .start();
        RemoteEstimator client = RemoteEstimator.plaintext("member", "127.0.0.1", server.open())) {
      System.out.println("gRPC: " + client.maxReplicas(large, List.of(), Duration.ofMinutes(1)));
      try (InputStream metrics =
          new URL("http", "127.0.0.1", server.metricsPort().orElseThrow(), "/metrics")
              .openStream()) {
        System.out.println(
            "metrics: " + new String(metrics.readAllBytes(), UTF_8).contains("jvm_"));
      }
    }
  }
}
