package dev.headroom.estimator.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DividerTest {
  private static final Divider DYNAMIC = Divider.dynamicWeights();
  private static final Divider AGGREGATED = Divider.aggregated();

  /** Gives the counts to clusters a, b, c and so on. */
  static Map<String, Integer> each(int... counts) {
    Map<String, Integer> map = new LinkedHashMap<>();
    for (int count : counts) {
      map.put(Character.toString('a' + map.size()), count);
    }
    return map;
  }

  private static Division of(int... counts) {
    return new Division(each(counts), 0);
  }

  @Test
  void duplicatesWhateverTheCapacity() {
    assertThat(Divider.duplicated().divide(5, each(0, 9))).isEqualTo(of(5, 5));
  }

  @Test
  void staticWeightsIgnoreCapacityAndHistory() {
    assertThat(Divider.staticWeights(each(1, 2)).scale(9, each(0, 0, 50), each(4, 0, 4)))
        .isEqualTo(of(3, 6, 0));
    assertThat(Divider.staticWeights(each(1, 3)).divide(9, each(0, 0))).isEqualTo(of(2, 7));
  }

  @Test
  void staticWeightsAreEqualWhenNoCandidateHasOne() {
    assertThat(Divider.staticWeights(Map.of("gone", 3)).divide(4, each(1, 9))).isEqualTo(of(2, 2));
  }

  @Test
  void growingFromFiveToSixShrinksNoCluster() {
    Divider divider = Divider.staticWeights(each(170, 110, 60));
    assertThat(divider.divide(5, each(9, 9, 9))).isEqualTo(of(2, 2, 1));
    assertThat(divider.scale(6, each(9, 9, 9), each(2, 2, 1))).isEqualTo(of(3, 2, 1));
    assertThat(DYNAMIC.scale(6, each(170, 110, 60), each(2, 2, 1))).isEqualTo(of(3, 2, 1));
  }

  @Test
  void tiesGoToFewerSeatsAndThenByNameOrUid() {
    assertThat(Divider.staticWeights(each(3, 1)).divide(2, each(0, 0))).isEqualTo(of(1, 1));
    assertThat(DYNAMIC.divide(3, each(5, 5))).isEqualTo(of(2, 1));
    assertThat(DYNAMIC.forUid("").divide(3, each(5, 5))).isEqualTo(of(2, 1));
    // FNV-1a gives 0xe40c292c for "a" and 0xe70c2de5 for "b".
    assertThat(DYNAMIC.forUid("a").divide(3, each(5, 5))).isEqualTo(of(2, 1));
    assertThat(DYNAMIC.forUid("b").divide(3, each(5, 5))).isEqualTo(of(1, 2));
  }

  @Test
  void dynamicWeightsScaleSteadilyOrAfresh() {
    assertThat(DYNAMIC.divide(12, each(18, 12, 6))).isEqualTo(of(6, 4, 2));
    assertThat(DYNAMIC.scale(12, each(0, 2, 4), each(6, 0, 0))).isEqualTo(of(6, 2, 4));
    assertThat(DYNAMIC.scale(6, each(99, 0, 0), each(2, 4, 6))).isEqualTo(of(1, 2, 3));
    assertThat(DYNAMIC.scale(12, each(99, 0, 0), each(2, 4, 6))).isEqualTo(of(2, 4, 6));
    assertThat(DYNAMIC.reschedule(6, each(0, 6, 6), each(6, 0, 0))).isEqualTo(of(2, 2, 2));
  }

  @Test
  void aggregatesOnAsFewClustersAsWillDo() {
    assertThat(AGGREGATED.divide(12, each(6, 8, 14))).isEqualTo(of(0, 0, 12));
    assertThat(AGGREGATED.divide(12, each(6, 8, 10))).isEqualTo(of(0, 5, 7));
    assertThat(AGGREGATED.scale(5, each(4, 50, 0), each(1, 0, 0))).isEqualTo(of(5, 0, 0));
    assertThat(AGGREGATED.scale(6, each(9, 9, 9), each(4, 8, 0))).isEqualTo(of(0, 6, 0));
    assertThat(AGGREGATED.reschedule(5, each(4, 50, 0), each(1, 0, 0))).isEqualTo(of(0, 5, 0));
  }

  @Test
  void replacesTheReplicasOfAClusterThatLeft() {
    assertThat(DYNAMIC.scale(6, each(4, 4), Map.of("a", 2, "gone", 4))).isEqualTo(of(4, 2));
  }

  @Test
  void refusesWithTheShortfallAndChangesNothing() {
    assertThat(DYNAMIC.scale(10, each(1, 2), each(3, 0))).isEqualTo(new Division(each(3, 0), 4));
    assertThat(AGGREGATED.divide(10, each(1, 2)).shortfall()).isEqualTo(7);
    assertThat(Divider.duplicated().divide(3, Map.of()).shortfall()).isEqualTo(3);
    assertThat(Divider.scored(each(1, 0)).divide(5, each(2, 99)).shortfall()).isEqualTo(3);
  }

  @Test
  void scoresAreCappedByWhatFits() {
    Divider divider = Divider.scored(Map.of("a", 0.8, "b", 0.1, "c", 0.1));
    assertThat(divider.divide(10, each(99, 99, 99))).isEqualTo(of(8, 1, 1));
    assertThat(divider.divide(10, each(4, 99, 99))).isEqualTo(of(4, 3, 3));
    assertThat(divider.scale(10, each(99, 99, 99), each(8, 0, 0))).isEqualTo(of(8, 1, 1));
  }

  @Test
  void anUnscoredClusterLosesItsReplicasFirst() {
    assertThat(Divider.scored(each(1, 0)).scale(5, each(9, 9), each(3, 4))).isEqualTo(of(3, 2));
  }

  @Test
  void movesUnschedulableReplicasToOtherClusters() {
    assertThat(DYNAMIC.moveUnschedulable(8, each(50, 3), each(5, 3), each(2, 0)))
        .isEqualTo(of(3, 5));
    assertThat(DYNAMIC.moveUnschedulable(8, each(50, 1), each(5, 3), each(2, 0)))
        .isEqualTo(new Division(each(5, 3), 1));
    assertThatThrownBy(() -> Divider.duplicated().moveUnschedulable(1, each(1), each(1), each(1)))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void followsScoresOnlyPastTheThreshold() {
    Divider divider = Divider.scored(each(150, 100));
    assertThat(divider.followScores(10, each(9, 9), each(5, 5), each(100, 100), 0.5))
        .isEqualTo(of(5, 5));
    assertThat(divider.followScores(10, each(9, 9), each(5, 5), each(100, 100), 0.49))
        .isEqualTo(of(6, 4));
  }

  @Test
  void dividesTheLargestCounts() {
    int most = Integer.MAX_VALUE;
    assertThat(DYNAMIC.divide(most, each(most, most))).isEqualTo(of(1 << 30, (1 << 30) - 1));
    assertThat(DYNAMIC.reschedule(most, each(most, 0), each(most, 0))).isEqualTo(of(most, 0));
  }

  @Test
  void refusesWrongNumbers() {
    assertThatThrownBy(() -> DYNAMIC.divide(1, each(-1)))
        .hasMessageContaining("available replicas of a");
    assertThatThrownBy(() -> DYNAMIC.divide(-1, each(1)))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> Divider.staticWeights(each(-1))).hasMessageContaining("weight of a");
    assertThatThrownBy(() -> Divider.scored(Map.of("a", Double.NaN))).hasMessageContaining("NaN");
  }

  @Test
  void aThresholdOfZeroFollowsEveryChangeOfScore() {
    Divider divider = Divider.scored(each(4, 1));

    assertThat(divider.followScores(10, each(9, 9), each(5, 5), each(4, 1), 0)).isEqualTo(of(5, 5));
    assertThat(divider.followScores(10, each(9, 9), each(5, 5), each(4, 2), 0)).isEqualTo(of(8, 2));
  }
}
