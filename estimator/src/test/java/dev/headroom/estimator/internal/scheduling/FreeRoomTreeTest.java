package dev.headroom.estimator.internal.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FreeRoomTreeTest {
  /** Most demands fit few nodes or none, so that branches get tightened and then skipped. */
  @Property(seed = "1", tries = 12)
  void theTreeFindsWhatAScanFinds(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    int count = random.pick(List.of(16, 17, 256, 257, 700));
    ClusterSnapshot snapshot = new DeltaClusterSnapshot();
    int[][] free = new int[count][];
    BitSet excluded = new BitSet();
    for (int i = 0; i < count; i++) {
      int cpu = random.between(1, 100);
      free[i] = new int[] {cpu, random.between(1, 101 - cpu)};
      snapshot.addNode(
          Node.builder("n" + i).allocatable("cpu", cpu + "m", "memory", "" + free[i][1]).build());
      excluded.set(i, random.chance(0.1));
    }
    try (Simulation simulation =
        new Simulation(snapshot, PredicateChecker.standard(), new Deadline(Limits.DEFAULT))) {
      FreeRoomTree candidates = new FreeRoomTree(simulation.state(), simulation.slots());
      for (int question = 0; question < 200; question++) {
        int cpu = random.between(1, 90);
        // Memory joins late, when the tree has bounds for CPU alone.
        int memory = question < 30 ? 0 : random.between(1, 90);
        int from = random.between(0, count);
        Pod pod = Pod.builder("p").requests("cpu", cpu + "m", "memory", "" + memory).build();
        int expected =
            IntStream.range(from, count)
                .filter(i -> !excluded.get(i) && free[i][0] >= cpu && free[i][1] >= memory)
                .findFirst()
                .orElse(-1);

        assertThat(candidates.next(from, candidates.demandOf(simulation.prepare(pod)), excluded))
            .isEqualTo(expected);
      }
    }
  }
}
