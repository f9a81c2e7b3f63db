package dev.headroom.estimator.internal.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.PodGroup;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupingTest {
  private final Pod.Builder pod =
      Pod.builder("p")
          .editSpec(
              spec ->
                  spec.awayFrom(
                      PodAffinityTerm.of(LabelSelector.of("app", "Aa"), Labels.HOSTNAME)));

  private static List<PodGroup> group(Pod... pods) {
    try (Simulation simulation =
        new Simulation(
            new DeltaClusterSnapshot(),
            PredicateChecker.standard(),
            new Deadline(Limits.DEFAULT))) {
      return simulation.group(List.of(pods), List.of());
    }
  }

  @Test
  void aLabelThatASelectorReadsSetsPodsApartEvenIfItsValuesHashAlike() {
    assertThat(group(pod.label("app", "Aa").build(), pod.name("q").label("app", "BB").build()))
        .hasSize(2);
  }

  @Test
  void aLabelThatNothingReadsDoesNot() {
    assertThat(group(pod.label("index", "0").build(), pod.name("q").label("index", "1").build()))
        .hasSize(1);
  }
}
