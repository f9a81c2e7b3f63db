package dev.headroom.conformance.service;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static dev.headroom.conformance.service.ServeProcess.DEPLOY;
import static dev.headroom.conformance.service.ServeProcess.PATIENCE;
import static dev.headroom.conformance.service.ServeProcess.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ApiServer;
import dev.headroom.conformance.plane.ControlPlane;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.service.RemoteEstimator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The {@code serve} process against a real API server, with no more rights than the shipped RBAC.
 */
class ServeIT {
  private static final Pod ONE_CPU = Pod.builder("probe").requests("cpu", "1").build();

  @AutoClose private final ControlPlane plane = ControlPlane.start();
  private final ApiServer api = plane.api();

  @TempDir private Path folder;

  @AutoClose private ServeProcess server;

  @AutoClose private RemoteEstimator client;

  @Test
  void followsTheClusterThroughARestartOfItsApiServer() throws Exception {
    api.create(Files.readString(DEPLOY.resolve("rbac.yaml")));
    ObjectNode first = api.create(node("n1", 8));
    ObjectNode early = api.create(pod("early", "n1", 3));
    Path kubeconfig = plane.kubeconfig(api.tokenOf("headroom", "headroom-estimator"));

    plane.stopApiServer();
    start(kubeconfig);
    int probes = server.portAfter("Probes");
    assertThat(get(probes, "/healthz").statusCode()).isEqualTo(200);
    assertThat(get(probes, "/readyz").statusCode()).isEqualTo(503);
    plane.startApiServer();
    client = RemoteEstimator.plaintext("m1", "127.0.0.1", server.portAfter("Serving m1"));
    assertThat(get(probes, "/readyz").statusCode()).isEqualTo(200);
    assertThat(replicas()).isEqualTo(5);

    ObjectNode second = api.create(node("n2", 4));
    awaitReplicas(9);
    ObjectNode job = api.create(pod("job", "n2", 2));
    awaitReplicas(7);
    api.patchStatus(job, yaml("{phase: Succeeded}"));
    awaitReplicas(9);
    api.patch(second, yaml("{spec: {unschedulable: true}}"));
    awaitReplicas(5);

    plane.stopApiServer();
    awaitReadiness(503);
    assertThat(replicas()).as("the last state, while the API server is away").isEqualTo(5);
    assertThat(metrics()).contains("headroom_cluster_state_stale 1.0");
    assertThat(server.log()).contains("answers come from a stale state");
    plane.startApiServer();
    awaitReadiness(200);
    assertThat(metrics()).contains("headroom_cluster_state_stale 0.0");
    api.delete(early);
    api.patch(second, yaml("{spec: {unschedulable: false}}"));
    awaitReplicas(12);
    api.delete(first);
    awaitReplicas(4);

    checkQuotasAndUnschedulableReplicas();
    assertThat(server.terminate()).as(server.log()).isZero();
  }

  @Test
  void theShippedRoleCoversEveryKindAndTheManifestsAreValid() throws Exception {
    api.create(Files.readString(DEPLOY.resolve("rbac.yaml")));
    api.create("{apiVersion: v1, kind: Namespace, metadata: {name: karmada-system}}");
    api.create(Files.readString(DEPLOY.resolve("estimator.yaml")));
    start(plane.kubeconfig(api.tokenOf("headroom", "headroom-estimator")));
    server.portAfter("Serving m1");
    assertThat(server.log()).doesNotContain("forbidden");
    assertThat(get(server.portAfter("Probes"), "/readyz").body()).isEqualTo("ok");

    client = RemoteEstimator.plaintext("m1", "127.0.0.1", server.portAfter("Serving m1"));
    Owner withoutReplicaSet = new Owner("Deployment", "karmada-scheduler-estimator-member1");
    assertThat(
            client.unschedulableReplicas(
                "karmada-system", withoutReplicaSet, Duration.ZERO, PATIENCE))
        .isZero();
  }

  private void checkQuotasAndUnschedulableReplicas() {
    api.create(
        """
        apiVersion: apps/v1
        kind: ReplicaSet
        metadata:
          {name: current, namespace: default, annotations: {deployment.kubernetes.io/revision: '2'},
           ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: u1, controller: true}]}
        spec:
          selector: {matchLabels: {app: web}}
          template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: app}]}}
        ---
        apiVersion: v1
        kind: Pod
        metadata:
          {name: stuck, namespace: default,
           ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: current, uid: u2, controller: true}]}
        spec: {containers: [{name: c, image: app}]}
        status:
          conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, lastTransitionTime: '2020-01-01T00:00:00Z'}]
        ---
        apiVersion: v1
        kind: ResourceQuota
        metadata: {name: team, namespace: default}
        spec: {hard: {requests.cpu: 5}}
        status: {hard: {requests.cpu: 5}, used: {requests.cpu: 3}}
        """);
    awaitReplicas(2);
    Owner web = new Owner("Deployment", "web");
    await()
        .atMost(PATIENCE)
        .ignoreException(NoSuchElementException.class)
        .until(
            () ->
                client.unschedulableReplicas("default", web, Duration.ofMinutes(5), PATIENCE) == 1);
  }

  private static ObjectNode node(String name, int cpus) {
    return yaml(
        "{apiVersion: v1, kind: Node, metadata: {name: %s}, status: {allocatable: {cpu: %s, pods: 99}}}",
        name, cpus);
  }

  private static ObjectNode pod(String name, String node, int cpus) {
    return yaml(
        """
        {apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: default},
         spec: {nodeName: %s, containers: [{name: c, image: app, resources: {requests: {cpu: %s}}}]}}
        """,
        name, node, cpus);
  }

  private void start(Path kubeconfig) throws IOException {
    server =
        new ServeProcess(
            folder,
            "--kubeconfig=" + kubeconfig,
            "--health-probe-bind-address=:0",
            "--metrics-bind-address=:0");
  }

  private void awaitReadiness(int status) throws IOException {
    int probes = server.portAfter("Probes");
    await().atMost(PATIENCE).until(() -> get(probes, "/readyz").statusCode() == status);
  }

  private String metrics() throws Exception {
    return get(server.portAfter("Metrics"), "/metrics").body();
  }

  private int replicas() {
    return client.maxReplicas(ONE_CPU, List.of(), PATIENCE);
  }

  private void awaitReplicas(int expected) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(replicas()).as(server.log()).isEqualTo(expected));
  }
}
