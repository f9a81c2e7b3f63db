package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code fit} judges the parts of one object together, and different objects apart. */
class FitPartsTest {
  private static final String NODE =
      """
      {apiVersion: v1, kind: Node, metadata: {name: %1$s, labels: {kubernetes.io/hostname: %1$s}},
       status: {allocatable: {cpu: %2$s, pods: 99}}}
      """;

  /** A master of 3 CPUs, and two workers of 2. */
  private static final String JOB =
      """
      {apiVersion: kubeflow.org/v1, kind: PyTorchJob, metadata: {name: %s}, spec: {pytorchReplicaSpecs: {
        Master: {replicas: 1, template: {metadata: {labels: {role: master}},
          spec: {containers: [{name: c, resources: {requests: {cpu: 3}}}]}}},
        Worker: {replicas: 2, template: {spec: {containers: [{name: c, resources: {requests: {cpu: 2}}}], %s}}}}}}
      """;

  private static final String TRAIN = JOB.formatted("train", "");

  @TempDir private Path folder;

  private String file(String... documents) throws IOException {
    return Files.writeString(
            Files.createTempFile(folder, "in", ".yaml"), String.join("\n---\n", documents))
        .toString();
  }

  private static Run fit(String cluster, String workloads, String flags) {
    return Run.of("fit --check --cluster " + cluster + " -f " + workloads + " " + flags);
  }

  @Test
  void partsThatFitOnlyAloneFail() throws IOException {
    String cluster = file(NODE.formatted("n1", 6));
    Run run = fit(cluster, file(TRAIN), "");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .startsWith("Each part of PyTorchJob default/train fits alone, but no place was found")
        .contains("Insufficient cpu (1 node), for default/train-worker");
    JsonNode object = fit(cluster, file(TRAIN), "-o json").json().at("/objects/0");
    assertThat(object.get("name").asText()).isEqualTo("default/train");
    assertThat(object.get("parts")).hasSize(2);
    assertThat(object.get("fits").asBoolean()).isFalse();
  }

  @Test
  void objectsAreTakenApartAndEachGetsASearch() throws IOException {
    String cluster = file(NODE.formatted("n1", 4), NODE.formatted("n2", 3));
    Run run = fit(cluster, file(TRAIN, JOB.formatted("train-b", "")), "");
    assertThat(run.status()).as(run.out() + run.err()).isZero();
    assertThat(run.out()).contains("PyTorchJob default/train-b fit together.");
  }

  @Test
  void anotherWorkloadStillFailsAlone() throws IOException {
    String big =
        "{apiVersion: v1, kind: Pod, metadata: {name: big}, spec: {containers: [{name: c, resources: {requests: {cpu: 9}}}]}}";
    Run run = fit(file(NODE.formatted("n1", 7)), file(TRAIN, big), "");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).startsWith("There is no room for 1 of the 3 workloads.");
  }

  @Test
  void aPartMayNeedAnother() throws IOException {
    String affinity =
        "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
            + " [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {role: master}}}]}}";
    Run run = fit(file(NODE.formatted("n1", 7)), file(JOB.formatted("train", affinity)), "");
    assertThat(run.status()).as(run.out() + run.err()).isZero();
    assertThat(run.out()).contains("fit together, though not each alone.");
  }

  @Test
  void partsShareAQuota() throws IOException {
    String quota =
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: 2}}}";
    String cluster = file(NODE.formatted("n1", 99), quota);
    for (String flags : new String[] {"", "--node-groups " + file(NODE.formatted("new", 4))}) {
      Run run = fit(cluster, file(TRAIN), flags);
      assertThat(run.status()).isEqualTo(1);
      assertThat(run.out()).startsWith("Each part of").contains("quota");
    }
  }

  @Test
  void partsShareTheGrowth() throws IOException {
    String cluster = file(NODE.formatted("n1", 1));
    String flags = "--node-groups " + file(NODE.formatted("new", 4)) + " --max-nodes-total ";
    Run run = fit(cluster, file(TRAIN), flags + 2);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).startsWith("Each part of");
    assertThat(fit(cluster, file(TRAIN), flags + 3).status()).isZero();
  }

  @Test
  void growthThatCannotHelpNamesThePartLeftOut() throws IOException {
    String flags = "--node-groups " + file(NODE.formatted("new", 1));
    Run run = fit(file(NODE.formatted("n1", 6)), file(TRAIN), flags);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out().lines().skip(1).findFirst().orElseThrow())
        .contains("Insufficient cpu", "for default/train-worker");
  }
}
