package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.Texts.EMPTY;
import static dev.headroom.kubernetes.Texts.admitted;
import static dev.headroom.kubernetes.Texts.cluster;
import static dev.headroom.kubernetes.Texts.manifests;
import static dev.headroom.kubernetes.Texts.pod;
import static dev.headroom.kubernetes.Texts.podWith;
import static dev.headroom.kubernetes.Texts.podWithResources;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.HostPort;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Requirement;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.core.VolumeClaim;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdmissionTest {
  private static final String DEFAULTS =
      limitRange("defaultRequest: {cpu: 300m}, default: {cpu: 1, memory: 512Mi}");

  private static String limitRange(String fields) {
    return "{kind: LimitRange, metadata: {name: lr}, spec: {limits: [{type: Container, "
        + fields
        + "}]}}";
  }

  private static String storageClass(String name, String year) {
    return "{kind: StorageClass, provisioner: d, metadata: {name: %s, creationTimestamp: '%s-01-01T00:00:00Z',"
            .formatted(name, year)
        + " annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}}";
  }

  @Test
  void requestsDefaultFromLimits() {
    assertThat(
            admitted(EMPTY, podWithResources("requests: {cpu: 1}, limits: {cpu: 2, memory: 1Gi}"))
                .requests())
        .isEqualTo(Resources.of("cpu", "1", "memory", "1Gi"));
  }

  @Test
  void limitRangeFillsWhatIsLeftOut() {
    assertThat(admitted(cluster(DEFAULTS), podWithResources("")).requests())
        .isEqualTo(Resources.of("cpu", "300m", "memory", "512Mi"));
  }

  @Test
  void ownLimitComesBeforeTheDefaultRequest() {
    assertThat(
            admitted(cluster(DEFAULTS), podWithResources("limits: {cpu: 2}")).requests().get("cpu"))
        .isEqualTo(2000);
  }

  @Test
  void limitRangeDefaultsFromItsOwnBounds() {
    assertThat(
            admitted(
                    cluster(limitRange("max: {cpu: 2}, min: {cpu: 1, memory: 1Mi}")),
                    podWithResources(""))
                .requests())
        .isEqualTo(Resources.of("cpu", "2", "memory", "1Mi"));
  }

  @Test
  void limitRangeAfterTheWorkloadInTheSameManifestsApplies() {
    assertThat(admitted(EMPTY, podWithResources(""), DEFAULTS).requests().get("cpu"))
        .isEqualTo(300);
  }

  @Test
  void limitRangeOfAnotherNamespaceDoesNotApply() {
    Manifests read =
        KubernetesReader.readWorkloads(
            cluster(DEFAULTS), Texts.input(podWithResources("")), "shop");
    assertThat(read.workloads().get(0).id()).isEqualTo("shop/p");
    assertThat(read.workloads().get(0).template().spec().requests()).isEqualTo(Resources.NONE);
  }

  @Test
  void podsOfTheClusterAreNotAdmittedAgain() {
    PodSpec spec = cluster(DEFAULTS, podWithResources("")).pods().get(0).spec();
    assertThat(spec.requests()).isEqualTo(Resources.NONE);
    assertThat(spec.tolerations()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "max: {cpu: 1} | limits: {cpu: 2} | at most 1 cpu",
        "min: {cpu: 1} | requests: {cpu: 0.5} | at least 1 cpu",
        "default: {cpu: 1} | requests: {cpu: 2} | above the default limit of 1 cpu",
        "maxLimitRequestRatio: {cpu: 1.5} | requests: {cpu: 1}, limits: {cpu: 2} | 1.5 times"
      })
  void brokenBoundsAreNamed(String bounds, String resources, String expected) {
    assertThat(
            manifests(cluster(limitRange(bounds)), podWithResources(resources))
                .cluster()
                .warnings())
        .singleElement()
        .asString()
        .contains("Pod p", "would refuse", "LimitRange lr", expected);
  }

  @Test
  void podLevelLimitsImplyRequests() {
    String containers = "containers: [{name: c, resources: {requests: {cpu: 1}}}]";
    assertThat(
            admitted(EMPTY, pod(containers + ", resources: {limits: {cpu: 4, memory: 2Gi}}"))
                .requests())
        .isEqualTo(Resources.of("cpu", "1", "memory", "2Gi"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"requests", "limits"})
  void podLevelAmountBelowTheContainersSumIsNamed(String amounts) {
    String spec =
        "containers: [{resources: {requests: {cpu: 2}}}], resources: {" + amounts + ": {cpu: %d}}";
    assertThat(manifests(EMPTY, pod(spec.formatted(1))).cluster().warnings())
        .singleElement()
        .asString()
        .contains("its containers request 2 cpu");
    assertThat(manifests(EMPTY, pod(spec.formatted(2))).cluster().warnings()).isEmpty();
  }

  @Test
  void hostNetworkOpensThePortsOfContainersAndSidecars() {
    String ports =
        "containers: [{ports: [{containerPort: 80}]}], initContainers: [{ports: [{containerPort: 81}]},"
            + " {restartPolicy: Always, ports: [{containerPort: 53, protocol: UDP}]}]";
    assertThat(admitted(EMPTY, pod(ports)).hostPorts()).isEmpty();
    assertThat(admitted(EMPTY, pod(ports + ", hostNetwork: yes")).hostPorts())
        .containsExactlyInAnyOrder(HostPort.tcp(80), new HostPort("0.0.0.0", "UDP", 53));
  }

  @Test
  void runtimeClassAddsOverheadOnceAndItsRules() {
    Cluster cluster =
        cluster(
            "{kind: RuntimeClass, metadata: {name: kata}, overhead: {podFixed: {cpu: 250m}}, scheduling:"
                + " {nodeSelector: {vm: 'yes'}, tolerations: [{key: vm, operator: Exists}]}}");
    PodSpec spec = admitted(cluster, podWith("runtimeClassName: kata, overhead: {cpu: 250m}"));
    assertThat(spec.requests()).isEqualTo(Resources.of("cpu", "250m"));
    assertThat(spec.nodeSelector()).isEqualTo(Labels.of("vm", "yes"));
    assertThat(spec.tolerations()).contains(Toleration.exists("vm"));
  }

  @Test
  void priorityComesFromTheNamedOrTheDefaultClass() {
    String high = "{kind: PriorityClass, metadata: {name: high}, value: 1000}";
    Cluster cluster =
        cluster(
            high, "{kind: PriorityClass, metadata: {name: usual}, value: 5, globalDefault: true}");
    assertThat(admitted(cluster, podWith("priorityClassName: high")).priority()).isEqualTo(1000);
    assertThat(admitted(cluster, podWith("")).priority()).isEqualTo(5);
    assertThat(admitted(cluster, podWith("")).priorityClassName()).isEqualTo("usual");
    assertThat(admitted(EMPTY, podWith("priorityClassName: system-node-critical")).priority())
        .isEqualTo(2_000_001_000);
    assertThat(cluster(podWith("priorityClassName: high"), high).pods().get(0).spec().priority())
        .isEqualTo(1000);
  }

  @Test
  void missingClassesAreNamed() {
    assertThat(
            manifests(EMPTY, podWith("priorityClassName: a, runtimeClassName: b"))
                .cluster()
                .warnings())
        .satisfiesExactly(
            first -> assertThat(first).contains("PriorityClass a is not in the input"),
            second -> assertThat(second).contains("RuntimeClass b is not in the input"));
  }

  @Test
  void defaultTolerationsYieldToThePodsOwn() {
    assertThat(
            admitted(EMPTY, podWith("tolerations: [{key: node.kubernetes.io/not-ready, value: x}]"))
                .tolerations())
        .containsExactly(
            Toleration.equal("node.kubernetes.io/not-ready", "x"),
            new Toleration("node.kubernetes.io/unreachable", null, Taint.Effect.NO_EXECUTE));
  }

  @Test
  void newestDefaultStorageClassServesClaimsThatNameNone() {
    Manifests read =
        manifests(
            cluster(storageClass("a-old", "2020"), storageClass("b-new", "2024")),
            podWith("volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {}}}}]"),
            "{kind: PersistentVolumeClaim, metadata: {name: unnamed}, spec: {}}",
            "{kind: PersistentVolumeClaim, metadata: {name: without}, spec: {storageClassName: ''}}");
    assertThat(read.cluster().objects().list(VolumeClaim.class))
        .extracting(claim -> claim.spec().storageClass())
        .containsExactly("b-new", "");
    PodVolume own = read.workloads().get(0).template().spec().volumes().get(0);
    assertThat(((PodVolume.OwnClaim) own).template().storageClass()).isEqualTo("b-new");
  }

  @Test
  void labelKeysAreMergedForManifestsOnly() {
    String pod =
        podWith(
            "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: ["
                + "{topologyKey: z, labelSelector: {}, matchLabelKeys: [app, absent]},"
                + "{topologyKey: z, labelSelector: {}, mismatchLabelKeys: [app]},"
                + "{topologyKey: z, matchLabelKeys: [app]}]}}");
    assertThat(admitted(EMPTY, pod).podAntiAffinity())
        .extracting(PodAffinityTerm::selector)
        .containsExactly(
            LabelSelector.of("app", "web"),
            LabelSelector.of(List.of(Requirement.notIn("app", "web"))),
            LabelSelector.NOTHING);
    assertThat(cluster(pod).pods().get(0).spec().podAntiAffinity().get(0).selector())
        .isEqualTo(LabelSelector.EVERYTHING);
  }

  @Test
  void featuresThatAreNotSimulatedAreNamed() {
    assertThat(
            admitted(EMPTY, podWith("resourceClaims: [{name: a}], schedulingGates: [{name: b}]"))
                .unsimulated())
        .containsExactly("resource claims", "scheduling gates");
  }
}
