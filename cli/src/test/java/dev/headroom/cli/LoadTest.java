package dev.headroom.cli;

import static dev.headroom.cli.Samples.file;
import static dev.headroom.cli.Samples.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadTest {
  private static final String NODES =
      node("a", "zone: a, pool: p", "cpu: 4, pods: 99")
          + node("b", "zone: b, pool: p", "cpu: 4, pods: 99");
  private static final String WEB =
      deployment("web", 2)
          + pod("web-1", "ReplicaSet", "a", "")
          + pod("web-2", "ReplicaSet", "b", "");
  private static final String CLUSTER = NODES + WEB + hpa("web", 1, 6);

  @TempDir private Path folder;

  private static String deployment(String name, int replicas) {
    return """
        ---
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: %s},
         spec: {replicas: %d, selector: {matchLabels: {app: %1$s}},
           template: {metadata: {labels: {app: %1$s}},
             spec: {containers: [{name: c, resources: {requests: {cpu: 500m}}}]}}}}
        """
        .formatted(name, replicas);
  }

  /** Returns a pod of 1 CPU: a sidecar has been added to what the template asks for. */
  private static String pod(String name, String ownerKind, String node, String more) {
    return """
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: %s},
           ownerReferences: [{kind: %s, name: %2$s, controller: true}]},
         spec: {nodeName: "%s", containers: [{name: c, resources: {requests: {cpu: 1}}}], %s}}
        """
        .formatted(name, name.replaceFirst("-.*", ""), ownerKind, node, more);
  }

  private static String hpa(String name, int min, int max) {
    return """
        ---
        {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: %s},
         spec: {minReplicas: %d, maxReplicas: %d, scaleTargetRef: {kind: Deployment, name: %1$s}}}
        """
        .formatted(name, min, max);
  }

  private static String scaledObject(String name, String annotations, String spec) {
    return """
        ---
        {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: %s, annotations: {%s}},
         spec: {scaleTargetRef: {name: %1$s}, %s}}
        """
        .formatted(name, annotations, spec);
  }

  private static String quota(String hard) {
    return "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {%s}}}\n"
        .formatted(hard);
  }

  private Run run(String cluster, String command) {
    return Run.of(command + " --check --cluster " + file(folder, cluster));
  }

  /** Returns each resized workload as {@code name=created}. */
  private static String sizes(Run run) {
    StringJoiner all = new StringJoiner(" ");
    for (JsonNode each : run.json().get("resized")) {
      all.add(each.get("name").asText().replace("default/", "") + "=" + each.get("created"));
    }
    return all.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--hpa max | web=6 | 0",
        "--hpa min | web=1 | 0",
        "--scale 1.1 | db=2 web=3 | 0",
        "--scale 4 | db=4 web=8 | 2",
        "--scale 0 | db=0 web=0 | 0",
        "--scale 4 --scale-only */db | db=4 | 0",
        "--scale 4 --scale-except */web | db=4 | 0",
        "--scale 4 --scale-only-autoscaled | web=8 | 1",
        "--scale 3 --hpa min | db=3 web=1 | 0",
        "--hpa max --replicas default/web=11 | web=11 | 2",
        "--replicas */*=3,default/StatefulSet/db=1 | web=3 | 0"
      })
  void resizesBeforeAScaleUp(String flags, String sizes, int newNodes) {
    String others = pod("db-0", "StatefulSet", "a", "") + pod("job-1", "Job", "b", "");
    Run run = run(CLUSTER + others, "scale-up -o json " + flags);
    assertThat(sizes(run)).isEqualTo(sizes);
    assertThat(run.json().get("newNodes").asInt()).isEqualTo(newNodes);
    assertThat(run.status()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "max | '' | maxReplicaCount: 9 | idle=9 web=9",
        "max | '' | '' | idle=100 web=100",
        "min | '' | minReplicaCount: 3 | idle=3 web=3",
        "min | '' | minReplicaCount: 3, idleReplicaCount: 0 | web=0",
        "max | autoscaling.keda.sh/paused-replicas: \"1\" | '' | idle=1 web=1"
      })
  void aScaledObjectOutranksItsHpaAndWakesAWorkload(
      String bound, String annotations, String spec, String sizes) {
    String cluster =
        CLUSTER
            + deployment("idle", 0)
            + scaledObject("web", annotations, spec)
            + scaledObject("idle", annotations, spec)
            + deployment("off", 0)
            + hpa("off", 1, 5);
    assertThat(sizes(run(cluster, "scale-up -o json --hpa " + bound))).isEqualTo(sizes);
  }

  @Test
  void anAutoscalerOfNothingIsPointedOut() {
    for (String command : List.of("max-scale", "scale-up --hpa max")) {
      Run run = run(CLUSTER + hpa("gone", 1, 2), command);
      assertThat(run.status()).isZero();
      assertThat(run.out()).contains("scales Deployment/gone, of which the input has neither");
    }
  }

  @Test
  void aDumpKeepsTheAutoscalers() {
    String paused = scaledObject("idle", "autoscaling.keda.sh/paused-replicas: '2'", "");
    String dump = Run.withInput(CLUSTER + deployment("idle", 0) + paused, "dump --cluster -").out();
    assertThat(sizes(Run.withInput(dump, "scale-up --cluster - --hpa max -o json")))
        .isEqualTo("idle=2 web=6");
  }

  @Test
  void anInputWithoutAutoscalersSaysSoAndFailsTheCheck() {
    Run run = run(NODES + pod("web-1", "ReplicaSet", "a", ""), "scale-up --hpa max");
    assertThat(run.status()).isOne();
    assertThat(run.out())
        .contains(
            "has no HorizontalPodAutoscaler or ScaledObject", "size is the number of its pods");
  }

  @Test
  void anAutoscalerAmongTheManifestsBoundsItsWorkload() {
    Path added = file(folder, deployment("new", 1), hpa("new", 2, 5));
    assertThat(run(NODES + WEB, "scale-up -o json -f " + added).json().get("placements"))
        .hasSize(2);
    assertThat(run(NODES + WEB, "scale-up -o json --hpa max -f " + added).json().get("placements"))
        .hasSize(5);
  }

  @Test
  void aQuotaRefusesPodsUnlessOthersMakeWay() {
    String cluster = CLUSTER + pod("db-0", "StatefulSet", "a", "") + quota("requests.cpu: 6");
    Run refused = run(cluster, "scale-up --hpa max -o json");
    assertThat(refused.status()).isOne();
    assertThat(sizes(refused)).isEqualTo("web=5");
    assertThat(refused.json().get("placements")).hasSize(3);
    assertThat(run(cluster, "scale-up --hpa max").out())
        .contains(
            "Quotas refuse 1 pod, so default/web stops at 5 of 6 replicas: exceeded quota: q");
    assertThat(run(cluster, "scale-up --hpa max --replicas default/db=0").status()).isZero();
  }

  @Test
  void aStatefulSetsNewPodsGetClaimsOfTheirOwnOrThoseThatWereKept() {
    String claim =
        """
        ---
        {apiVersion: v1, kind: PersistentVolumeClaim, status: {phase: Bound},
         metadata: {name: d-db-%d, annotations: {pv.kubernetes.io/bind-completed: "yes"}},
         spec: {volumeName: v%1$d, storageClassName: s, accessModes: [ReadWriteOncePod]}}
        ---
        {apiVersion: v1, kind: PersistentVolume, metadata: {name: v%1$d}, spec: {nodeAffinity:
          {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [b]}]}]}}}}
        """;
    String cluster =
        NODES.replace("zone: a", "zone: a, topology.kubernetes.io/zone: a")
            + pod(
                "db-0",
                "StatefulSet",
                "b",
                "volumes: [{name: d, persistentVolumeClaim: {claimName: d-db-0}}]")
            + claim.formatted(0)
            + claim.formatted(2)
            + "---\n{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: s},"
            + " provisioner: p, volumeBindingMode: WaitForFirstConsumer}";
    assertThat(run(cluster, "scale-up --scale 3 -o json").json().get("placements"))
        .extracting(each -> each.get("pod").asText() + " " + each.get("node").asText())
        .containsExactlyInAnyOrder("default/db-1 a", "default/db-2 b");
    assertThat(run(cluster, "outage --scale 2 --lose zone=a").out())
        .as("the new volume is in the zone where its pod began")
        .startsWith("Losing zone=a strands 1 of its 1 pod.");
  }

  @Test
  void anOutageIsJudgedAtTheNewSize() {
    assertThat(run(CLUSTER, "outage --each zone").status()).isZero();
    Run peak = run(CLUSTER, "outage --each zone --hpa max -o json");
    assertThat(peak.status()).isOne();
    assertThat(peak.json().at("/workloads/0/left").asInt()).isEqualTo(3);
    assertThat(peak.json().at("/workloads/0/rescheduled").asInt()).isEqualTo(4);
    assertThat(run(CLUSTER, "outage --each zone --hpa min --fail-on-none-left").status()).isOne();
  }

  @Test
  void aBudgetFollowsTheNewSize() {
    String cluster =
        CLUSTER
            + """
            ---
            {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web},
             spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}},
             status: {disruptionsAllowed: 1, currentHealthy: 2, desiredHealthy: 1}}
            """;
    String gate = "outage --each zone --fail-on-broken-budget";
    assertThat(run(cluster, gate).status()).isZero();
    assertThat(run(cluster, gate + " --scale 2").status()).isOne();
    assertThat(run(cluster, gate + " --hpa min").status()).isZero();
  }

  @Test
  void theHighestFactorIsOneThatNeedsNoNode() {
    String cluster = CLUSTER + pod("db-0", "StatefulSet", "a", "");
    JsonNode limit = run(cluster, "max-scale -o json").json();
    assertThat(limit.get("factor").asDouble()).isEqualTo(2.5);
    assertThat(limit.get("newPods").asInt()).isEqualTo(5);
    assertThat(limit.at("/ceilings/0/binding")).hasToString("[\"Insufficient cpu\"]");
    assertThat(run(cluster, "scale-up --scale 2.5").out()).startsWith("No node is needed");
    assertThat(run(cluster, "scale-up --scale 2.51").out()).startsWith("Add 1 node");
    assertThat(run(cluster, "max-scale --at-least 2.5").status()).isZero();
    assertThat(run(cluster, "max-scale --at-least 2.6").status()).isOne();
  }

  @Test
  void namesTheQuotaOrTheAutoscalerThatComesFirst() {
    assertThat(run(CLUSTER + quota("pods: 3"), "max-scale").out())
        .startsWith(
            """
            The load of 1 workload can grow by a factor of 1.5, which adds 1 pod.
            Binding constraint: exceeded quota: q, requested: pods=1, used: pods=3, limited: pods=3, for default/web.
            """);
    assertThat(run(CLUSTER, "max-scale").out())
        .contains("factor of 4,", "at 3, default/web reaches its autoscaler's maximum of 6.");
    assertThat(run(CLUSTER + quota("pods: 2"), "max-scale").status()).isOne();
    assertThat(run(CLUSTER, "max-scale --time-limit 0s").status()).isOne();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "scale-up --replicas default/wbe=1 | matches default/wbe",
        "scale-up --replicas web=1 | neither NAMESPACE/NAME",
        "scale-up --replicas default/web=-1 | must not be negative",
        "scale-up --scale NaN | must be 0 or more",
        "scale-up --scale 1e300 | the limit is 1000000",
        "scale-up --hpa max --output-cluster unused.json | cannot save resized workloads",
        "scale-up --hpa most | not one of min, max",
        "outage --each zone --scale-only default/web | need --scale",
        "max-scale --scale-only other/* | matches other/*",
        "max-scale --at-least 0.5 | must be 1 or more"
      })
  void refusesWhatMakesNoSense(String command, String message) {
    run(CLUSTER, command).assertRefused(message);
  }
}
