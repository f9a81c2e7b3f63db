package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.Texts.cluster;
import static dev.headroom.kubernetes.Texts.manifests;
import static dev.headroom.kubernetes.Texts.pod;
import static dev.headroom.kubernetes.Texts.podWith;
import static dev.headroom.kubernetes.Texts.podWithResources;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Taint;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Manifests that an API server refuses, or changes in a way that only its pods show. */
class RefusalsTest {
  private static final String CLASSES =
      Texts.documents(
          "{kind: StorageClass, metadata: {name: s}, provisioner: d, volumeBindingMode: WaitForFirstConsumer}",
          "{kind: PriorityClass, metadata: {name: high}, value: 5}",
          "{kind: RuntimeClass, metadata: {name: vm}, overhead: {podFixed: {cpu: 100m}}}");

  private static List<String> unsimulated(String limit, String... documents) {
    String range = "{kind: LimitRange, metadata: {name: l}, spec: {limits: [" + limit + "]}}";
    return KubernetesReader.unsimulated(manifests(cluster(CLASSES, range), documents).cluster());
  }

  private static void assertSaid(List<String> said, String expected) {
    assertThat(said).hasSize(expected.isEmpty() ? 0 : 1).allMatch(each -> each.contains(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '' | containers: [{resources: {requests: {cpu: 1}, limits: {cpu: 3}}}], resources: {limits: {cpu: 2}} \
            | a container is limited to 3 cpu
          '' | containers: [{resources: {limits: {cpu: 2}}}], resources: {limits: {cpu: 2}} | ''
          {type: Container, default: {cpu: 3}, defaultRequest: {cpu: 1}} \
            | containers: [{}], resources: {limits: {cpu: 2}} | a container is limited to 3 cpu
          {type: Pod, min: {cpu: 2}} | containers: [{resources: {limits: {cpu: 1}}}, \
            {resources: {requests: {cpu: 1}}}] | limits must come to at least 2 cpu
          {type: Pod, min: {cpu: 2}} | containers: [{resources: {requests: {cpu: 2}}}] | ''
          {type: Pod, max: {cpu: 4}} | containers: [{resources: {limits: {cpu: 1}}}, \
            {resources: {requests: {cpu: 2}}}] | ''
          '' | containers: [{resources: {requests: {a.io/g: 1}}}] | without an equal limit
          '' | containers: [{resources: {limits: {a.io/g: 500m}}}] | not a whole number
          '' | containers: [{resources: {limits: {hugepages-2Mi: 2Mi}}}] | huge pages need cpu or memory
          '' | containers: [{}], resources: {limits: {a.io/g: 1}} | only a container can ask for it
          '' | containers: [{}], priorityClassName: high, priority: 6 | its priority is not that of high
          '' | containers: [{}], priorityClassName: low | PriorityClass low is not in the input
          '' | containers: [{}], runtimeClassName: vm, overhead: {cpu: 1} | its overhead is not that of vm
          '' | containers: [{}], nodeSelectr: {a: b} | did you mean nodeSelector?
          '' | hostNetwork: true, containers: [{ports: [{containerPort: 80, hostPort: 81}]}] | hostNetwork
          '' | containers: [{ports: [{hostPort: 81}]}, {ports: [{hostPort: 81}]}] | this host port twice
          '' | initContainers: [{name: a}], containers: [{name: a}] | another container has this name
          '' | initContainers: [{name: a}], containers: [{name: b}] | ''
          '' | containers: [{ports: [{hostPort: 81}, {hostPort: 81, protocol: UDP}]}] | ''
          """)
  void refusedPodIsUnsimulated(String limit, String spec, String expected) {
    assertSaid(unsimulated(limit, pod(spec)), expected);
  }

  @ParameterizedTest
  @CsvSource({
    "s, 6Gi, at most 5Gi storage",
    "s, 5Gi, ''",
    "s, 1Mi, at least 1Gi storage",
    "gp3, 1Gi, StorageClass gp3 is not in the input",
    "null, 1Gi, no default"
  })
  void newClaimsAreChecked(String storageClass, String size, String expected) {
    String limit = "{type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 5Gi}}";
    String claim =
        "metadata: {name: d}, spec: {storageClassName: %s, resources: {requests: {storage: %s}}}"
            .formatted(storageClass, size);
    String set =
        OperatorKindsTest.object(
            "apps StatefulSet", "template: POD, volumeClaimTemplates: [{" + claim + "}]");
    assertSaid(unsimulated(limit, set), expected);
    assertSaid(
        unsimulated(
            limit,
            "{kind: PersistentVolumeClaim, " + claim + "}",
            podWith("volumes: [{name: v, persistentVolumeClaim: {claimName: d}}]")),
        expected);
  }

  @Test
  void removedVersionIsRefused() {
    String old =
        OperatorKindsTest.object("apps Deployment", "template: POD").replace("/v1", "/v1beta2");
    assertSaid(unsimulated("", old), "removed version");
  }

  @Test
  void selectorMustMatchTheTemplate() {
    String spec = "selector: {matchLabels: {a: b}}, template: POD";
    assertSaid(
        unsimulated("", OperatorKindsTest.object("apps Deployment", spec)),
        "spec.selector: the API server would refuse");
  }

  @ParameterizedTest
  @CsvSource({
    "DEFAULT GPU, DEFAULT GPU, true",
    "GPU DEFAULT, DEFAULT GPU, true",
    "GPU DEFAULT, GPU DEFAULT, false",
    "DEFAULT, DEFAULT GPU, false"
  })
  void runningPodsShowWhetherDevicesBringTheirToleration(String one, String two, boolean added) {
    Cluster cluster =
        cluster(
            "{kind: Node, metadata: {name: n}, spec: {taints: [{key: a.io/g, effect: NoSchedule}]},"
                + " status: {allocatable: {pods: 9}}}",
            runningWith("one", one),
            runningWith("two", two));
    Manifests read = manifests(cluster, podWithResources("limits: {a.io/g: 1}"));
    assertThat(
            read.workloads().get(0).template().spec().tolerations().stream()
                .anyMatch(each -> each.tolerates(Taint.noSchedule("a.io/g", ""))))
        .isEqualTo(added);
    assertSaid(read.cluster().warnings(), added ? "" : "ExtendedResourceToleration");
  }

  private static String runningWith(String name, String tolerations) {
    String written =
        tolerations
            .replace(" ", ",")
            .replace("DEFAULT", "{key: node.kubernetes.io/not-ready, operator: Exists}")
            .replace("GPU", "{key: a.io/g, operator: Exists, effect: NoSchedule}");
    return pod("containers: [{resources: {limits: {a.io/g: 1}}}], tolerations: [" + written + "]")
        .replace("name: p", "name: " + name);
  }
}
