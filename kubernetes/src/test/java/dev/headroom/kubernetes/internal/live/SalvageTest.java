package dev.headroom.kubernetes.internal.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.internal.collect.Detection;
import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.decode.policy.Policies;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** One node of 7 CPUs, and objects that the decoders refuse. */
class SalvageTest {
  private static final String SIX = "containers: [{name: c, resources: {requests: {cpu: 6}}}]";
  private static final Pod ONE_CPU = Pod.builder("probe").requests("cpu", "1").build();

  private final ClusterMirror mirror = new ClusterMirror();
  private final MirrorFeed feed = new MirrorFeed(mirror, new Detection(0, Map.of()), false);
  private final KindStore nodes = new KindStore(Kinds.NODE, feed);
  private final KindStore pods = new KindStore(Kinds.POD, feed);

  private static JsonNode json(String yaml) {
    return new ObjectMapper().valueToTree(new Yaml().load(yaml));
  }

  private void node(String name, String spec) {
    nodes.put(
        json(
            "{metadata: {name: %s, labels: {zone: a}}, spec: {%s}, status: {allocatable: {cpu: 7, memory: 7Gi, pods: 99}}}"
                .formatted(name, spec)));
  }

  private void pod(String spec, String status) {
    pods.put(
        json(
            "{metadata: {name: p, namespace: default, labels: {app: db}}, spec: {nodeName: n1, %s}, status: {%s}}"
                .formatted(spec, status)));
  }

  private int room(Pod pod) {
    feed.publish();
    return AccurateEstimator.of(mirror).maxReplicas(pod, List.of(), Duration.ofMinutes(1));
  }

  @BeforeEach
  void addNode() {
    node("n1", "");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tolerations: [{key: a, operator: Near, value: b}]",
        "tolerations: [{key: a, effect: NoFun}, {operator: Near}], priority: high",
        "topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: Sulk}]",
        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
            + " {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Near}]}]}}}",
        "volumes: [{name: v, ephemeral: {}}, {name: w, persistentVolumeClaim: {}}]",
        "initContainers: [{name: i, restartPolicy: Always, ports: [{hostPort: 1, protocol: QUIC}]}]",
        "nodeSelector: [a]"
      })
  void aPodHoldsItsRoomWhateverFieldIsAtFault(String fault) {
    pod(fault + ", " + SIX, "phase: Running");
    assertThat(pods.undecodable()).isOne();
    assertThat(room(ONE_CPU)).isOne();
    pod(SIX, "phase: Succeeded");
    assertThat(pods.undecodable()).isZero();
    assertThat(room(ONE_CPU)).isEqualTo(7);
  }

  @Test
  void aPodOfUnknownPhaseHoldsItsRoom() {
    pod(SIX, "phase: Hibernating");
    assertThat(pods.undecodable()).isOne();
    assertThat(room(ONE_CPU)).isOne();
  }

  @Test
  void podsWhoseSumOverflowsFillTheirNode() {
    for (String name : List.of("a", "b", "c")) {
      pods.put(
          json(
              "{metadata: {name: %s}, spec: {nodeName: n1, containers: [{resources: {requests: {memory: 5Ei}}}]}}"
                  .formatted(name)));
    }
    assertThat(room(Pod.builder("probe").requests("memory", "1Gi").build())).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "containers: [{resources: {requests: {cpu: 1GB}}}] | 0 | 7",
        "containers: [{resources: {limits: {cpu: 1GB}}}] | 0 | 7",
        "containers: [{resources: {requests: {cpu: 6, memory: 1GB}}}] | 1 | 0",
        "containers: [{resources: {requests: {memory: 5Ei}}}, {resources: {requests: {memory: 5Ei}}}] | 7 | 0",
        "containers: [{resources: {requests: [6]}}] | 0 | 0",
        "containers: many | 0 | 0",
        "initContainers: [{restartPolicy: Mostly, resources: {requests: {cpu: 2}}}],"
            + " containers: [{resources: {requests: {cpu: 3}}}] | 2 | 7"
      })
  void whatAPodMayHoldIsNotOffered(String spec, int cpus, int gibibytes) {
    pod(spec, "");
    assertThat(pods.undecodable()).isOne();
    assertThat(room(ONE_CPU)).isEqualTo(cpus);
    assertThat(room(Pod.builder("probe").requests("memory", "1Gi").build())).isEqualTo(gibibytes);
  }

  @Test
  void aPodsAntiAffinityOutlivesAFaultInItsSelector() {
    pod(
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector:"
            + " {matchExpressions: [{key: a, operator: Near}]}, topologyKey: zone}]}}, "
            + SIX,
        "");
    assertThat(room(ONE_CPU)).isZero();
  }

  @Test
  void aNodeTakesNoPodsButKeepsThoseThatItHas() {
    pod(SIX, "");
    node("n2", "");
    assertThat(room(ONE_CPU)).isEqualTo(8);
    node("n1", "taints: [{key: a, effect: NoFun}]");
    assertThat(nodes.undecodable()).isOne();
    assertThat(room(ONE_CPU)).isEqualTo(7);
    PodAffinityTerm db = PodAffinityTerm.of(LabelSelector.of(Labels.of("app", "db")), "zone");
    assertThat(room(ONE_CPU.toBuilder().editSpec(spec -> spec.awayFrom(db)).build())).isZero();
    node("n1", "");
    assertThat(room(ONE_CPU)).isEqualTo(8);
  }

  @Test
  void aQuotaStillBinds() {
    KindStore quotas = new KindStore(Policies.RESOURCE_QUOTA, feed);
    quotas.put(
        json("{metadata: {name: q, namespace: default}, spec: {hard: {pods: 2, cpu: 1GB}}}"));
    assertThat(quotas.undecodable()).isOne();
    assertThat(room(ONE_CPU)).isEqualTo(2);
  }
}
