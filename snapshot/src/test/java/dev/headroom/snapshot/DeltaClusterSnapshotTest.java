package dev.headroom.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.index.PodQuery;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeltaClusterSnapshotTest extends SnapshotContract {
  @Override
  ClusterSnapshot empty() {
    return new DeltaClusterSnapshot();
  }

  @Test
  void shedsTheSlotsOfRemovedNodes() {
    ClusterSnapshot snapshot = empty();
    for (int i = 0; i < 1000; i++) {
      snapshot.addNode(Node.builder("n" + i).build());
      snapshot.removeNode("n" + i);
    }
    assertThat(snapshot.unwrap(DeltaState.class).orElseThrow().slotLimit()).isLessThan(100);
  }

  @Test
  void dropsIndexesOnceThereAreTooManyAndSaysSo() {
    DeltaState state = new DeltaState();
    Map<String, IntConsumer> questions =
        Map.of(
            "tallies",
                i ->
                    state.pods(
                        PodQuery.live(LabelSelector.of("app", "a" + i), "default"),
                        Labels.ZONE,
                        NodeScope.ALL),
            "unanchored tallies",
                i ->
                    state.pods(
                        PodQuery.live(
                            LabelSelector.of(List.of(Requirement.exists("k" + i))), "default"),
                        Labels.ZONE,
                        NodeScope.ALL),
            "topologies", i -> state.domains("key" + i, NodeScope.ALL),
            "columns", i -> state.free("example.com/r" + i));
    questions.forEach(
        (kind, ask) -> {
          int version = state.version();
          for (int i = 0; i < 10; i++) {
            ask.accept(i);
            state.trim();
          }
          assertThat(state.version()).as("a few %s are kept", kind).isEqualTo(version);
          for (int i = 0; i < 20_000 && state.version() == version; i++) {
            ask.accept(i);
            state.trim();
          }
          assertThat(state.version()).as("many %s are dropped", kind).isNotEqualTo(version);
        });
  }

  @Test
  void countsByAnyNumberOfLabelKeys() {
    ClusterSnapshot snapshot = empty();
    snapshot.addNode(Node.builder("n").build());
    IntStream.range(0, 40)
        .forEach(
            i -> snapshot.forceAddPod(Pod.builder("early" + i).label("key" + i, "x").build(), "n"));
    for (int i = 0; i < 40; i++) {
      snapshot.forceAddPod(Pod.builder("late" + i).label("key" + i, "x").build(), "n");
      PodQuery query = PodQuery.live(LabelSelector.of("key" + i, "x"), "default");
      assertThat(Indexes.of(snapshot).pods(query, Labels.HOSTNAME, NodeScope.ALL).get("n"))
          .isEqualTo(2);
    }
  }
}
