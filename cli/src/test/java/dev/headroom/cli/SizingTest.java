package dev.headroom.cli;

import static dev.headroom.cli.Samples.deployment;
import static dev.headroom.cli.Samples.file;
import static dev.headroom.cli.Samples.node;
import static dev.headroom.cli.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headroom.core.Cluster;
import dev.headroom.kubernetes.KubernetesReader;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** NodePools, margins and the saved plan, from the command line. */
class SizingTest {
  private static final String TYPES =
      "name,pricePerHour,cpu,memory\nfour,4,4,64Gi\ntwelve,11,12,192Gi\n";
  private static final String MEMBER =
      "karpenter.sh/nodepool: main, node.kubernetes.io/instance-type: four,"
          + " topology.kubernetes.io/zone: a";
  private static final String DATABASE =
      """
        {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk},
         provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}
        ---
        {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}},
         volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: disk, accessModes: [ReadWriteOnce]}}],
         template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c}]}}}}
        """;

  @TempDir Path folder;

  private static String pool(String name, String spec, String nodeSpec) {
    return """
        ---
        {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: %s}, spec: {%s template: {spec: {%s
          requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b, c]}]}}}}
        """
        .formatted(name, spec, nodeSpec);
  }

  private Run run(String input, String flags) {
    return Run.withInput(
        input, "scale-up -o json --check --instance-types " + file(folder, TYPES) + " " + flags);
  }

  private Run size(String pools, String workloads, String flags) {
    return run(workloads, "--no-cluster -f - --node-groups " + file(folder, pools) + " " + flags);
  }

  @Test
  void reportsAPoolAsOneGroupAndEachNodesOffering() {
    JsonNode plan = size(pool("main", "", ""), deployment("web", 16, "cpu: 1"), "").json();
    assertThat(plan.get("groups").toString())
        .isEqualTo(
            "[{\"name\":\"main\",\"newNodes\":2,\"presentNodes\":0,\"upcomingNodes\":0,\"costPerHour\":15}]");
    assertThat(plan.get("nodes"))
        .map(
            node ->
                Stream.of("group", "instanceType", "capacityType", "pricePerHour")
                    .map(key -> node.get(key).asText())
                    .collect(Collectors.joining(" ")))
        .containsExactlyInAnyOrder("main twelve on-demand 11", "main four on-demand 4");
    assertThat(plan.at("/nodes/0/zone").textValue()).isIn("a", "b", "c");
  }

  @Test
  void fillsTheHeavierPoolToItsLimitFirst() {
    String pools = pool("light", "", "") + pool("heavy", "weight: 10, limits: {cpu: 8},", "");
    JsonNode plan = size(pools, deployment("web", 20, "cpu: 1"), "").json();
    assertThat(plan.get("groups"))
        .map(group -> group.get("name").textValue() + " " + group.get("costPerHour"))
        .containsExactly("light 11", "heavy 8");
  }

