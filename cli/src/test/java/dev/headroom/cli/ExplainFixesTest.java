package dev.headroom.cli;

import static dev.headroom.cli.Samples.deployment;
import static dev.headroom.cli.Samples.file;
import static dev.headroom.cli.Samples.group;
import static dev.headroom.cli.Samples.node;
import static dev.headroom.cli.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The names that {@code explain} takes, the words for what a node lacks, and single fixes. */
class ExplainFixesTest {
  private static final String ZONE = "topology.kubernetes.io/zone";
  private static final String NODE = node("a", ZONE + ": east", "cpu: 4, memory: 8Gi, pods: 9");

  @TempDir Path folder;

  private static String object(String apiVersion, String kind, String metadata, String rest) {
    return "---\n{apiVersion: %s, kind: %s, metadata: {%s}, %s}\n"
        .formatted(apiVersion, kind, metadata, rest);
  }

  private static String bare(String metadata, String cpu, String spec) {
    return object(
        "v1",
        "Pod",
        metadata,
        "spec: {containers: [{name: c, resources: {requests: {cpu: %s}}}], %s}"
            .formatted(cpu, spec));
  }

  private static String nodeWith(String name, String spec) {
    return object(
        "v1",
        "Node",
        "name: " + name,
        "spec: {" + spec + "}, status: {allocatable: {cpu: 4, pods: 9}}");
  }

  private static String priorityClass(String name, int value) {
    return object("scheduling.k8s.io/v1", "PriorityClass", "name: " + name, "value: " + value);
  }

  private static Run explain(String cluster, String flags) {
    return Run.withInput(cluster, "explain --cluster - " + flags);
  }

  private static JsonNode first(String cluster, String flags) {
    return explain(cluster, "-o json " + flags).json().at("/pods/0");
  }

  private static List<String> fixes(JsonNode pod) {
    List<String> all = new ArrayList<>();
    pod.get("fixes")
        .forEach(fix -> all.add(String.join("; ", fix.findValuesAsText("description"))));
    return all;
  }

  private static List<String> names(String cluster, String flags) {
    List<String> all = new ArrayList<>();
    explain(cluster, "-o json " + flags)
        .json()
        .get("pods")
        .forEach(pod -> all.add(pod.get("name").asText()));
    return all;
  }

  @Test
  void namesAndTheNamespaceChooseThePods() {
    String cluster =
        NODE
            + pod("r-1", "", "cpu: 9")
            + pod("r-2", "a", "cpu: 3")
            + bare("name: x, namespace: shop", "9", "");
    assertThat(names(cluster, "")).containsExactly("default/r-1", "shop/x");
    for (String flags :
        List.of("-n shop", "shop/x", "-n shop x", "-n shop pod/x", "shop/*", "shop/x shop/Pod/x")) {
      assertThat(names(cluster, flags)).as(flags).containsExactly("shop/x");
    }
    assertThat(names(cluster, "default/r")).containsExactly("default/r-1");
    assertThat(explain(cluster, "-n ops").out()).startsWith("No pod is pending in ops.");
    explain(cluster, "shop/y").assertRefused("is named shop/y");
    explain(cluster, "a/b/c/d").assertRefused("a/b/c/d");
  }

  @Test
  void aRunningPodLeavesRoomForItsReplacementButNotForOneMoreReplica() {
    String cluster = NODE + deployment("web", 1, "cpu: 3") + pod("web-1", "a", "cpu: 3");
    assertThat(explain(cluster, "web-1 --check").out())
        .startsWith("A replacement of default/web-1 fits on 1 of 1 node.");
    assertThat(first(cluster, "web-1").get("runsOn").asText()).isEqualTo("a");
    assertThat(explain(cluster, "web").out())
        .startsWith("One more replica of default/web fits on none of 1 node.")
        .contains("lower the cpu request from 3 to 1");
  }

  @Test
  void theNextReplicaOfAnotherSchedulerFailsTheCheck() {
    String cluster =
        NODE + pod("p", "a", "") + deployment("web", 1, "cpu: 1", "schedulerName: other");
    assertThat(explain(cluster, "web --check").status()).isOne();
    assertThat(explain(cluster, "web --check --allow-unsimulated").status()).isZero();
  }

