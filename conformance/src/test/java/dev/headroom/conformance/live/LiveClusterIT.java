package dev.headroom.conformance.live;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ApiServer;
import dev.headroom.conformance.plane.ControlPlane;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.conformance.random.RandomManifests;
import dev.headroom.conformance.random.Seed;
import dev.headroom.conformance.random.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The command line against a real API server: paging, permissions and {@code dump}. */
class LiveClusterIT {
  @AutoClose private static final ControlPlane PLANE = ControlPlane.start();
  private static final ApiServer API = PLANE.api();
  private static final String FIT = "fit -f probe.json -o json";

  @TempDir private Path folder;

  @BeforeAll
  static void createNamespaces() {
    API.create(RandomManifests.NAMESPACES);
  }

  @BeforeEach
  void startFromOneNode() throws IOException {
    API.clear();
    API.create(Manifests.node("n0", 4));
    API.create(pod("first", "n0"));
    Files.writeString(folder.resolve("probe.json"), pod("probe", "").toString());
  }

  @Test
  void readsEveryPageAndChangesNothing() throws Exception {
    IntStream.rangeClosed(1, 6).forEach(i -> API.create(Manifests.node("n" + i, 100)));
    IntStream.range(0, 6 * 97).parallel().forEach(i -> API.create(pod("p" + i, "n" + (1 + i % 6))));

    JsonNode answer = Command.run(folder, account("pager", "'*'"), FIT).json();

    assertThat(answer.at("/workloads/0/replicas").asInt()).isEqualTo(3 + 6 * 3);
    assertThat(answer.required("warnings")).isEmpty();
    assertThat(PLANE.requestsOf("ops", "pager"))
        .anyMatch(request -> request.matches("list /api/v1/pods.*continue=.+"))
        .allMatch(request -> request.matches("(list|get) .*"))
        .noneMatch(request -> request.matches(".*/(secrets|configmaps).*"));
  }

  @Test
  void aForbiddenOptionalKindGivesAWarningThatADumpRepeats() throws Exception {
    Path account = account("narrow", "nodes, pods");

    JsonNode answer = Command.run(folder, account, FIT).json();
    Files.writeString(folder.resolve("dump.json"), Command.run(folder, account, "dump").answer());
    JsonNode later = Command.run(folder, account, FIT + " --cluster dump.json").json();

    for (JsonNode each : List.of(answer, later)) {
      assertThat(each.at("/workloads/0/replicas").asInt()).isEqualTo(3);
      assertThat(each.get("warnings").toString()).containsIgnoringCase("LimitRange");
    }
  }

  @ParameterizedTest
  @CsvSource({"nodes, pods", "pods, nodes"})
  void forbiddenNodesOrPodsAreAnError(String forbidden, String allowed) throws Exception {
    Command command = Command.run(folder, account("only-" + allowed, allowed), FIT);

    assertThat(command.status()).isEqualTo(3);
    assertThat(command.out()).isEmpty();
    assertThat(command.err()).contains(forbidden).doesNotContain("\tat ");
  }

  @Test
  void aDumpHoldsNoValuesThatSchedulingIgnores() throws Exception {
    ObjectNode spec =
        yaml(
            """
            imagePullSecrets: [{name: private-registry}]
            volumes: [{name: key, secret: {secretName: private-key}}]
            containers:
            - name: main
              image: app
              command: [run, private-command]
              args: [private-argument]
              env: [{name: PASSWORD, value: private-value}]
              livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: Auth, value: private-header}]}}
            """);
    API.create(
        """
        {apiVersion: v1, kind: Secret, metadata: {name: key, namespace: ops}, stringData: {key: private-data}}
        ---
        apiVersion: v1
        kind: Pod
        metadata:
          name: worker
          namespace: ops
          annotations: {kubectl.kubernetes.io/last-applied-configuration: private-copy, note: private-note}
        spec: %s
        status: {message: private-message}
        ---
        apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: agent, namespace: ops}
        spec: {selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}}, spec: %1$s}}
        ---
        {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner: disk.example.com, parameters: {key: private-parameter}}
        ---
        apiVersion: v1
        kind: PersistentVolume
        metadata: {name: volume}
        spec:
          accessModes: [ReadWriteOnce]
          capacity: {storage: 1Gi}
          csi: {driver: disk.example.com, volumeHandle: one, volumeAttributes: {key: private-attribute}}
        """
            .formatted(spec));

    assertThat(Command.run(folder, PLANE.kubeconfig(), "dump").answer())
        .contains("worker", "agent", "disk.example.com")
        .doesNotContain("private-", "PASSWORD");
  }

  @ParameterizedTest
  @EnumSource(names = {"RESOURCES", "VOLUMES", "NOMINATION", "SCORING"})
  void theLiveClusterItsDumpAndAFullListingGiveTheSameAnswers(Topic topic) throws Exception {
    RandomManifests manifests = new RandomManifests(Seed.OF_THIS_RUN, topic);
    manifests.install(API);
    Files.writeString(
        folder.resolve("probes.json"), Manifests.list(manifests.probes(API, 40)).toString());
    Files.writeString(folder.resolve("full.json"), API.everything().toString());
    Files.writeString(
        folder.resolve("dump.json"), Command.run(folder, PLANE.kubeconfig(), "dump").answer());

    JsonNode live = explain("");

    assertThat(live).hasSize(40);
    assertThat(explain(" --cluster dump.json")).containsExactlyElementsOf(live);
    assertThat(explain(" --cluster full.json")).containsExactlyElementsOf(live);
  }

  private JsonNode explain(String source) throws Exception {
    return Command.run(folder, PLANE.kubeconfig(), "explain -f probes.json -o json" + source)
        .json()
        .required("pods");
  }

  private static ObjectNode pod(String name, String node) {
    return yaml(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: %s, namespace: ops}
        spec: {nodeName: '%s', containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
        """,
        name, node);
  }

  /** Returns the kubeconfig of a new service account that may list some resources. */
  private static Path account(String name, String resources) {
    API.create(
        """
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: %s, namespace: ops}}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: %1$s}
        rules: [{apiGroups: ['*'], resources: [%s], verbs: [list]}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: %1$s}
        roleRef: {kind: ClusterRole, name: %1$s}
        subjects: [{kind: ServiceAccount, name: %1$s, namespace: ops}]
        """
            .formatted(name, resources));
    return PLANE.kubeconfig(API.tokenOf("ops", name));
  }
}