  @ParameterizedTest
  @CsvSource({"cpu: 12, 1, 2", "cpu: 12, 0.5, 2", "nodes: 1, 1, 0", "memory: 130Gi, 1, 1"})
  void countsThePresentNodesAgainstTheLimits(String limit, String share, int added) {
    String cluster =
        pool("main", "limits: {" + limit + "},", "")
            + node("old", MEMBER, "cpu: 3900m, memory: 64Gi, pods: 9");
    Run run =
        run(
            cluster,
            "--cluster - --max-utilization "
                + share
                + " -f "
                + file(folder, deployment("web", 40, "cpu: 1")));
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().get("newNodes").intValue()).isEqualTo(added);
    assertThat(run.json().get("stoppedBy").textValue()).contains("NodePool main's limit of");
  }

  @Test
  void waitsForANodeThatHasItsPoolsStartupTaint() {
    String taint = "[{key: example.com/booting, effect: NoSchedule}]";
    String starting =
        node("young", MEMBER, "cpu: 4, pods: 9")
            .replace("status: {a", "spec: {taints: " + taint + "}, status: {a");
    String cluster = starting + pod("waiting", "", "cpu: 1");
    assertThat(
            run(pool("main", "", "startupTaints: " + taint + ",") + cluster, "--cluster -")
                .json()
                .get("newNodes")
                .intValue())
        .isZero();
    assertThat(run(pool("main", "", "") + cluster, "--cluster -").json().get("newNodes").intValue())
        .isOne();
  }

  @Test
  void providesForAllOfAProvisioningRequestOrNone() {
    String request =
        """
        {apiVersion: v1, kind: PodTemplate, metadata: {name: worker},
         template: {spec: {containers: [{name: c, resources: {requests: {cpu: 4}}}]}}}
        ---
        {apiVersion: autoscaling.x-k8s.io/v1, kind: ProvisioningRequest, metadata: {name: train},
         spec: {podSets: [{count: 3, podTemplateRef: {name: worker}}]}}
        """;
    Run roomy = size(pool("main", "", ""), request, "");
    assertThat(roomy.status()).isZero();
    assertThat(roomy.json().get("placements")).hasSize(3);
    JsonNode cramped = size(pool("main", "limits: {cpu: 8},", ""), request, "").json();
    assertThat(cramped.get("newNodes").intValue()).isZero();
    assertThat(cramped.get("unschedulable")).hasSize(3);
  }

  @Test
  void fillsNoNodePastTheShareAndReportsItsRealUtilization() {
    JsonNode plan =
        size(pool("main", "", ""), deployment("web", 12, "cpu: 1"), "--max-utilization 50%").json();
    assertThat(plan.get("nodes"))
        .map(node -> node.at("/utilization/cpu").doubleValue())
        .containsExactly(0.5, 0.5);
    assertThat(plan.get("costPerHour").intValue()).isEqualTo(22);
  }

  /**
   * The least is three level zones, of which two suffice, or four small hosts, of which three do.
   */
  @ParameterizedTest
  @CsvSource({"topology.kubernetes.io/zone, 24, 33", "kubernetes.io/hostname, 12, 16"})
  void buysEnoughForTheSavedClusterToSurvive(String label, int replicas, int cost) {
    Path saved = folder.resolve("planned.json.gz");
    Run run =
        size(
            pool("main", "", ""),
            deployment("web", replicas, "cpu: 1"),
            "--survive " + label + " --output-cluster " + saved);
    assertThat(run.status()).isZero();
    assertThat(run.json().get("costPerHour").intValue()).isEqualTo(cost);
    assertThat(Run.of("outage --check --cluster " + saved + " --each " + label).status()).isZero();
    JsonNode again = run("", "--cluster " + saved).json();
    assertThat(again.get("placements")).isEmpty();
    assertThat(again.at("/groups/0/presentNodes")).isEqualTo(run.json().get("newNodes"));
  }

  @Test
  void failsTheCheckIfNoNodeWouldSaveAPod() {
    String pinned =
        deployment("web", 2, "cpu: 1", "nodeSelector: {topology.kubernetes.io/zone: b}");
    Run run = size(pool("main", "", ""), pinned, "--survive zone");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().get("spareNodes")).isEmpty();
    assertThat(run.json().at("/survival/0/failures/0/name").textValue()).isEqualTo("b");
  }

  @Test
  void holdsANewPodInTheZoneOfItsNewDisk() {
    assertThat(size(pool("main", "", ""), DATABASE, "--survive host").status()).isZero();
    Run zonal = size(pool("main", "", ""), DATABASE, "--survive zone");
    assertThat(zonal.status()).isEqualTo(1);
    assertThat(zonal.json().at("/survival/0/failures/0/stranded/0/pod").textValue())
        .isEqualTo("default/db-0");
    String nodes =
        node("a1", MEMBER, "cpu: 4, pods: 9")
            + node("b1", MEMBER.replace("zone: a", "zone: b"), "cpu: 4, pods: 9");
    Run outage =
        Run.withInput(
            nodes,
            "outage --cluster - --each topology.kubernetes.io/zone -f " + file(folder, DATABASE));
    assertThat(outage.out()).contains("Pods are stranded in 1 of 2 outages");
  }

  @Test
  void buysNoSpareBeyondALimit() {
    Run run =
        size(
            pool("main", "limits: {cpu: 12},", ""),
            deployment("web", 12, "cpu: 1"),
            "--survive host");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().get("spareNodes")).isEmpty();
    assertThat(run.json().get("stoppedBy").textValue()).contains("limit of 12 cpu");
  }

  @Test
  void savesPresentAndNewPodsWithTheirVolumes() {
    Path saved = folder.resolve("planned.json");
    String cluster =
        node("a1", MEMBER, "cpu: 4, pods: 9")
            + node("b1", MEMBER.replace("zone: a", "zone: b"), "cpu: 4, pods: 9")
            + pod("waiting", "", "cpu: 1");
    run(cluster, "--cluster - -n shop -f " + file(folder, DATABASE) + " --output-cluster " + saved)
        .json();
    Cluster read = KubernetesReader.readCluster(saved);
    assertThat(read.pods())
        .map(pod -> pod.id() + " " + pod.nodeName())
        .containsExactly("default/waiting a1", "shop/db-0 a1");
    Run outage =
        Run.of("outage --all --cluster " + saved + " --lose topology.kubernetes.io/zone=a");
    assertThat(outage.out()).contains("shop/db-0", "PersistentVolume");
  }

  @ParameterizedTest
  @CsvSource({
    "--max-utilization 70, --max-utilization must be",
    "--max-utilization x, --max-utilization must be",
    "--survive rack, no node has the label rack",
    "--survive zone --expected, --expected",
    "--context prod, --no-cluster does not go with"
  })
  void refusesFlagsThatMakeNoSense(String flags, String message) {
    size(pool("main", "", ""), deployment("web", 1, "cpu: 1"), flags).assertRefused(message);
  }
}
