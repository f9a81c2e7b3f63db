package dev.headroom.estimator.preemption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.RandomRules;
import dev.headroom.estimator.TestCheckers;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.reference.NaivePreemption;
import dev.headroom.reference.NaiveReference;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.testkit.PlanReplay;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/**
 * The scheduler's quirks about terminating pods, empty spread selectors and volume binding are left
 * to the comparison with the real one.
 */
class PreemptionPropertyTest {
  private static final int MOST = 40;

  private static PredicateChecker checker(RandomCluster random) {
    PredicateChecker.Builder builder = PredicateChecker.builder().disable("VolumeBinding");
    if (random.chance(0.3)) {
      builder.plugin(new RandomRules(random));
    }
    return (random.chance(0.15) ? builder.plugin(TestCheckers.COUNTING) : builder).build();
  }

  /** Returns a cluster that is nearly full, with few start times so that nodes often tie. */
  private static Cluster crowded(RandomCluster random) {
    Cluster plain = random.cluster(random.between(1, 12));
    List<Pod> pods = new ArrayList<>(plain.pods().stream().filter(Pod::isPending).toList());
    for (Node node : plain.nodes()) {
      for (int count = random.between(1, 6); count > 0; count--) {
        Instant start = random.chance(0.2) ? null : Instant.ofEpochSecond(random.between(1, 4));
        pods.add(
            random.pod().toBuilder()
                .nodeName(node.name())
                .status(
                    new PodStatus(
                        PodStatus.Phase.RUNNING, false, "", null, null, null, null, false, start))
                .build());
      }
    }
    ClusterObjects.Builder objects = plain.objects().toBuilder();
    for (int i = random.between(-1, 3); i > 0; i--) {
      LabelSelector selector =
          random.pick(
              List.of(
                  LabelSelector.of("app", "web"),
                  LabelSelector.of("rev", "1"),
                  LabelSelector.EVERYTHING));
      objects.add(new DisruptionBudget("default", "budget-" + i, selector, random.between(0, 2)));
    }
    return new Cluster(plain.nodes(), pods, objects.build(), List.of());
  }

  private static Pod preemptor(RandomCluster random) {
    return random.pod().toBuilder()
        .editSpec(
            spec ->
                spec.priority(random.between(1, 3))
                    .requests("cpu", random.pick(List.of("100m", "1", "2"))))
        .build();
  }

  private static boolean isPlainSpread(Pod pod) {
    return pod.spec().spreadConstraints().stream()
        .noneMatch(each -> each.selector().equals(LabelSelector.EVERYTHING));
  }

  private static NaivePreemption.Choice choice(Preemption preemption) {
    return new NaivePreemption.Choice(
        preemption.node(), preemption.victims(), preemption.budgetViolations());
  }

  @Property(seed = "1", tries = 700)
  void countsAndVictimsEqualTheNaiveOnes(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = crowded(random);
    PredicateChecker checker = checker(random);
    ClusterSnapshot delta = DeltaClusterSnapshot.of(cluster);
    // Several pods ask one snapshot, whose index must follow the forks of those before.
    for (int round = 0; round < 3; round++) {
      Pod pod = preemptor(random);
      if (!isPlainSpread(pod)) {
        continue;
      }
      ClusterSnapshot basic = BasicClusterSnapshot.of(cluster);
      NaivePreemption naive = new NaivePreemption(checker);
      if (checker.findNode(basic, pod).isEmpty()) {
        assertThat(
                new PreemptionFinder(checker).find(delta, pod).map(PreemptionPropertyTest::choice))
            .isEqualTo(naive.choose(basic, pod, List.of()));
      }
      if (!pod.spec().podAffinity().isEmpty()) {
        continue;
      }
      List<NaivePreemption.Choice> choices = new ArrayList<>();
      List<Pod> gone = new ArrayList<>();
      int count = 0;
      for (; count < MOST; count++) {
        Pod next = NaiveReference.replica(pod, count);
        Optional<String> node = checker.findNode(basic, next);
        if (node.isEmpty()) {
          Optional<NaivePreemption.Choice> chosen = naive.choose(basic, next, gone);
          if (chosen.isEmpty()) {
            break;
          }
          choices.add(chosen.get());
          gone.addAll(chosen.get().victims());
          chosen
              .get()
              .victims()
              .forEach(victim -> basic.removePod(victim.namespace(), victim.name()));
          node = chosen.map(NaivePreemption.Choice::node);
        }
        basic.forceAddPod(next, node.get());
      }
      ReplicaEstimate estimate =
          new ReplicaEstimator(checker.preempting(), Limits.DEFAULT.withMaxReplicas(MOST))
              .estimate(delta, pod);
      assertThat(estimate.preemptions()).map(PreemptionPropertyTest::choice).isEqualTo(choices);
      assertThat(estimate.replicas()).isEqualTo(count);
      Statistics.label("preempts").collect(!choices.isEmpty());
    }
    Statistics.label("preempts").coverage(seen -> seen.check(true).percentage(share -> share > 30));
  }

  @Property(seed = "2", tries = 600)
  void anOutageReplaysAndLosesNoVictim(@ForAll long seed) {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = crowded(random);
    PredicateChecker checker = checker(random);
    if (!cluster.pods().stream().allMatch(PreemptionPropertyTest::isPlainSpread)) {
      return;
    }
    OutageReport report =
        new OutageSimulator(checker.preempting())
            .each(DeltaClusterSnapshot.of(cluster), Labels.HOSTNAME);
    PlanReplay.on(cluster, checker).assertReplays(report);
  }
}
