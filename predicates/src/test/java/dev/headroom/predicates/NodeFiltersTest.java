package dev.headroom.predicates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.HostPort;
import dev.headroom.core.Labels;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import dev.headroom.core.Toleration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeFiltersTest extends FilterExamples {
  private static final String UNSELECTED = "node(s) didn't match Pod's node affinity/selector";
  private static final String UNNAMED = "node(s) didn't satisfy plugin(s) [NodeAffinity]";

  private static NodeSelectorTerm named(String... names) {
    return new NodeSelectorTerm(
        List.of(),
        Arrays.stream(names)
            .map(name -> Requirement.in(NodeSelectorTerm.NAME_FIELD, name))
            .toList());
  }

  private static Pod requiring(NodeSelectorTerm... terms) {
    return pod("web", spec -> spec.nodeAffinity(new NodeSelector(List.of(terms))));
  }

  @ParameterizedTest
  @CsvSource({
    "10.0.0.1, TCP, 80, true",
    "0.0.0.0, TCP, 80, true",
    "10.0.0.2, TCP, 80, false",
    "10.0.0.1, UDP, 80, false",
    "10.0.0.1, TCP, 81, false"
  })
  void hostPortsClashOnAddressProtocolAndNumber(
      String ip, String protocol, int port, boolean clash) {
    place(pod("old", spec -> spec.hostPort(new HostPort("10.0.0.1", "TCP", 80))), "a1");
    place(pod("newer"), "a1");
    Pod pod = pod("web", spec -> spec.hostPort(new HostPort(ip, protocol, port)));

    if (clash) {
      assertFitsOnly(pod, "node(s) didn't have free ports for the requested pod ports", "a2", "b1");
    } else {
      assertFitsEverywhere(pod);
    }
  }

  @Test
  void aCordonedNodeTakesOnlyPodsThatTolerateIt() {
    snapshot.updateNode(node("a1", "a").unschedulable(true).build());

    assertFitsOnly(pod("web"), "node(s) were unschedulable", "a2", "b1");
    assertFitsEverywhere(
        pod("web", spec -> spec.tolerate(Toleration.exists("node.kubernetes.io/unschedulable"))));
  }

  @Test
  void aPodThatNamesItsNodeGoesNowhereElse() {
    assertFitsOnly(
        pod("web").toBuilder().nodeName("a2").build(),
        "node(s) didn't match the requested node name",
        "a2");
  }

  @Test
  void selectorAndAffinityMustBothHold() {
    NodeSelector notA1 = NodeSelector.of(Requirement.notIn(Labels.HOSTNAME, "a1"));

    assertFitsOnly(pod("web", spec -> spec.onNodesWith(Labels.ZONE, "a")), UNSELECTED, "a1", "a2");
    assertFitsOnly(
        pod("web", spec -> spec.onNodesWith(Labels.ZONE, "a").nodeAffinity(notA1)),
        UNSELECTED,
        "a2");
  }

  @Test
  void termsThatAllNameNodesNarrowTheSearch() {
    assertFitsOnly(requiring(named("a1"), named("b1")), UNNAMED, "a1", "b1");
    assertFitsOnly(
        requiring(named("a1"), NodeSelectorTerm.of(Requirement.in(Labels.ZONE, "b"))),
        UNSELECTED,
        "a1",
        "b1");
    assertRefusedOutright(
        requiring(named("a1", "b1")), "NodeAffinity", "pod affinity terms conflict");
  }

  @Test
  void aResourceThatFitsExactlyIsNotAmongTheReasons() {
    snapshot.updateNode(node("a1", "a").allocatable("cpu", "1").build());

    assertThat(
            PredicateChecker.standard()
                .check(
                    snapshot, pod("web", spec -> spec.requests("cpu", "1", "memory", "1")), "a1"))
        .contains(new Refusal("NodeResourcesFit", List.of("Insufficient memory")));
  }

  @Test
  void anOvercommittedResourceStopsOnlyPodsThatAskForIt() {
    place(pod("old", spec -> spec.requests("cpu", "1")), "a1");

    assertFitsEverywhere(pod("web", spec -> spec.requests("cpu", "0")));
  }
}
