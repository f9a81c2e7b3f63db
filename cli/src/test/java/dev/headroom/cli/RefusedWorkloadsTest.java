package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Workloads that would find room, but whose pods are never created or never start. */
class RefusedWorkloadsTest extends SmallCluster {
  private static final String ENFORCE = "labels: {pod-security.kubernetes.io/enforce: %s}";

  @BeforeEach
  void twoLargeNodes() {
    node("a", 16, "kubernetes.io/os: linux");
    node("b", 16, "kubernetes.io/os: linux");
  }

  private void namespace(String metadata) {
    state.add("{kind: Namespace, metadata: {name: default, " + metadata + "}}");
  }

  private static String deployment(String name, int replicas, String podSpec) {
    return workload("Deployment", name, "replicas: " + replicas + ",", podSpec, 2, 1);
  }

  private static void assertFails(Run run, String... warned) {
    assertThat(run.status()).as(run.out()).isEqualTo(1);
    assertThat(run.json().get("unsimulated").toString()).contains(warned);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"scale-up", "scale-down", "consolidate", "outage --each kubernetes.io/hostname"})
  void addedWorkloadsShareTheirQuota(String command) throws IOException {
    state.add("{kind: ResourceQuota, metadata: {name: team}, spec: {hard: {requests.cpu: 5}}}");
    Path groups =
        Files.writeString(
            folder.resolve("groups.yaml"),
            """
            {apiVersion: headroom.dev/v1alpha1, kind: NodeGroup, metadata: {name: all},
             spec: {pricePerHour: 1, nodeSelector: {kubernetes.io/os: linux},
               template: {status: {allocatable: {cpu: 16, pods: 110}}}}}""");
    String line =
        command + " -f -" + (command.equals("consolidate") ? " --node-groups " + groups : "");
    String first = deployment("web", 3, "") + "\n---\n";
    assertThat(run(first + deployment("api", 2, ""), line).status()).isZero();
    assertFails(
        run(first + deployment("api", 3, ""), line),
        "default/team admits only 2 of its 3 replicas, after the workloads before it");
    assertFails(run(deployment("api", 6, ""), line), "admits only 5 of its 6 replicas\"");
  }

  @ParameterizedTest
  @CsvSource({
    "count/deployments.apps, apps/v1, Deployment",
    "count/replicasets.apps, apps/v1, Deployment",
    "count/configmaps, v1, ConfigMap",
    "services, v1, Service",
    "count/ingresses.networking.k8s.io, networking.k8s.io/v1, Ingress",
    "count/networkpolicies.networking.k8s.io, networking.k8s.io/v1, NetworkPolicy"
  })
  void aNewObjectNeedsAPlaceInItsCount(String counted, String version, String kind)
      throws IOException {
    String quota = "{kind: ResourceQuota, metadata: {name: team}, spec: {hard: {%s: %d}}%s}";
    state.add(quota.formatted(counted, 4, ", status: {used: {" + counted + ": 4}}"));
    String manifests =
        deployment("web", 1, "")
            + (kind.equals("Deployment")
                ? ""
                : "\n---\n{apiVersion: %s, kind: %s, metadata: {name: o}}"
                    .formatted(version, kind));
    assertFails(rollout(manifests), "take " + counted + " to 5", "quota team allows 4");
    assertFails(rollout(manifests, quota.formatted(counted, 4, "")), "to 5");
    assertThat(rollout(manifests, quota.formatted(counted, 5, "")).status()).isZero();
  }

  @Test
  void aWorkloadThatRunsIsCountedAlready() throws IOException {
    runs("Deployment", "web", "", "a");
    state.add(
        "{kind: ResourceQuota, metadata: {name: team}, status: {hard: {%s}, used: {%1$s}}}"
            .formatted("count/deployments.apps: 1"));
    assertThat(rollout(deployment("web", 1, "")).status()).isZero();
  }

  @Test
  void aRolloutMeetsAStandardThatCameAfterItsPods() throws IOException {
    runs("Deployment", "web", "", "a");
    namespace(ENFORCE.formatted("restricted"));
    assertFails(
        rollout(deployment("web", 1, "")),
        "namespace default enforces Pod Security (restricted)",
        "container c needs securityContext: {runAsNonRoot: true, ");
  }

  @ParameterizedTest
  @CsvSource({"baseline, 1", "privileged, 0"})
  void aNamespaceAmongTheManifestsSetsTheStandard(String level, int status) throws IOException {
    namespace(ENFORCE.formatted("restricted"));
    String applied =
        "{kind: Namespace, metadata: {name: default, " + ENFORCE.formatted(level) + "}}";
    assertThat(rollout(deployment("web", 1, ""), applied).status()).isZero();
    assertThat(rollout(deployment("web", 1, "hostPID: true,"), applied).status()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({"1.34, 1", "1.35, 0"})
  void aUserNamespaceLetsAPodRunAsRootFrom135(String version, int status) throws IOException {
    namespace(ENFORCE.formatted("restricted"));
    String job =
        """
        {apiVersion: batch/v1, kind: CronJob, metadata: {name: j}, spec: {jobTemplate: {spec: {template: {spec: {
          hostUsers: false, securityContext: {runAsUser: 0, seccompProfile: {type: RuntimeDefault}},
          containers: [{name: c, image: i,
            securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}}}}}""";
    assertThat(run(job, "fit -f - --kubernetes-version " + version).status()).isEqualTo(status);
  }

  @Test
  void anOperatorsOwnContainersCannotBeJudged() throws IOException {
    namespace(ENFORCE.formatted("restricted"));
    Run run =
        run(
            "{apiVersion: monitoring.coreos.com/v1, kind: Alertmanager, metadata: {name: m}, spec: {replicas: 1}}",
            "fit -f -");
    assertFails(run, "the securityContext that the operator will write is not known");
  }

  @Test
  void aNamespaceThatIsBeingDeletedTakesNoPod() throws IOException {
    namespace("deletionTimestamp: '2026-01-01T00:00:00Z'");
    assertFails(
        rollout("{kind: Namespace, metadata: {name: default}}", deployment("web", 1, "")),
        "namespace default is being deleted");
  }

  @Test
  void aPodsSystemDoesNotChooseItsNode() throws IOException {
    String linux = "os: {name: linux},";
    assertThat(rollout(deployment("web", 1, linux)).status()).isZero();
    node("w", 16, "kubernetes.io/os: windows");
    assertFails(rollout(deployment("web", 1, linux)), "does not keep the pod off node w");
    assertThat(
            rollout(deployment("web", 1, linux + "nodeSelector: {kubernetes.io/os: linux},"))
                .status())
        .isZero();
  }
}
