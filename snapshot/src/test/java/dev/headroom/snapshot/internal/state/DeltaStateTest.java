package dev.headroom.snapshot.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Workload;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.internal.index.DeclaredTerm;
import dev.headroom.snapshot.internal.index.DomainCounts;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.index.PodQuery;
import dev.headroom.snapshot.internal.index.Topology;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What bulk placement reads, and the basic snapshot has no counterpart for. */
class DeltaStateTest {
  private final ClusterSnapshot snapshot =
      DeltaClusterSnapshot.of(
          Cluster.of(
              List.of(
                  node("a1", "a"), node("a2", "a"), node("b1", "b"), Node.builder("bare").build()),
              List.of()));

  private final DeltaState state = snapshot.unwrap(DeltaState.class).orElseThrow();

  private static Node node(String name, String zone) {
    return Node.builder(name).label(Labels.ZONE, zone).build();
  }

  private static Pod nominated(String namespace, int priority) {
    return Pod.builder("next")
        .namespace(namespace)
        .editSpec(spec -> spec.priority(priority))
        .status(PodStatus.PENDING.nominatedTo("a1"))
        .build();
  }

  private void churn(int nodes) {
    for (int i = 0; i < nodes; i++) {
      snapshot.addNode(node("passing", "c"));
      snapshot.removeNode("passing");
    }
  }

  @Test
  void aTopologyNumbersDomainsAndReusesTheNumbersOfEmptyOnes() {
    Topology zones = state.topology(Labels.ZONE, NodeScope.ALL);
    int a = zones.numberOf("a");
    int b = zones.numberOf("b");
    assertThat(List.of(a, b)).containsExactlyInAnyOrder(1, 2);
    assertThat(IntStream.of(0, 1, 2, 3, 1000).map(zones::domainOf))
        .containsExactly(a, a, b, Topology.NONE, Topology.NONE);
    assertThat(zones.isOnePerNode()).isFalse();

    snapshot.removeNode("a1");
    assertThat(zones.domainOf(0)).isEqualTo(Topology.NONE);
    assertThat(zones.numberOf("a")).isEqualTo(a);
    assertThat(zones.isOnePerNode()).isTrue();

    snapshot.removeNode("a2");
    snapshot.addNode(node("c1", "c"));
    assertThat(zones.numberOf("a")).isEqualTo(Topology.NONE);
    assertThat(zones.numberOf("c")).isEqualTo(a);
    assertThat(zones.numberLimit()).isEqualTo(3);
    assertThat(state.domains(Labels.ZONE, NodeScope.ALL).domains())
        .containsExactlyInAnyOrder("b", "c");
  }

  @Test
  void aRemovedNodeLeavesAHoleAndARevertedOneDoesNot() {
    snapshot.removeNode("a1");
    snapshot.fork();
    snapshot.addNode(node("c1", "c"));
    snapshot.revert();

    assertThat(state.slotLimit()).isEqualTo(4);
    assertThat(state.occupiedSlots().stream()).containsExactly(1, 2, 3);
    assertThat(state.at(0)).isNull();
    assertThat(state.at(1).name()).isEqualTo("a2");
    assertThat(state.firstNode(node -> !node.name().equals("a2")).map(NodeState::name))
        .contains("b1");
    assertThat(state.firstNode(node -> false)).isEmpty();
  }

  @Test
  void holesAreShedOnlyWhenManyAndOutsideForks() {
    churn(5);
    snapshot.fork();
    churn(1000);
    assertThat(snapshot.unwrap(DeltaState.class)).containsSame(state);

    snapshot.commit();
    assertThat(snapshot.unwrap(DeltaState.class).orElseThrow().slotLimit()).isEqualTo(4);
  }

  @Test
  void anIndexIsDroppedOnlyOnceItHasLainIdle() {
    snapshot.fork();
    Topology idle = state.topology(Labels.HOSTNAME, NodeScope.ALL);
    Topology used = state.topology(Labels.ZONE, NodeScope.ALL);
    int version = state.version();

    churn(200);
    state.topology(Labels.ZONE, NodeScope.ALL);
    state.trim();

    assertThat(state.version()).isNotEqualTo(version);
    assertThat(state.topology(Labels.ZONE, NodeScope.ALL)).isSameAs(used);
    assertThat(state.topology(Labels.HOSTNAME, NodeScope.ALL)).isNotSameAs(idle);
  }

