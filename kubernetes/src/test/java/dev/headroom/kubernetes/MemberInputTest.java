package dev.headroom.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Resources;
import dev.headroom.estimator.fleet.ResourceSummary;
import dev.headroom.estimator.fleet.ResourceSummary.Grade;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemberInputTest {
  private static final String CLUSTER =
      """
      apiVersion: cluster.karmada.io/v1alpha1
      kind: Cluster
      metadata: {name: west}
      spec:
        resourceModels:
        - {grade: 1, ranges: [{name: cpu, min: 2, max: "9223372036854775807"}]}
        - {grade: 0, ranges: [{name: cpu, min: 0, max: 2}]}
      status:
        resourceSummary:
          allocatable: {cpu: 10, pods: 20}
          allocated: {cpu: 1500m, pods: 2}
          allocating: {cpu: 500m, pods: 1}
          allocatableModelings: [{grade: 1, count: 3}, {grade: 0, count: 1}, {grade: 7, count: 9}]
      """;

  private static MemberInput read(String text) {
    return MemberInput.read(List.of(Input.ofText("west.yaml", text)));
  }

  @Test
  void readsTheSummaryAndTheGradesInOrder() {
    ResourceSummary summary = read(CLUSTER).summaries().get("west");
    assertThat(summary.available()).isEqualTo(Resources.of("cpu", "8", "pods", "17"));
    assertThat(summary.grades())
        .containsExactly(
            new Grade(Resources.of("cpu", "0"), 1), new Grade(Resources.of("cpu", "2"), 3));
  }

  @Test
  void readsNodesBesideItAndSkipsOtherProjectsClusters() {
    MemberInput input =
        read(
            CLUSTER
                + """
                ---
                {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, metadata: {name: other}}
                ---
                {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {pods: 1}}}
                """);
    assertThat(input.summaries()).containsOnlyKeys("west");
    assertThat(input.cluster().nodes()).hasSize(1);
  }

  @Test
  void aClusterWithoutASummaryIsFullAndSaysSo() {
    MemberInput input = read(CLUSTER.substring(0, CLUSTER.indexOf("status:")));
    assertThat(input.summaries().get("west").available()).isEqualTo(Resources.NONE);
    assertThat(input.cluster().warnings())
        .singleElement()
        .asString()
        .contains("status.resourceSummary", "counts as full");
  }

  @Test
  void namesTheLimitOnGradedNodes() {
    assertThatThrownBy(() -> read(CLUSTER.replace("count: 3", "count: 2147483647")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("west.yaml", "allocatableModelings", "the limit is 200000");
  }
}
