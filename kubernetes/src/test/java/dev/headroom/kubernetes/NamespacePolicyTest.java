package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.Texts.admitted;
import static dev.headroom.kubernetes.Texts.cluster;
import static dev.headroom.kubernetes.Texts.manifests;
import static dev.headroom.kubernetes.Texts.podWith;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The node selectors and tolerations that a namespace gives its pods. */
class NamespacePolicyTest {
  private static final String SELECTOR = "scheduler.alpha.kubernetes.io/node-selector";
  private static final String TOLERATIONS = "scheduler.alpha.kubernetes.io/defaultTolerations";
  private static final String TEAM =
      "[{\"key\": \"team\", \"value\": \"x\", \"effect\": \"NoSchedule\"}]";

  private static String namespace(String key, String value) {
    return "{kind: Namespace, metadata: {name: default, annotations: {%s: '%s'}}}"
        .formatted(key, value);
  }

  private static List<String> unsimulated(Cluster cluster, String podSpec) {
    return KubernetesReader.unsimulated(manifests(cluster, podWith(podSpec)).cluster());
  }

  @ParameterizedTest
  @ValueSource(strings = {SELECTOR, "openshift.io/node-selector"})
  void theSelectorJoinsThePodsOwn(String key) {
    Cluster cluster = cluster(namespace(key, "pool = team, infra="));
    assertThat(admitted(cluster, podWith("nodeSelector: {disk: ssd}")).nodeSelector())
        .isEqualTo(Labels.of("disk", "ssd", "infra", "", "pool", "team"));
    assertThat(unsimulated(cluster, "nodeSelector: {pool: team}")).isEmpty();
    assertThat(unsimulated(cluster, "nodeSelector: {pool: all}"))
        .singleElement()
        .asString()
        .contains("namespace default selects nodes with another pool");
  }

  @Test
  void anEmptySelectorSelectsAll() {
    assertThat(admitted(cluster(namespace(SELECTOR, "")), podWith("")).nodeSelector()).isEmpty();
  }

  @Test
  void anAppliedNamespaceKeepsItsOtherAnnotations() {
    PodSpec spec =
        admitted(
            cluster(namespace(SELECTOR, "pool=team")), podWith(""), namespace(TOLERATIONS, TEAM));
    assertThat(spec.nodeSelector()).isEqualTo(Labels.of("pool", "team"));
    assertThat(spec.tolerations()).contains(new Toleration("team", "x", Taint.Effect.NO_SCHEDULE));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        SELECTOR + " | pool in (a,b)",
        SELECTOR + " | pool: a",
        TOLERATIONS + " | [{",
        TOLERATIONS + " | {\"key\": \"a\"}",
        TOLERATIONS + " | [{}]"
      })
  void aFaultyAnnotationFailsOnlyThePodsOfItsNamespace(String key, String value) {
    Cluster cluster = cluster(namespace(key, value));
    assertThat(KubernetesReader.unsimulated(cluster)).isEmpty();
    assertThat(unsimulated(cluster, ""))
        .singleElement()
        .asString()
        .contains("would refuse this pod", "namespace default", key);
  }

  @Test
  void annotationsThatNoRunningPodBearsOutAreDoubted() {
    String namespace = namespace(TOLERATIONS, TEAM);
    assertThat(unsimulated(cluster(namespace, podWith("")), ""))
        .singleElement()
        .asString()
        .contains("no running pod there shows");
    assertThat(unsimulated(cluster(namespace, podWith("tolerations: " + TEAM)), "")).isEmpty();
  }
}
