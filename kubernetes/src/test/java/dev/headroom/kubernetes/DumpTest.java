package dev.headroom.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Taint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DumpTest {
  @TempDir Path folder;

  @Test
  void holdsNothingThatSchedulingDoesNotRead() throws IOException {
    Path file = folder.resolve("dump.json");
    Dump.save(Fixtures.input("every-kind.yaml"), file);
    assertThat(Fixtures.text("every-kind.yaml")).contains("SECRET");
    assertThat(file).content().contains("\"name\":\"resized\"").doesNotContain("SECRET");
  }

  @Test
  void prunesAnObjectWhoseKindCameLast() throws IOException {
    Path file = folder.resolve("dump.json");
    Dump.save(
        Texts.input(
            Texts.documents(
                "{metadata: {name: a, annotations: {x: SECRET}}, spec: {containers: [{env: SECRET}]}, kind: Pod}",
                "{kind: PodList, items: [{metadata: {name: b}, spec: {nodeSelector: {x: SECRET}}, kind: Node}]}",
                "{items: [{metadata: {name: c}, spec: {containers: [[{env: SECRET}]]}}], kind: PodList}")),
        file);
    assertThat(file).content().contains("\"a\"", "\"b\"", "\"c\"").doesNotContain("SECRET");
  }

  @Test
  void failureLeavesTheEarlierFileAndNoOther() throws IOException {
    Path file = Files.writeString(folder.resolve("dump.json"), "earlier");
    assertThatThrownBy(() -> Dump.save(Texts.input(Texts.podWith("") + "\n---\n[broken"), file))
        .isInstanceOf(InvalidInputException.class);
    assertThat(folder.toFile().list()).containsExactly("dump.json");
    assertThat(file).hasContent("earlier");
  }

  @Test
  void gzippedDumpReadsBackWithItsWarnings() throws IOException {
    Path file = folder.resolve("dump.json.gz");
    List<String> warnings = Dump.save(Texts.input(Texts.podWith("afinity: {}")), file);
    assertThat(Files.readAllBytes(file)).startsWith(0x1F, 0x8B);
    Cluster cluster = KubernetesReader.readCluster(file);
    assertThat(cluster.pods()).hasSize(1);
    assertThat(cluster.warnings()).hasSize(1).isEqualTo(warnings);
  }

  @Test
  void octalNumberIsNotSavedAsAnotherValue() {
    assertThatThrownBy(
            () ->
                Dump.save(Texts.input(Texts.podWith("priority: 010")), folder.resolve("dump.json")))
        .hasMessageContaining("spec.priority: JSON cannot hold 010");
  }

  @Test
  void newerFormatIsRefused() {
    assertThatThrownBy(
            () ->
                Texts.cluster(
                    Fixtures.text("dump-v1.json")
                        .replace("\"headroomDump\":1", "\"headroomDump\":2")))
        .hasMessageContaining("needs a newer Headroom");
  }

  @Test
  void storedNodeGroupFileStillReads() {
    List<String> warnings = new ArrayList<>();
    Node template =
        Node.builder("gpu-a")
            .labels(Labels.of("pool", "gpu-a"))
            .taint(Taint.noSchedule("gpu", "yes"))
            .allocatable("cpu", "16", "memory", "64Gi", "nvidia.com/gpu", "1", "pods", "58")
            .volumeLimits(Map.of("disk.csi.example.com", 25))
            .build();
    assertThat(
            KubernetesReader.readNodeGroups(
                Fixtures.input("node-groups-v1alpha1.yaml"), warnings::add))
        .containsExactly(
            NodeGroup.builder("gpu-a", template)
                .minSize(1)
                .maxSize(20)
                .targetSize(3)
                .members(LabelSelector.of("pool", "gpu-a"))
                .pricePerHour(3.06)
                .priority(10)
                .build());
    assertThat(warnings).isEmpty();
  }
}
