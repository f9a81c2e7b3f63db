package dev.headroom.estimator.internal.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.predicates.internal.framework.Profile;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** A picker that samples, against scoring every node from scratch. */
class ShortlistTest {
  @Property(tries = 15, seed = "1")
  void itPicksAmongTheMostPromisingNodesAndMissesNone(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    PredicateChecker checker = PredicateChecker.standard();
    ClusterSnapshot snapshot =
        DeltaClusterSnapshot.of(random.cluster(BestScore.ALWAYS_SCORED + 20));
    try (Simulation simulation = new Simulation(snapshot, checker, new Deadline(Limits.DEFAULT))) {
      BestScore picker = BestScore.sampling(simulation, 0, null);
      for (int i = 0; i < 30; i++) {
        Pod pod = random.pod().named("probe-" + i);
        List<String> feasible = checker.explain(snapshot, pod).feasibleNodes();
        List<String> promising =
            feasible.stream()
                .sorted(Comparator.comparingLong(name -> -localScore(simulation, name)))
                .limit(Shortlist.suits(pod) ? Shortlist.SIZE : feasible.size())
                .toList();

        PodCheck check = simulation.prepare(pod);
        int slot = picker.search(check, any -> true).next(check);

        assertThat(slot == NodePicker.NONE).isEqualTo(feasible.isEmpty());
        if (slot != NodePicker.NONE) {
          assertThat(simulation.at(slot).name()).isIn(promising);
          snapshot.forceAddPod(pod, simulation.at(slot).name());
        }
        if (random.chance(0.3)) {
          snapshot.removeNode(random.pick(snapshot.nodes()).name());
        }
      }
    }
  }

  private static long localScore(Simulation simulation, String node) {
    long total = 0;
    for (Profile.Step step : Profile.of(simulation.checker()).scorers(Shortlist.TYPICAL)) {
      Scorer scorer = step.plugin().preScore(Shortlist.TYPICAL, simulation.state());
      if (scorer != null && scorer.local() != null) {
        total += step.weight() * scorer.scores(List.of(simulation.state().node(node)))[0];
      }
    }
    return total;
  }
}
