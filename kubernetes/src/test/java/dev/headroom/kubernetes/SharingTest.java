package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.Texts.cluster;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SharingTest {
  /** Near twins, which a careless comparison of subtrees would take for each other. */
  private static final List<List<String>> CHOICES =
      List.of(
          List.of("", "priority: 010,", "priority: '010',", "priority: 8,"),
          List.of(
              "",
              "nodeSelector: {Aa: x},",
              "nodeSelector: {BB: x},",
              "nodeSelector: {x: Aa},",
              "nodeSelector: {x: BB},"),
          List.of("", "overhead: {cpu: 1},", "overhead: {},", "resources: {limits: {cpu: 1}},"),
          List.of("", "nodeName: a,", "nodeName: b,"),
          List.of(
              "",
              "volumes: [{name: a}],",
              "volumes: [{name: a, emptyDir: {}}],",
              "volumes: [{name: b, emptyDir: {}}],",
              "volumes: [{name: a, emptyDir: null}],"));

  @Property(seed = "1", tries = 40)
  void podsReadTogetherEqualPodsReadAlone(@ForAll long seed) {
    Random random = new Random(seed);
    String[] texts = new String[60];
    List<Pod> alone = new ArrayList<>();
    for (int i = 0; i < texts.length; i++) {
      StringBuilder spec = new StringBuilder();
      CHOICES.forEach(
          options ->
              spec.append(random.nextBoolean() ? "" : options.get(random.nextInt(options.size()))));
      texts[i] =
          "{kind: Pod, metadata: {name: p" + i + ", labels: {cpu: 1}}, spec: {" + spec + "}}";
      alone.addAll(cluster(texts[i]).pods());
    }
    assertThat(cluster(texts).pods()).isEqualTo(alone);
  }

  @Test
  void replicasShareEverythingButTheirNames() {
    String pod =
        "{kind: Pod, metadata: {name: %s, labels: {a: b}, ownerReferences: [{kind: K, name: o, controller: true}]},"
            + " spec: {nodeName: n, containers: [{name: %<s}], volumes: [{name: token-%<s, projected: {}}]},"
            + " status: {phase: Running}}";
    List<Pod> pods = cluster(pod.formatted("a"), pod.formatted("b")).pods();
    for (Function<Pod, Object> part :
        List.<Function<Pod, Object>>of(
            Pod::spec, Pod::labels, Pod::controller, Pod::status, Pod::nodeName)) {
      assertThat(part.apply(pods.get(1))).isSameAs(part.apply(pods.get(0)));
    }
  }
}
