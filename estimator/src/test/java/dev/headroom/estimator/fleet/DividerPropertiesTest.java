package dev.headroom.estimator.fleet;

import static dev.headroom.estimator.fleet.DividerTest.each;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.estimator.fleet.Webster.Party;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DividerPropertiesTest {
  private static Map<String, Integer> counts(Random random, int clusters, int bound) {
    return each(
        IntStream.range(0, clusters)
            .map(i -> random.nextInt(4) == 0 ? 0 : random.nextInt(bound))
            .toArray());
  }

  private static int sum(Map<String, Integer> counts) {
    return counts.values().stream().mapToInt(Integer::intValue).sum();
  }

  @Property(seed = "1", tries = 1000)
  void divisionsSumToTheTargetWithinCapacityAndScaleSteadily(@ForAll long seed) {
    Random random = new Random(seed);
    int clusters = 1 + random.nextInt(6);
    Map<String, Integer> available = counts(random, clusters, 30);
    Map<String, Integer> previous = counts(random, clusters, 15);
    Map<String, Integer> scores = counts(random, clusters, 9);
    scores.replaceAll((name, score) -> score + 1);
    int room = sum(available) + sum(previous);
    int replicas = random.nextInt(room + 5);
    for (Divider divider :
        List.of(Divider.dynamicWeights(), Divider.aggregated(), Divider.scored(scores))) {
      Division steady = divider.scale(replicas, available, previous);
      for (Division division : List.of(steady, divider.reschedule(replicas, available, previous))) {
        assertThat(division.shortfall()).isEqualTo(Math.max(0, replicas - room));
        assertThat(sum(division.assigned())).isEqualTo(replicas > room ? sum(previous) : replicas);
        division
            .assigned()
            .forEach(
                (name, count) ->
                    assertThat(count).isBetween(0, available.get(name) + previous.get(name)));
      }
      int direction = Integer.compare(replicas, sum(previous));
      steady
          .assigned()
          .forEach(
              (name, count) ->
                  assertThat(Integer.compare(count, previous.get(name))).isIn(0, direction));
    }
  }

  @Property(seed = "1", tries = 500)
  void staticWeightsSumToTheTargetAndShrinkNoClusterOnTheWayUp(@ForAll long seed) {
    Random random = new Random(seed);
    Map<String, Integer> weights = counts(random, 1 + random.nextInt(6), 200);
    Divider divider = Divider.staticWeights(weights).forUid(Long.toString(seed));
    int replicas = random.nextInt(50);
    int more = replicas + random.nextInt(4);
    Map<String, Integer> before = divider.divide(replicas, weights).assigned();
    Map<String, Integer> after = divider.scale(more, weights, before).assigned();
    assertThat(sum(before)).isEqualTo(replicas);
    assertThat(sum(after)).isEqualTo(more);
    after.forEach((name, count) -> assertThat(count).isGreaterThanOrEqualTo(before.get(name)));
  }

  @Property(seed = "1", tries = 1000)
  void bisectionEqualsSeatBySeat(@ForAll long seed) {
    Random random = new Random(seed);
    List<Party> parties = new ArrayList<>();
    Map<String, Integer> seats = new HashMap<>();
    for (int i = random.nextInt(6); i >= 0; i--) {
      int least = random.nextInt(3);
      double weight = random.nextBoolean() ? random.nextInt(10) : random.nextDouble() * 10;
      parties.add(new Party("c" + i, weight, least, least + random.nextInt(40)));
      seats.put("c" + i, least);
    }
    Comparator<String> names =
        random.nextBoolean() ? Comparator.naturalOrder() : Comparator.reverseOrder();
    Comparator<Party> next =
        Comparator.comparingDouble(
                (Party party) -> -party.weight() / (2 * seats.get(party.name()) + 1))
            .thenComparing(party -> seats.get(party.name()))
            .thenComparing(Party::name, names);
    for (int i = random.nextInt(80); i > 0; i--) {
      parties.stream()
          .filter(party -> party.weight() > 0 && seats.get(party.name()) < party.most())
          .min(next)
          .ifPresent(party -> seats.merge(party.name(), 1, Integer::sum));
    }
    assertThat(Webster.apportion(sum(seats), parties, names)).isEqualTo(seats);
  }
}
