package dev.headroom.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.DisruptionBudget;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "In, values: [web, web, db] | 2",
        "In, values: [other] | 0",
        "NotIn, values: [web] | 2",
        "Exists | 2"
      })
  void eachMatchingPodCountsOnce(String condition, int allowed) {
    String pod = "{kind: Pod, metadata: {name: %s, labels: {%s}}, spec: {nodeName: n}}";
    Cluster cluster =
        Texts.cluster(
            pod.formatted("a", "app: web"),
            pod.formatted("b", "app: db"),
            pod.formatted("c", ""),
            "{kind: PodDisruptionBudget, metadata: {name: b}, spec: {selector: {matchExpressions: [{key: app, operator: "
                + condition
                + "}]}}}");
    assertThat(cluster.objects().list(DisruptionBudget.class).get(0).disruptionsAllowed())
        .isEqualTo(allowed);
  }

  /** Five pods match: four are bound and one is pending. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "minAvailable: 3 | {} | 1",
        "minAvailable: 9 | {} | 0",
        "minAvailable: 50% | {} | 1",
        "maxUnavailable: 2 | {} | 1",
        "maxUnavailable: 50% | {} | 2",
        "maxUnavailable: 100% | {} | 4",
        "minAvailable: 1 | {disruptionsAllowed: 0, expectedPods: 0} | 3",
        "minAvailable: 1 | {disruptionsAllowed: 0} | 0",
        "minAvailable: 1 | {disruptionsAllowed: 0, expectedPods: 0, observedGeneration: 1} | 0"
      })
  void allowanceComesFromTheStatusOrElseFromThePods(String rule, String status, int allowed) {
    List<String> documents = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      documents.add(Texts.podWith(i < 4 ? "nodeName: n" : "").replace("name: p", "name: p" + i));
    }
    documents.add(Texts.podWith("nodeName: n").replace("name: p", "name: p, namespace: other"));
    documents.add(Texts.podWith("nodeName: n").replace("spec:", "status: {phase: Failed}, spec:"));
    documents.add(
        "{kind: PodDisruptionBudget, metadata: {name: b}, spec: {selector: {matchLabels: {app: web}}, %s}, status: %s}"
            .formatted(rule, status));
    assertThat(
            Texts.cluster(documents.toArray(String[]::new)).objects().list(DisruptionBudget.class))
        .map(DisruptionBudget::disruptionsAllowed)
        .containsExactly(allowed);
  }
}