  @Test
  void aNodeTellsAllThatItLacks() {
    String avoid =
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: "
            + ZONE
            + ", labelSelector: {matchLabels: {app: %s}}}]}}";
    String port =
        "initContainers: [{name: s, restartPolicy: Always, ports: [{containerPort: 80, hostPort: 80}]}]";
    String cluster =
        NODE.replace(
                "status:", "spec: {taints: [{key: team, value: x, effect: NoSchedule}]}, status:")
            + bare(
                "name: db, labels: {app: db}",
                "3",
                "nodeName: a, " + port + ", " + avoid.formatted("web"))
            + object(
                "v1",
                "PersistentVolume",
                "name: v",
                "spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: "
                    + ZONE
                    + ", operator: In, values: [west]}]}]}}}")
            + object(
                "v1",
                "PersistentVolumeClaim",
                "name: data, annotations: {pv.kubernetes.io/bind-completed: 'yes'}",
                "spec: {volumeName: v}, status: {phase: Bound}")
            + bare(
                "name: web, labels: {app: web}",
                "1300m",
                String.join(
                    ", ",
                    port,
                    avoid.formatted("db"),
                    "nodeSelector: {disk: ssd}",
                    "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"));
    assertThat(first(cluster, "").get("nearest").findValuesAsText("description"))
        .containsExactly(
            "has the taint team=x:NoSchedule",
            "has no label disk, and the pod selects disk=ssd",
            "has port 80/TCP in use by default/db",
            "lacks 300m cpu (1 free of 4)",
            "has " + ZONE + "=east, and the volume of claim data needs " + ZONE + "=west",
            "has default/db in " + ZONE + "=east, which the pod's anti-affinity avoids",
            "has default/db in " + ZONE + "=east, whose anti-affinity keeps the pod away");
    assertThat(explain(cluster, "").out()).contains("No fix was found");
  }

  @Test
  void aClaimIsToldBesideTheDevicesThatAreFree() {
    String cluster =
        NODE
            + object("resource.k8s.io/v1", "DeviceClass", "name: gpu", "spec: {}")
            + object(
                "resource.k8s.io/v1",
                "ResourceSlice",
                "name: s",
                "spec: {driver: d, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 1}, devices: [{name: g}]}")
            + object(
                "resource.k8s.io/v1",
                "ResourceClaimTemplate",
                "name: two",
                "spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, count: 2}}]}}}");
    Path train =
        file(
            folder,
            deployment(
                "train",
                1,
                "cpu: 1",
                "resourceClaims: [{name: r, resourceClaimTemplateName: two}]"));
    assertThat(first(cluster, "-f " + train).get("nearest").findValuesAsText("description"))
        .containsExactly(
            "cannot allocate all claims: 2 devices of class gpu (1 free of 1 in the class)");
  }

  @Test
  void stepsAreCombinedOnlyWhereNoOneWorks() {
    String tainted =
        nodeWith("t", "taints: [{key: team, effect: NoSchedule}]") + bare("name: big", "5", "");
    assertThat(fixes(first(tainted, "")))
        .containsExactly("tolerate team:NoSchedule; lower the cpu request from 5 to 4");
    assertThat(fixes(first(tainted + NODE, "")))
        .containsExactly("lower the cpu request from 5 to 4");
  }

  @Test
  void anEditSaysHowManyReplicasThenFit() {
    String taint = "taints: [{key: team, effect: NoSchedule}]";
    String cluster = nodeWith("s", taint) + nodeWith("t", taint) + pod("p", "", "cpu: 1500m");
    assertThat(first(cluster, "").at("/fixes/0/replicas").asInt()).isEqualTo(4);
  }

  @Test
  void aSelectorThatARuntimeClassAddsIsNotRemoved() {
    String cluster = NODE + bare("name: p", "1", "nodeSelector: {sandbox: 'yes'}");
    String runtime =
        object(
            "node.k8s.io/v1",
            "RuntimeClass",
            "name: r",
            "scheduling: {nodeSelector: {sandbox: 'yes'}}");
    assertThat(fixes(first(cluster, "")))
        .containsExactly("remove sandbox=yes from the nodeSelector");
    assertThat(fixes(first(cluster + runtime, ""))).isEmpty();
  }

  @Test
  void noFixToleratesAControlPlaneOrAnAilingNode() {
    String cluster =
        nodeWith("c", "taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]")
            + nodeWith("d", "taints: [{key: node.kubernetes.io/disk-pressure, effect: NoSchedule}]")
            + pod("p", "", "cpu: 1");
    assertThat(fixes(first(cluster, ""))).isEmpty();
  }

  @Test
  void aStartingNodeIsWorthWaitingFor() {
    String cluster =
        nodeWith("s", "taints: [{key: node.cilium.io/agent-not-ready, effect: NoExecute}]")
            + pod("p", "", "cpu: 1");
    assertThat(fixes(first(cluster, ""))).containsExactly("wait for s to finish starting");
  }

