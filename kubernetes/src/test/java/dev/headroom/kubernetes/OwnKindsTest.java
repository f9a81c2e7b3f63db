package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.OperatorKindsTest.demand;
import static dev.headroom.kubernetes.OperatorKindsTest.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that a user adds to the table of kinds. */
class OwnKindsTest {
  private static final String FARM =
      object("example.com Farm", "n: 3, off: false, m: {a.b: 4}, l: [5, 6], t: POD");

  private static Manifests read(String row, String manifest) {
    String kinds = "{apiVersion: headroom.dev/v1alpha1, kind: WorkloadKind, spec: {" + row + "}}";
    return KubernetesReader.readWorkloads(
        Texts.EMPTY, Texts.input(manifest), "default", List.of(Input.ofText("kinds.yaml", kinds)));
  }

  private static Manifests readFarm(String pods) {
    return read("group: example.com, kinds: [Farm], pods: [{" + pods + "}]", FARM);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "spec.n; 3",
        "1 + spec.n * 2 - 1; 6",
        "(1 + spec.n) * 2; 8",
        "2 * spec.absent.deeper ?? 4; 8",
        "spec.m['a.b'] + spec.l[1] + spec.l[2] ?? 0; 10",
        "min(spec.absent, 9, max(spec.n, 4)); 4",
        "if(spec.off || spec.absent, 1, 2); 2",
        "if(!spec.off && spec.n > 2 && name == 'x' && kind != 'x', 1, 2); 1",
        "floor(spec.n * 0.5); 1",
        "prefixed(spec.m, 'a.').b; 4",
        "mebibytes('2g'); 2048"
      })
  void worksOutTheCount(String expression, int replicas) {
    assertThat(demand(readFarm("template: spec.t, replicas: \"" + expression + "\"")))
        .isEqualTo("x " + replicas + "*1000");
  }

  @Test
  void fillsAStencilForEachElement() {
    assertThat(
            demand(
                readFarm(
                    "each: spec.l, name: 'p${key}', replicas: item, template: {$base: spec.t, spec: {containers:"
                        + " [{name: side, resources: {requests: {cpu: '${item}m', memory: '${spec.none}'}}}]}}")))
        .isEqualTo("x-p0 5*1005, x-p1 6*1006");
  }

  @Test
  void replacesABuiltInRow() {
    Manifests read =
        read(
            "group: ray.io, kinds: ['*'], pods: []",
            Texts.documents(object("ray.io RayCluster", "replicas: 2"), Texts.podWith("")));
    assertThat(demand(read)).isEqualTo("p 1*0");
    assertThat(read.cluster().warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "template: spec.t, replicas: spec.typo | in.yaml:1: Farm x: spec.typo: is required",
        "template: spec.t, replica: spec.n | spec.pods[0].replica: unknown field",
        "replicas: spec.n | spec.pods[0].template: is required",
        "template: spec.t, replicas: spec.n + | spec.pods[0].replicas: expected a field's name, but found the end",
        "template: spec.t, replicas: spec.n / 2 | expected an operator, but found /",
        "template: spec.t, replicas: sum(spec.l) | unknown function sum",
        "template: spec.t, replicas: if(spec.n) | if cannot take 1",
        "template: {$bas: spec.t} | template.$bas: unknown directive",
        "template: spec.t, name: \"${item\" | has no closing"
      })
  void refusesAWrongRow(String pods, String expected) {
    assertThatThrownBy(() -> readFarm(pods))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(expected);
  }

  @Test
  void refusesWhatPassesALimit() {
    assertThatThrownBy(() -> readFarm("template: " + "(".repeat(100_000)))
        .hasMessageContaining("500 characters in an expression");
    assertThatThrownBy(
            () ->
                Texts.manifests(
                    Texts.EMPTY,
                    object("batch.volcano.sh Job", "tasks: [" + "{},".repeat(1001) + "]")))
        .hasMessageContaining("spec.tasks: ")
        .hasMessageContaining("1,000");
  }

  @Test
  void refusesAFileOfOtherObjects() {
    assertThatThrownBy(
            () ->
                KubernetesReader.readWorkloads(
                    Texts.EMPTY, Texts.input(FARM), "default", Texts.input(FARM)))
        .hasMessageContaining("found no WorkloadKind");
  }
}
