package dev.headroom.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.Controller;
import dev.headroom.core.DisruptionRule;
import dev.headroom.core.Share;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ControllersTest {
  private static final String TYPED =
      """
      {metadata: {labels: {app: web}}, spec: {serviceAccountName: web,
        volumes: [{name: v, secret: {secretName: s, defaultMode: 0644}}],
        containers: [{name: c, image: 'web:1', ports: [{containerPort: 80}], env: [{name: KEY, value: hunter2}],
          readinessProbe: {httpGet: {port: 80}}, resources: {requests: {cpu: 0.5, memory: 1024Mi}}}]}}""";

  private static final String STORED =
      """
      {metadata: {creationTimestamp: null, labels: {app: web}}, spec: {serviceAccount: web, serviceAccountName: web,
        dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {},
        terminationGracePeriodSeconds: 30, volumes: [{name: v, secret: {defaultMode: 420, secretName: s}}],
        containers: [{env: [{name: KEY, value: hunter2}], image: 'web:1', imagePullPolicy: IfNotPresent, name: c,
          ports: [{containerPort: 80, protocol: TCP}], resources: {requests: {cpu: 500m, memory: 1Gi}},
          readinessProbe: {failureThreshold: 3, httpGet: {path: /, port: 80, scheme: HTTP}, periodSeconds: 10,
            successThreshold: 1, timeoutSeconds: 1},
          terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}]}}""";

  private static String workload(String kind, String spec, String template) {
    return "{apiVersion: apps/v1, kind: %s, metadata: {name: web}, spec: {%s selector: {matchLabels: {app: web}}, template: %s}}"
        .formatted(kind, spec, template);
  }

  private static Controller running(Cluster cluster) {
    return cluster.objects().list(Controller.class).get(0);
  }

  private static Changes changes(Cluster cluster, String manifest) {
    return KubernetesReader.readChanges(cluster, Texts.input(manifest), "default", List.of());
  }

  @Test
  void whatTheServerFillsInIsNoChange() {
    Cluster cluster = Texts.cluster(workload("Deployment", "replicas: 7,", STORED));
    Controller applied = changes(cluster, workload("Deployment", "", TYPED)).controllers().get(0);
    assertThat(applied.digest()).isNotEmpty().isEqualTo(running(cluster).digest());
    assertThat(applied.replicas()).isEqualTo(7);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "hunter2 | hunter3",
        "web:1 | web:2",
        "0644 | 0600",
        "serviceAccountName: web, | serviceAccountName: web, nodeSelector: {infra: ''},",
        "name: c, | name: c, imagePullPolicy: Always,",
        "{labels: | {annotations: {checksum/config: abc}, labels:",
        "{port: 80} | {port: 80, path: /ready}"
      })
  void anyOtherDifferenceIs(String before, String after) {
    Cluster cluster = Texts.cluster(workload("Deployment", "", STORED));
    Changes changes = changes(cluster, workload("Deployment", "", TYPED.replace(before, after)));
    assertThat(changes.controllers().get(0).digest()).isNotEqualTo(running(cluster).digest());
  }

  @ParameterizedTest
  @ValueSource(strings = {"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"})
  void aDumpKeepsTheControllerButNotItsEnvironment(String kind) throws IOException {
    String state = workload(kind, "replicas: 3,", STORED);
    ByteArrayOutputStream dump = new ByteArrayOutputStream();
    Dump.write(Texts.input(state), dump);
    assertThat(dump.toString(UTF_8)).doesNotContain("hunter2", "web:1");
    assertThat(running(Texts.cluster(dump.toString(UTF_8))))
        .isEqualTo(running(Texts.cluster(state)));
  }

  @Test
  void aBudgetKeepsItsRuleBesideItsStatus() {
    Cluster cluster =
        Texts.cluster(
            "{kind: PodDisruptionBudget, metadata: {name: b}, spec: {minAvailable: 80%}, status: {disruptionsAllowed: 1}}");
    assertThat(cluster.objects().list(DisruptionRule.class))
        .containsExactly(new DisruptionRule("default", "b", new Share(80, true), false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Deployment | strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0}}, | both 0",
        "Deployment | strategy: {type: Recreate, rollingUpdate: {maxSurge: 1}}, | Recreate",
        "DaemonSet | updateStrategy: {rollingUpdate: {maxSurge: 1}}, | maxUnavailable must be 0",
        "StatefulSet | podManagementPolicy: Parallel, | podManagementPolicy: the API server would refuse",
        "StatefulSet | volumeClaimTemplates: [{metadata: {name: d}, spec: {storageClassName: '', resources: {requests: {storage: 1Gi}}}}], | they cannot change",
        "StatefulSet | updateStrategy: {rollingUpdate: {maxUnavailable: 2}}, | is not simulated"
      })
  void whatCannotBeAppliedOrSimulatedIsSaid(String kind, String spec, String warning) {
    Changes changes =
        changes(Texts.cluster(workload(kind, "", STORED)), workload(kind, spec, TYPED));
    assertThat(KubernetesReader.unsimulated(changes.manifests().cluster()))
        .anyMatch(each -> each.contains(warning));
  }

  @Test
  void aWrongStrategyNamesItsField() {
    assertThatThrownBy(
            () ->
                changes(
                    Texts.EMPTY,
                    workload("Deployment", "strategy: {rollingUpdate: {maxSurge: x%}},", TYPED)))
        .hasMessageContainingAll(
            "in.yaml", "Deployment web", "spec.strategy.rollingUpdate.maxSurge", "percentage");
  }
}
