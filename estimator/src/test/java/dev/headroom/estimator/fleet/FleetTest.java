package dev.headroom.estimator.fleet;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.core.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FleetTest {
  private static final Workload WEB =
      Workload.of(Pod.builder("web").requests("cpu", "1").build(), 2);
  private static final Owner DEPLOYMENT = new Owner("Deployment", "web");
  private static final CapacityEstimator BROKEN =
      (pod, assumed, timeLeft) -> {
        throw new IllegalStateException("down\nforged line");
      };

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private static Member member(String name, int cpus) {
    Resources allocatable = Resources.of("cpu", "" + cpus, "pods", "110");
    return Member.of(
        name, new ResourceSummary(allocatable, Resources.NONE, Resources.NONE, List.of()));
  }

  private static CapacityEstimator answering(int answer) {
    return new CapacityEstimator() {
      @Override
      public int maxReplicas(Pod pod, List<Workload> assumed, Duration timeLeft) {
        return answer;
      }

      @Override
      public int unschedulableReplicas(
          String namespace, Owner workload, Duration threshold, Duration timeLeft) {
        return answer;
      }
    };
  }

  private Fleet fleet(Member... members) {
    return Fleet.of(List.of(members), threads, Duration.ofMinutes(1));
  }

  @Test
  void takesTheLowestValidAnswerOfEachCluster() {
    List<Availability> all =
        fleet(
                member("a", 8).withAccurate(answering(5)),
                member("b", 8).withAccurate(answering(20)),
                member("c", 8).withAccurate(answering(5)).with("latency", answering(3)),
                member("d", 8).with("latency", answering(CapacityEstimator.UNAUTHENTIC)),
                member("e", 8).withAccurate(answering(-7)),
                member("f", 8).withAccurate(answering(CapacityEstimator.UNAUTHENTIC)),
                member("g", 8).withAccurate(BROKEN))
            .available(Demand.replicasOf(WEB));
    assertThat(all).extracting(Availability::count).containsExactly(5, 8, 3, 8, 0, 8, 8);
    assertThat(all)
        .extracting(Availability::source)
        .containsExactly(
            "accurate", "accurate", "accurate", "summary", "accurate", "summary", "summary");
    assertThat(all.subList(0, 2))
        .extracting(Availability::limitedBy)
        .containsExactly("accurate", "summary");
    assertThat(all).extracting(each -> each.errors().size()).containsExactly(0, 0, 0, 0, 0, 1, 1);
  }

  @Test
  void asksAllClustersAtOnce() {
    CompletableFuture<Integer> secondWasAsked = new CompletableFuture<>();
    Fleet fleet =
        fleet(
            member("a", 8).withAccurate((pod, assumed, left) -> secondWasAsked.join()),
            member("b", 8)
                .withAccurate((pod, assumed, left) -> secondWasAsked.complete(3) ? 4 : 0));
    assertThat(Availability.counts(fleet.available(Demand.replicasOf(WEB))))
        .containsExactly(entry("a", 3), entry("b", 4));
  }

  @Test
  void requirementsMayDifferPerCluster() {
    Workload larger = Workload.of(Pod.builder("web").requests("cpu", "4").build(), 2);
    Demand demand = Demand.replicasOf(WEB).overriddenIn("b", List.of(larger));
    assertThat(fleet(member("a", 8), member("b", 8)).available(demand))
        .extracting(Availability::count)
        .containsExactly(8, 2);
  }

  @Test
  void twentyWorkloadsInQuickSuccessionPutTwoOnEachTwoCpuCluster() {
    Cluster cluster =
        Cluster.of(List.of(Node.builder("n").allocatable("cpu", "2").build()), List.of());
    ClusterMirror mirror = ClusterMirror.of(cluster);
    // The roomy summary of b leaves the counting to its accurate estimator.
    Fleet fleet =
        fleet(
            Member.of("a", mirror.summary()),
            member("b", 99).withAccurate(AccurateEstimator.of(mirror)));
    Workload one = Workload.of(WEB.template(), 1);
    Demand demand = Demand.replicasOf(one);
    List<String> chosen = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      Division division =
          Divider.dynamicWeights().divide(1, Availability.counts(fleet.available(demand)));
      for (String name : List.of("a", "b")) {
        if (division.assigned().get(name) == 1) {
          chosen.add(name);
          demand = demand.assuming(name, List.of(one));
        }
      }
    }
    assertThat(chosen).containsExactly("a", "b", "a", "b");
  }

  @Test
  void theUnschedulableCountIsAllOrNothing() {
    Fleet fleet =
        fleet(
            member("a", 1).withAccurate(answering(2)),
            member("b", 1).withAccurate(BROKEN),
            member("c", 1));
    assertThat(fleet.unschedulable(List.of("a"), "default", DEPLOYMENT, Duration.ZERO))
        .containsExactly(entry("a", 2));
    assertThatThrownBy(
            () -> fleet.unschedulable(List.of("a", "b"), "default", DEPLOYMENT, Duration.ZERO))
        .isInstanceOf(EstimateException.class)
        .hasMessageContaining("1 of 2 estimators failed, first b");
    assertThatThrownBy(
            () -> fleet.unschedulable(List.of("a", "c"), "default", DEPLOYMENT, Duration.ZERO))
        .hasMessage("c has no accurate estimator");
  }

  @Test
  void refusesTwoMembersOfOneName() {
    assertThatThrownBy(() -> fleet(member("a", 1), member("a", 2)))
        .hasMessage("two members are named a");
  }

  @Test
  void anEstimatorThatCannotCountSetsDoesNotVetoThem() {
    List<Availability> all =
        fleet(member("a", 8).with("latency", answering(1))).available(Demand.setsOf(List.of(WEB)));

    assertThat(all).containsExactly(new Availability("a", Map.of("summary", 4), Map.of()));
  }

  @Test
  void anInterruptCancelsTheQuestionAndStaysSet() {
    Thread caller = Thread.currentThread();
    CompletableFuture<Integer> late = new CompletableFuture<>();
    Fleet fleet =
        fleet(
            member("a", 8)
                .withAccurate(
                    (pod, assumed, left) -> {
                      caller.interrupt();
                      return late.join();
                    }));

    assertThatThrownBy(() -> fleet.available(Demand.replicasOf(WEB)))
        .isInstanceOf(CancellationException.class);
    late.complete(1);
    assertThat(Thread.interrupted()).isTrue();
  }
}