  @Test
  void trimmingKeepsTheColumnsOfResourcesThatNodesHave() {
    IntStream.range(0, 100).forEach(i -> state.free("example.com/r" + i));
    snapshot.addNode(Node.builder("gpu").allocatable("example.com/gpu", "2").build());

    state.trim();

    assertThat(state.free("example.com/gpu").on(state.node("gpu"))).isEqualTo(2);
  }

  @Test
  void aNewlyDeclaredTermChangesTheVersion() {
    Pod loner =
        Pod.builder("loner")
            .editSpec(
                spec ->
                    spec.awayFrom(PodAffinityTerm.of(LabelSelector.of("app", "web"), Labels.ZONE)))
            .build();
    int before = state.version();

    snapshot.forceAddPod(loner, "a1");

    assertThat(state.version()).isNotEqualTo(before);
    assertThat(state.declaredTerms()).containsExactlyElementsOf(DeclaredTerm.allOf(loner));
  }

  @Test
  void aSimulatedRunCountsAsAllItsPods() {
    Pod web = Pod.builder("web").label("app", "web").build();
    DomainCounts counts =
        state.pods(
            PodQuery.live(LabelSelector.of("app", "web"), "default"), Labels.ZONE, NodeScope.ALL);

    state.addSimulated(state.node("a1"), web, Workload.of(web, 5).pods(), 1, 3);

    assertThat(counts.get("a")).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4})
  void aRunWhoseRequestsOverflowIsRefused(int count) {
    Pod vast = Pod.builder("vast").requests("memory", "4Ei").build();
    List<Pod> pods = Workload.of(vast, count).pods();

    assertThatThrownBy(() -> state.addSimulated(state.node("a1"), vast, pods, 0, count))
        .hasMessageContaining(String.valueOf(Long.MAX_VALUE));
    assertThat(state.node("a1").podCount()).isZero();
  }

  @Test
  void aNominationHoldsRoomAgainstOthersOfNoHigherPriority() {
    Pod next = nominated("default", 5);
    Pod namesake = nominated("other", 5);
    snapshot.nominate(next);
    snapshot.nominate(namesake);

    assertThat(state.nominations().ahead(next, "a1")).containsExactly(namesake);
    assertThat(state.nominations().ahead(nominated("third", 6), "a1")).isEmpty();
    assertThat(state.nominations().ahead(next, "a2")).isEmpty();
  }

  @Test
  void theLabelIndexLosesNoChangeHoweverManyWait() {
    state.pods(PodQuery.live(LabelSelector.of("app", "db"), "default"), Labels.ZONE, NodeScope.ALL);
    Pod web = Pod.builder("web").label("app", "web").build();
    state.addSimulated(state.node("b1"), web, List.of(web), 0, 1);
    for (int i = 0; i < 70_000; i++) {
      state.addSimulated(state.node("a1"), web, List.of(web), 0, 1);
    }

    DomainCounts counts =
        state.pods(
            PodQuery.live(LabelSelector.of("app", "web"), "default"), Labels.ZONE, NodeScope.ALL);

    assertThat(List.of(counts.get("a"), counts.get("b"))).containsExactly(70_000, 1);
  }

  @Test
  void aNodeRemembersEachValueUnderItsOwnKey() {
    NodeState node = state.node("a1");
    List<Object> keys = Stream.generate(Object::new).limit(9).toList();

    for (Object key : keys) {
      assertThat(node.memo(key, Object.class, unused -> key)).isSameAs(key);
      assertThat(node.memo(key, Object.class, unused -> "derived again")).isSameAs(key);
    }
  }

  @Test
  void aRunWhoseTotalOverflowsIsRefused() {
    snapshot.addNode(Node.builder("vast").allocatable("memory", "7Ei").build());
    Pod pod = Pod.builder("p").requests("memory", "3Ei").build();

    assertThatThrownBy(
            () -> state.addSimulated(state.node("vast"), pod, List.of(pod, pod, pod), 0, 3))
        .hasMessageContaining("add up to more than");
  }
}
