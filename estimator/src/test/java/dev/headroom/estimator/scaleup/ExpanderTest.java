package dev.headroom.estimator.scaleup;

import static dev.headroom.estimator.scaleup.Scenarios.EMPTY;
import static dev.headroom.estimator.scaleup.Scenarios.GPU;
import static dev.headroom.estimator.scaleup.Scenarios.copies;
import static dev.headroom.estimator.scaleup.Scenarios.group;
import static dev.headroom.estimator.scaleup.Scenarios.growth;
import static dev.headroom.estimator.scaleup.Scenarios.node;
import static dev.headroom.estimator.scaleup.Scenarios.plan;
import static dev.headroom.estimator.scaleup.Scenarios.planner;
import static dev.headroom.estimator.scaleup.Scenarios.pod;
import static dev.headroom.estimator.scaleup.Scenarios.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.predicates.CountingPlugin;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.NodeInfo;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpanderTest {
  /** Each group is the best by one measure. */
  private static ScaleUpPlan planWith(Expander... chain) {
    Workload extra =
        copies(1, pod("extra", "1").editSpec(spec -> spec.onNodesWith("pool", "roomy")));
    return plan(
        planner().expanders(List.of(chain)),
        EMPTY,
        request(
            List.of(copies(8, pod("web", "2").requests("memory", "2Gi")), extra),
            group("snug", "4").pricePerHour(1.0),
            group("roomy", "5").pricePerHour(1.0),
            group("huge", "64").pricePerHour(9.0),
            group("cheap", "3").pricePerHour(0.1),
            group("favoured", "7").priority(5),
            group("tiny", "1"),
            group("full", "4").maxSize(0)));
  }

  @ParameterizedTest
  @CsvSource({
    "least-waste, snug",
    "most-pods, roomy",
    "least-nodes, huge",
    "price, cheap",
    "priority, favoured"
  })
  void eachPicksByItsOwnMeasure(String name, String group) {
    ScaleUpPlan plan = planWith(Expander.named(name));

    assertThat(plan.decisions().get(0).chosen().group().name()).isEqualTo(group);
    assertThat(plan.isComplete()).isTrue();
  }

  @Test
  void aChainBreaksTiesAndSaysWhyEachGroupLost() {
    Expander shortName = Expander.of("short-name", option -> option.group().name().length());
    Decision first = planWith(shortName, Expander.LEAST_NODES).decisions().get(0);

    assertThat(first.chosen().group().name()).isEqualTo("huge");
    assertThat(first.rejected())
        .map(each -> each.group() + ", " + each.reason())
        .containsExactly(
            "snug, least-nodes: 4 against 1 for huge",
            "roomy, short-name: 5 against 4 for snug",
            "cheap, short-name: 5 against 4 for snug",
            "favoured, short-name: 8 against 4 for snug",
            "tiny, its nodes take none of the pods that are left",
            "full, node group full is at its maximum of 0");
  }

  @Test
  void leastWasteCountsAnIdleGpu() {
    Workload web = copies(1, pod("web", "4").requests("memory", "4Gi"));
    ScaleUpPlan plan =
        plan(
            EMPTY,
            request(web, group(node("gpu", "4").allocatable(GPU, "1")), group("plain", "6")));

    assertThat(growth(plan)).isEqualTo(Map.of("plain", 1));
  }

  @Test
  void movesOnToTheNextCheapestGroupAndReportsTheCost() {
    ScaleUpPlan plan =
        plan(
            EMPTY,
            request(
                copies(5, pod("web", "4")),
                group("dear", "4").pricePerHour(0.3),
                group("spot", "4").pricePerHour(0.1).maxSize(3)));

    assertThat(growth(plan)).isEqualTo(Map.of("spot", 3, "dear", 2));
    assertThat(plan.costPerHour()).hasValue(0.9);
    assertThat(plan.stoppedBy()).isEmpty();
  }

  @Test
  void groupsThatARoundDidNotTouchAreNotTriedAgain() {
    assertThat(checksWithGroups(40)).isLessThan(5 * checksWithGroups(10));
  }

  /** Counts the checks that get past the node selector, with a workload for each group. */
  private static int checksWithGroups(int count) {
    AtomicInteger checks = new AtomicInteger();
    CountingPlugin counter =
        new CountingPlugin() {
          @Override
          public String name() {
            return "Counter";
          }

          @Override
          public Verdict filter(Pod pod, NodeInfo node) {
            checks.incrementAndGet();
            return Verdict.FITS;
          }

          @Override
          public int copiesThatFit(Pod pod, NodeInfo node) {
            return Integer.MAX_VALUE;
          }
        };
    List<String> names = IntStream.range(0, count).mapToObj(i -> "g" + i).toList();
    ScaleUpPlan plan =
        plan(
            ScaleUpPlanner.builder(PredicateChecker.builder().plugin(counter).build()),
            EMPTY,
            request(
                names.stream()
                    .map(n -> copies(9, pod(n, "1").editSpec(s -> s.onNodesWith("pool", n))))
                    .toList(),
                names.stream().map(name -> group(name, "4")).toArray(NodeGroup.Builder[]::new)));
    assertThat(plan.newNodes()).hasSize(3 * count);
    return checks.get();
  }

  @Test
  void refusesAnUnknownNameAndANaN() {
    assertThatThrownBy(() -> Expander.named("random")).hasMessageContaining("least-waste");
    assertThatThrownBy(() -> planWith(Expander.of("broken", option -> Double.NaN)))
        .hasMessageContaining("broken gave NaN");
  }
}
