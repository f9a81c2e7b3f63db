package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.Texts.EMPTY;
import static dev.headroom.kubernetes.Texts.cluster;
import static dev.headroom.kubernetes.Texts.manifests;
import static dev.headroom.kubernetes.Texts.podWith;
import static dev.headroom.kubernetes.Texts.podWithResources;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagesTest {
  private static final String DEPLOYMENT =
      """
      apiVersion: apps/v1
      kind: Deployment
      spec:
        template:
          spec:
            containers:
            - name: first
            - resources:
                requests:
                  memory: 1GB
      metadata: {name: web, namespace: shop}
      """;

  @Test
  void wrongValueNamesFileLineObjectAndField() {
    assertThatThrownBy(() -> manifests(EMPTY, DEPLOYMENT))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith(
            "in.yaml:10: Deployment shop/web: spec.template.spec.containers[1].resources.requests.memory:"
                + " \"1GB\" is not a quantity");
  }

  @Test
  void itemOfATypedListKeepsItsLineAndKind() {
    assertThatThrownBy(
            () ->
                cluster(
                    "{\"items\": [\n{\"metadata\": {\"name\": \"n\"},\n\"spec\": {\"unschedulable\": 7}}],\n\"kind\": \"NodeList\"}"))
        .hasMessage("in.yaml:3: Node n: spec.unschedulable: must be true or false, but is \"7\"");
  }

  @Test
  void tokenVolumesDoNotShiftThePathOfLaterOnes() {
    assertThatThrownBy(
            () ->
                cluster(podWith("volumes: [{name: token}, {name: v, persistentVolumeClaim: {}}]")))
        .hasMessageContaining("spec.volumes[1].persistentVolumeClaim.claimName: is required");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "requests: {cpu: -1} | requests.cpu: must not be negative",
        "requests: {cpu: [1]} | requests.cpu: must be a single value, but is a list",
        "requests: {cpu: ''} | requests.cpu: \"\" is not a quantity",
        "requests: {cpu: 1e17} | requests.cpu: 100000000000000000 is too large",
        "requests: {memory: 8Ei} | is too large",
        "requests: 4 | requests: must be a mapping, but is \"4\"",
        "requests: {cpu: 2}, limits: {cpu: 1} | requests.cpu: must not be above its limit of 1"
      })
  void refusesWrongResources(String resources, String expected) {
    assertRefused(podWithResources(resources), expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "tolerations: [{key: a, operator: exists}] | operator: must be one of Equal, Exists",
        "tolerations: [{key: a, effect: NoSchedul}] | effect: must be one of NoSchedule",
        "tolerations: [{value: a}] | tolerations[0]: needs a key",
        "tolerations: [{key: a, value: b, operator: Exists}] | value: must be empty",
        "tolerations: {key: a} | tolerations: must be a list, but is a mapping",
        "priority: 1.5 | priority: must be a whole number",
        "priority: 1e999999999 | priority: must be a number of ordinary size",
        "initContainers: [{restartPolicy: always}] | restartPolicy: must be one of Always",
        "topologySpreadConstraints: [{maxSkew: 0, topologyKey: z}] | maxSkew: must be a whole number from 1",
        "topologySpreadConstraints: [{maxSkew: 1, topolgyKey: z}] | topologyKey: is required, and \"topolgyKey\"",
        "overhead: {memory: 7Ei}, initContainers: [{resources: {limits: {memory: 7Ei}}}] | add up to more than"
      })
  void refusesWrongRules(String spec, String expected) {
    assertRefused(podWith(spec), expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{key: a, operator: Equals, values: [b]} | operator: must be one of In, NotIn, Exists",
        "{key: a, operator: In} | values: is required",
        "{key: a, operator: Exists, values: [b]} | take no values",
        "{key: a, operator: Gt, values: [1, 2]} | exactly one value"
      })
  void refusesWrongExpressions(String expression, String expected) {
    assertRefused(
        podWith(
            "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
                + (" {nodeSelectorTerms: [{matchExpressions: [" + expression + "]}]}}}")),
        expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"kind\": \"Pod\", \"metadata\": { | the JSON ends too early",
        "{\"kind\" \"Pod\"} | not valid JSON",
        "kind: [Pod | not valid YAML",
        "kind: *missing | the alias *missing has no complete anchor",
        "a: &a [*a] | the alias *a has no complete anchor",
        "{kind: Pod, metadata: {name: {{ .Values.name }} }} | a template, not yet rendered",
        "NAME READY STATUS | expected a Kubernetes object",
        "{metadata: {name: a}} | a: kind: is required",
        "{kind: List, items: [{metadata: {name: a}}]} | a: kind: is required",
        "{kind: List, items: [7]} | expected a Kubernetes object",
        "{kind: Pod, spec: {containers: [{}]}} | metadata.name: is required",
        "{kind: Pod, metadata: {name: a}, spec: {containers: []}} | at least one container",
        "{kind: ConfigMap, kind: Pod} | is a --- line missing?",
        "{kind: deployment} | kind: unknown kind; did you mean Deployment?",
        "kind:\u00A0Pod | kind:<no-break space>Pod",
        "{kind: ConfigMap} | found no workload"
      })
  void refusesBrokenDocuments(String text, String expected) {
    assertRefused(text, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nodeSelecter: {a: b} | spec.nodeSelecter: unknown field, ignored; did you mean nodeSelector?",
        "Tolerations: [] | did you mean tolerations?",
        "nodeAffinity: {} | spec.nodeAffinity: this field does not belong here",
        "affinity: {podAntiAffinity: {required: []}} | podAntiAffinity.required: unknown field",
        "initContainers: [{resources: {request: {cpu: 1}}}] | did you mean requests?",
        "initContainers: [{requests: {cpu: 1}}] | does not belong here",
        "initContainers: [{resources: {limits: {memroy: 1}}}] | did you mean memory?",
        "initContainers: [{resources: {limits: {memory: 512m}}}] | did you mean Mi?",
        "priority: 1, priority: 2 | spec.priority: is given twice"
      })
  void pointsOutLikelyMistakes(String spec, String expected) {
    String kindLast = podWith(spec).replace("kind: Pod, ", "").replaceFirst("}$", ", kind: Pod}");
    for (String text : List.of(podWith(spec), kindLast)) {
      assertThat(manifests(EMPTY, text).cluster().warnings())
          .singleElement()
          .asString()
          .startsWith("in.yaml:1: Pod p: ")
          .contains(expected);
    }
  }

  @Test
  void pointsOutARuleAtTheDeploymentsOwnLevel() {
    String text =
        DEPLOYMENT
            .replace("1GB", "1G")
            .replace("  template:", "  nodeSelector: {a: b}\n  template:");
    assertThat(manifests(EMPTY, text).cluster().warnings())
        .singleElement()
        .asString()
        .startsWith(
            "in.yaml:4: Deployment shop/web: spec.nodeSelector: this field does not belong");
  }

  @ParameterizedTest
  @CsvSource({
    "pod, Pod",
    "NODE, Node",
    "Namespace., Namespace",
    "Ｎｏｄｅ, Node",
    "LimitRnage, LimitRange"
  })
  void pointsOutAMistypedKind(String written, String meant) {
    assertThat(cluster("{apiVersion: v1, kind: " + written + ", metadata: {name: a}}").warnings())
        .containsExactly(
            "in.yaml:1: "
                + written
                + " a: kind: unknown kind, skipped; did you mean "
                + meant
                + "?");
  }

  @ParameterizedTest
  @CsvSource({"List.", "Lsit", "Ｌｉｓｔ", "PodLst", "PODLIST"})
  void pointsOutAMistypedList(String written) {
    assertThat(cluster("{kind: " + written + ", items: [" + podWith("") + "]}").warnings())
        .singleElement()
        .asString()
        .contains("in.yaml:1", "did you mean List?");
    Cluster after = manifests(EMPTY, "{kind: " + written + ", items: []}", podWith("")).cluster();
    assertThat(KubernetesReader.unsimulated(after)).hasSize(1);
  }

  @Test
  void saysNothingOfUnrelatedKinds() {
    String[] unrelated = {
      "{kind: Role}",
      "{kind: ServiceAccount}",
      "{kind: ConfigMap}",
      "{apiVersion: example.com/v1, kind: Nodes}",
      podWith("")
    };
    assertThat(cluster(unrelated).warnings()).isEmpty();
    assertThat(manifests(EMPTY, unrelated).cluster().warnings()).isEmpty();
  }

  @Test
  void saysNothingOfFieldsThatAreSimplyNotRead() {
    assertThat(
            manifests(EMPTY, podWith("hostname: a, hostPID: true, os: {}, futureFeature: 1"))
                .cluster()
                .warnings())
        .isEmpty();
  }

  @Test
  void warnsOfGapsInTheCluster() {
    String node = "{kind: Node, metadata: {name: n}, status: {allocatable: {pods: 1}}}";
    assertThat(cluster(node).warnings()).singleElement().asString().contains("no pods");
    assertThat(cluster(node, podWith("nodeName: gone")).warnings())
        .containsExactly("pod default/p is bound to node gone, which is missing from the input");
    assertThat(cluster("").warnings()).containsExactly("in.yaml: holds no Kubernetes objects");
    assertThat(cluster("{kind: List, items: []}").warnings()).isEmpty();
    assertThat(cluster("Pulled: chart", node, podWith("")).warnings())
        .containsExactly("in.yaml:1: skipped a document that has no kind");
  }

  @Test
  void laterCopyOfAnObjectReplacesTheEarlier() {
    assertThat(cluster(podWith(""), podWith("")).warnings()).isEmpty();
    Cluster cluster = cluster(podWith("priority: 1"), podWith("priority: 2"));
    assertThat(cluster.pods()).extracting(pod -> pod.spec().priority()).containsExactly(2);
    assertThat(cluster.warnings())
        .singleElement()
        .asString()
        .contains("Pod default/p is given twice");
  }

  @Test
  void manyWarningsAreCounted() {
    String[] pods =
        IntStream.range(0, 130)
            .mapToObj(i -> podWith("afinity: {}").replace("name: p", "name: p" + i))
            .toArray(String[]::new);
    assertThat(cluster(pods).warnings())
        .hasSize(101)
        .endsWith("and 30 more warnings about the input");
  }

  @Test
  void messagesHoldNoControlCharacters() {
    assertThatThrownBy(() -> cluster(podWith("priority: \"\\e[2J\\n\"")))
        .hasMessageEndingWith("\"?[2J?\"");
  }

  private static void assertRefused(String text, String expected) {
    assertThatThrownBy(() -> manifests(EMPTY, text))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith("in.yaml")
        .hasMessageContaining(expected);
  }
}
