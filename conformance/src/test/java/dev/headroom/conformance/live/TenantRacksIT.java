package dev.headroom.conformance.live;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ApiServer;
import dev.headroom.conformance.plane.ControlPlane;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.core.Pod;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.examples.racks.TenantRacks;
import dev.headroom.kubernetes.ClusterWatch;
import dev.headroom.kubernetes.LiveCluster;
import dev.headroom.kubernetes.VersionChoice;
import dev.headroom.predicates.PredicateChecker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example plugin reads its annotation and its custom kind from a real API server. */
class TenantRacksIT {
  private static final Path EXAMPLE = Path.of("../examples/tenant-racks").toAbsolutePath();
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String PLUGIN = " --scheduler-config " + EXAMPLE.resolve("scheduler.yaml");

  @AutoClose private final ControlPlane plane = ControlPlane.start();
  private final ApiServer api = plane.api();
  private final ClusterMirror mirror = new ClusterMirror();
  private final PredicateChecker checker =
      PredicateChecker.builder().plugin(new TenantRacks("example.com/rack")).build();
  @TempDir private Path folder;

  @Test
  void listsDumpsAndTheWatchKeepWhatThePluginReads() throws Exception {
    List<ObjectNode> objects =
        Manifests.documents(Files.readString(EXAMPLE.resolve("cluster.yaml")));
    ObjectNode reservation = objects.remove(objects.size() - 1);
    ObjectNode ledger = objects.get(objects.size() - 1);
    objects.forEach(api::create);
    Command undefined = fit("");
    assertThat(undefined.status()).as(undefined.err()).isOne();
    assertThat(undefined.out()).contains("the server has no rackreservations");

    api.create(Files.readString(EXAMPLE.resolve("crd.yaml")));
    await().atMost(PATIENCE).until(() -> api.accepts(reservation));
    api.create(reservation);
    assertThat(fit("").json().at("/workloads/0/replicas").asInt()).as("rack c alone").isEqualTo(4);
    Command.run(folder, plane.kubeconfig(), "dump --output-file dump.json" + PLUGIN).answer();
    assertThat(fit(" --cluster dump.json").json().at("/workloads/0/replicas").asInt()).isEqualTo(4);

    try (LiveCluster live = LiveCluster.connect(plane.kubeconfig(), null);
        ClusterWatch watch =
            ClusterWatch.start(live, mirror, VersionChoice.DETECTED.withPluginsOf(checker))) {
      assertThat(watch.awaitSync(PATIENCE)).isTrue();
      awaitReplicas(4);
      api.patch(reservation, yaml("{spec: {tenant: shop}}"));
      awaitReplicas(8);
      api.patch(ledger, yaml("{metadata: {annotations: {example.com/tenant: shop}}}"));
      awaitReplicas(15);
      api.patch(reservation, yaml("{spec: {tenant: bank}}"));
      awaitReplicas(11);
      api.delete(reservation);
      awaitReplicas(15);
    }
  }

  private Command fit(String more) throws Exception {
    return Command.run(
        folder,
        plane.kubeconfig(),
        "fit --check -o json -f " + EXAMPLE.resolve("web.yaml") + PLUGIN + more);
  }

  private void awaitReplicas(int expected) {
    Pod web =
        Pod.builder("web").annotation(TenantRacks.TENANT, "shop").requests("cpu", "1").build();
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> assertThat(mirror.branch(checker).fit(web).replicas()).isEqualTo(expected));
  }
}