  @Test
  void aNodeThatIsBeingDeletedIsNoPlace() {
    String cluster =
        nodeWith("old, deletionTimestamp: '2025-01-01T00:00:00Z'", "") + pod("p", "", "cpu: 1");
    Run run = explain(cluster, "--check");
    assertThat(run.status()).isOne();
    assertThat(run.out()).startsWith("default/p fits on none of 1 node.").contains("being deleted");
    assertThat(first(cluster, "").get("leavingNodes")).hasToString("[\"old\"]");
  }

  @Test
  void whatAdmissionOrALimitForbidsIsDismissed() {
    String cluster =
        NODE
            + bare("name: low", "3", "nodeName: a")
            + bare("name: p", "2", "")
            + priorityClass("high", 10)
            + object(
                "v1",
                "LimitRange",
                "name: floor",
                "spec: {limits: [{type: Container, min: {cpu: 1500m}}]}")
            + object(
                "v1",
                "ResourceQuota",
                "name: none",
                "spec: {hard: {pods: 0}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}}");
    JsonNode pod =
        first(
            cluster, "--node-groups " + file(folder, group("g", "cpu: 4, pods: 9", "maxSize: 0")));
    assertThat(fixes(pod)).isEmpty();
    assertThat(pod.get("dismissed").toString())
        .contains("LimitRange floor", "exceeded quota: none", "maximum of 0");
    assertThat(fixes(first(cluster + priorityClass("higher", 20) + priorityClass("top", 30), "")))
        .containsExactly("set priorityClassName to higher (20)");
  }

  @Test
  void aRollingUpdateNeedsQuotaBesideThePodThatItReplaces() {
    String cluster =
        NODE + object("v1", "ResourceQuota", "name: q", "spec: {hard: {requests.cpu: 6}}");
    assertThat(fixes(first(cluster + bare("name: p", "5", ""), "")))
        .containsExactly("lower the cpu request from 5 to 4");
    String owned =
        "name: p, labels: {pod-template-hash: h}, ownerReferences: [{kind: ReplicaSet, name: web-h, controller: true}]";
    JsonNode pod = first(cluster + bare(owned, "5", ""), "");
    assertThat(fixes(pod)).isEmpty();
    assertThat(pod.at("/dismissed/0").asText()).contains("exceeded quota: q", "rolling update");
  }

  @Test
  void aBudgetKeepsAPodFromMoving() {
    String cluster =
        NODE
            + node("b", "", "cpu: 2, pods: 9")
            + pod("small", "a", "cpu: 2")
            + pod("big", "", "cpu: 4");
    String budget =
        object(
            "policy/v1",
            "PodDisruptionBudget",
            "name: all",
            "spec: {selector: {}, maxUnavailable: 0}");
    assertThat(fixes(first(cluster, ""))).contains("move default/small to b");
    assertThat(fixes(first(cluster + budget, "")))
        .containsExactly("lower the cpu request from 4 to 2");
  }

  @Test
  void aGangsFixesPlaceTheWholeGang() {
    StringBuilder cluster =
        new StringBuilder(NODE + bare("name: low", "1", "nodeName: a, priority: -1"));
    cluster.append(
        object("scheduling.x-k8s.io/v1alpha1", "PodGroup", "name: g", "spec: {minMember: 4}"));
    for (int i = 0; i < 4; i++) {
      cluster.append(
          bare("name: w-" + i + ", labels: {scheduling.x-k8s.io/pod-group: g}", "1", ""));
    }
    Path groups = file(folder, group("g", "cpu: 1, pods: 9", "maxSize: 9, pricePerHour: 0.1"));
    JsonNode pod = first(cluster.toString(), "w-2 --node-groups " + groups);
    assertThat(fixes(pod))
        .containsExactly(
            "lower the cpu request from 1 to 750m",
            "add 1 node to group g",
            "let the scheduler preempt for the gang");
    assertThat(pod.at("/fixes/1/costPerHour").asDouble()).isEqualTo(0.1);
    assertThat(pod.at("/fixes/2/preemptions/0/victims")).hasToString("[\"default/low\"]");
  }

  @Test
  void aTimeLimitIsToldAndFailsTheCheck() {
    String cluster = NODE + pod("p", "", "cpu: 1") + pod("q", "", "cpu: 2");
    Run run = explain(cluster, "--time-limit 0s --check -o json");
    assertThat(run.status()).isOne();
    assertThat(run.json().get("stoppedBy").asText()).isEqualTo("time-limit");
    assertThat(run.json().get("unexplained").asInt()).isOne();
    assertThat(explain(NODE + pod("p", "", "cpu: 5"), "--time-limit 0s").out())
        .contains("Stopped at the time limit")
        .doesNotContain("No fix was found");
  }
}
