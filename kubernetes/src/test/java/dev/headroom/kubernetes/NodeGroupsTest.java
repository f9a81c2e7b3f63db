package dev.headroom.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Requirement;
import dev.headroom.core.Resources;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeGroupsTest {
  private static final String TEMPLATE = "template: {status: {allocatable: {cpu: 4, pods: 9}}}";

  private final List<String> warnings = new ArrayList<>();

  private List<NodeGroup> read(String... documents) {
    return KubernetesReader.readNodeGroups(Texts.input(Texts.documents(documents)), warnings::add);
  }

  private static String group(String spec) {
    return "{kind: NodeGroup, metadata: {name: g}, spec: {"
        + spec.replace("TEMPLATE", TEMPLATE)
        + "}}";
  }

  @Test
  void plainNodeIsAGroupWithoutLimits() {
    NodeGroup group =
        read("{kind: Node, metadata: {name: n}, status: {capacity: {cpu: 4, pods: 9}}}").get(0);
    assertThat(group.name()).isEqualTo("n");
    assertThat(group.maxSize()).isEqualTo(Integer.MAX_VALUE);
    assertThat(group.template().allocatable()).isEqualTo(Resources.of("cpu", "4", "pods", "9"));
  }

  @Test
  void templateWithoutAPodLimitGetsTheKubeletsDefault() {
    assertThat(
            read(group("template: {status: {allocatable: {cpu: 4}}}"))
                .get(0)
                .template()
                .allocatable()
                .get("pods"))
        .isEqualTo(110);
    assertThat(warnings).singleElement().asString().contains("NodeGroup g", "no pods limit");
  }

  @Test
  void membersMayBeAFullSelector() {
    assertThat(
            read(group("nodeSelector: {matchExpressions: [{key: a, operator: Exists}]}, TEMPLATE"))
                .get(0)
                .members())
        .isEqualTo(LabelSelector.of(List.of(Requirement.exists("a"))));
  }

  @Test
  void misspeltFieldIsPointedOut() {
    read(group("maxsize: 3, TEMPLATE"));
    assertThat(warnings).singleElement().asString().contains("did you mean maxSize?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "minSize: 3, maxSize: 2, TEMPLATE | minSize above maxSize",
        "pricePerHour: $1, TEMPLATE | spec.pricePerHour: must be a number",
        "pricePerHour: -1, TEMPLATE | pricePerHour must be 0 or more",
        "maxSize: 3 | spec.template: is required"
      })
  void refusesAWrongGroup(String spec, String expected) {
    assertThatThrownBy(() -> read(group(spec)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(expected);
  }

  @Test
  void refusesTwoGroupsOfOneNameAndAFileOfNone() {
    assertThatThrownBy(() -> read(group("TEMPLATE"), group("TEMPLATE")))
        .hasMessageContaining("another node group");
    assertThatThrownBy(() -> read("kind: Pod"))
        .hasMessage("in.yaml: found no NodeGroup or Node, nor a NodePool or a ClusterConfig");
  }
}
