package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What webhooks do to new pods, as far as the input shows it. */
class WebhooksTest extends SmallCluster {
  private static final String MESHED =
      "{kind: Namespace, metadata: {name: default, labels: {istio-injection: enabled}}}";

  @Test
  void aSidecarThatWasInjectedIsExpectedAgain() throws IOException {
    node("a", 2, "x: y");
    state.add(workload("StatefulSet", "db", "", "", 1, 1));
    pod(
        "db-0",
        "db",
        "kind: StatefulSet, name: db",
        "a",
        "initContainers: [{name: mesh, restartPolicy: Always, resources: {requests: {cpu: 1}}}],",
        1);
    Run run = rollout(workload("StatefulSet", "db", "", "", 2, 2));
    assertHas(
        run.json().at("/workloads/0"),
        "{completes: false, available: 0, reasons: {Insufficient cpu: 1}}");
    assertThat(run.out()).contains("containers that its template lacks");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "labels: {istio-injection: enabled} | | | Istio",
        "labels: {istio.io/rev: stable} | | | Istio",
        "| labels: {sidecar.istio.io/inject: 'true'} | | Istio",
        "| labels: {istio.io/rev: stable} | | Istio",
        "| annotations: {sidecar.istio.io/inject: 'true'} | |",
        "labels: {istio-injection: disabled} | labels: {sidecar.istio.io/inject: 'true'} | |",
        "labels: {istio-injection: enabled} | labels: {sidecar.istio.io/inject: 'false'} | |",
        "labels: {istio-injection: enabled} | annotations: {sidecar.istio.io/inject: 'false'} | |",
        "labels: {istio-injection: enabled} | | hostNetwork: true |",
        "labels: {istio-injection: enabled} | | initContainers: [{name: istio-proxy}] |",
        "annotations: {linkerd.io/inject: enabled} | | | Linkerd",
        "| annotations: {linkerd.io/inject: ingress} | | Linkerd",
        "annotations: {linkerd.io/inject: enabled} | annotations: {linkerd.io/inject: disabled} | |",
        "| annotations: {vault.hashicorp.com/agent-inject: 'true'} | hostNetwork: true | Vault",
        "| annotations: {vault.hashicorp.com/agent-inject: 'false'} | |"
      })
  void aSidecarThatIsNotCountedFailsACheck(
      String namespace, String metadata, String spec, String project) throws IOException {
    node("a", 2, "x: y");
    state.add("{kind: Namespace, metadata: {name: default, %s}}".formatted(orEmpty(namespace)));
    Run run =
        run(
            "{kind: Pod, metadata: {name: p, %s}, spec: {containers: [{name: c}], %s}}"
                .formatted(orEmpty(metadata), orEmpty(spec)),
            "fit -f -");
    assertThat(run.status()).as(run.err()).isEqualTo(project == null ? 0 : 1);
    assertThat(run.json().path("unsimulated"))
        .allMatch(each -> each.asText().contains(project + " will inject a sidecar"));
  }

  private static String orEmpty(String cell) {
    return cell == null ? "" : cell;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"'' | 1", "initContainers: [{name: istio-proxy, restartPolicy: Always}], | 0"})
  void aRolloutCountsTheSidecarOnlyIfTheRunningPodsShowIt(String injected, int status)
      throws IOException {
    node("a", 2, "x: y");
    state.add(MESHED);
    state.add(workload("StatefulSet", "db", "", "", 1, 1));
    pod("db-0", "db", "kind: StatefulSet, name: db", "a", injected, 1);
    String manifest = workload("StatefulSet", "db", "", "", 2, 1);
    assertThat(rollout(manifest).status()).isEqualTo(status);
    assertThat(run(manifest, "fit -f -").json().path("unsimulated")).hasSize(1);
  }

  @Test
  void podsOfOtherImagesThanTheirTemplatesShowNoSidecar() throws IOException {
    node("a", 2, "x: y");
    state.add(MESHED);
    state.add(workload("StatefulSet", "db", "", "", 2, 1));
    String sidecar =
        "initContainers: [{name: istio-proxy, restartPolicy: Always, resources: {requests: {cpu: 1}}}],";
    pod("db-0", "db", "kind: StatefulSet, name: db", "a", sidecar, 1);
    Run run = rollout(workload("StatefulSet", "db", "", "", 3, 2));
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().path("unsimulated").toString()).contains("Istio will inject a sidecar");
  }

  @ParameterizedTest
  @CsvSource({"vpaUpdates, 2", "other, 1"})
  void aNewNodeCarriesDaemonsOfTheSizeThatTheyAreGiven(String annotation, int nodes)
      throws IOException {
    node("a", 4, "node.kubernetes.io/instance-type: m");
    state.add(workload("DaemonSet", "agent", "", "", 1, 1));
    pod("agent-a", "agent", "kind: DaemonSet, name: agent", "a", "", 2);
    annotateLast(annotation);
    Run run = run(workload("Deployment", "web", "replicas: 5,", "", 1, 1), "scale-up -f -");
    assertHas(run.json(), "{newNodes: %d}".formatted(nodes));
  }

  private void annotateLast(String key) {
    String pod = state.remove(state.size() - 1);
    state.add(pod.replace("labels:", "annotations: {%s: cpu}, labels:".formatted(key)));
  }

  @ParameterizedTest
  @CsvSource({
    "vpaUpdates, 1, 5, false",
    "vpaUpdates, 1, 6, true",
    "vpaUpdates, 4, 6, false",
    "other, 1, 5, true"
  })
  void aVerticalAutoscalerSizesTheNewPodsToo(
      String annotation, int asked, int cpus, boolean completes) throws IOException {
    node("a", cpus, "x: y");
    state.add(workload("Deployment", "web", "", "", 1, 1));
    pod("web-0", "web", "kind: ReplicaSet, name: web-old", "a", "", 3);
    annotateLast(annotation);
    assertHas(
        rollout(workload("Deployment", "web", "", "", 2, asked)).json(),
        "{completes: %s}".formatted(completes));
  }
}
