package dev.headroom.estimator.fixes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.Placement;
import dev.headroom.estimator.Preemption;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Replays each fix on the scanning snapshot, through the filters alone. */
class FixPropertyTest {
  private static final int SEEDS = Integer.getInteger("seeds", 300);
  private static final PredicateChecker CHECKER = PredicateChecker.standard();

  private static final AdmissionPolicy CLASSES =
      new AdmissionPolicy() {
        @Override
        public List<String> priorityClasses() {
          return List.of("1", "2", "3");
        }

        @Override
        public Pod admit(Pod original, Pod changed, Consumer<String> refused) {
          String name = changed.spec().priorityClassName();
          return name.isEmpty()
              ? changed
              : changed.toBuilder().editSpec(spec -> spec.priority(Integer.parseInt(name))).build();
        }
      };

  @Test
  void everyFixGivesThePodItsNode() {
    Set<Fix.Kind> kinds = EnumSet.noneOf(Fix.Kind.class);
    Set<Advice.Cause> causes = EnumSet.noneOf(Advice.Cause.class);
    for (int seed = 0; seed < SEEDS; seed++) {
      RandomCluster random = new RandomCluster(seed);
      Cluster cluster = random.cluster();
      List<Pod> pods = Stream.generate(() -> demanding(random)).limit(4).toList();
      NodeGroup group =
          NodeGroup.builder("new", random.node()).members(LabelSelector.NOTHING).build();
      ScaleUpRequest context =
          ScaleUpRequest.builder().groups(random.chance(0.5) ? List.of(group) : List.of()).build();
      ClusterSnapshot snapshot = DeltaClusterSnapshot.of(cluster);
      for (Advice advice :
          new FixFinder(CHECKER, Limits.DEFAULT, CLASSES).advise(snapshot, pods, context)) {
        String where = "seed " + seed + ", " + advice;
        ClusterSnapshot basic = BasicClusterSnapshot.of(cluster);
        if (CHECKER.findNode(basic, advice.pod()).isPresent()) {
          assertThat(advice.fixes()).as(where).isEmpty();
        }
        for (Advice.NearNode near : advice.nearest()) {
          assertThat(CHECKER.check(basic, advice.pod(), near.node())).as(where).isPresent();
          assertThat(near.lacks()).as(where).isNotEmpty();
          near.lacks().forEach(lack -> causes.add(lack.cause()));
        }
        for (Fix fix : advice.fixes()) {
          replay(BasicClusterSnapshot.of(cluster), fix, where);
          assertCutIsLeast(basic, fix, where);
          fix.steps().forEach(step -> kinds.add(step.kind()));
        }
      }
    }
    assertThat(EnumSet.complementOf(EnumSet.copyOf(kinds))).containsExactly(Fix.Kind.WAIT);
    assertThat(EnumSet.complementOf(EnumSet.copyOf(causes)))
        .isSubsetOf(Advice.Cause.DEVICES, Advice.Cause.OTHER);
  }

  private static Pod demanding(RandomCluster random) {
    String cpu = random.pick(List.of("0", "1", "2500m", "5", "7"));
    return random.pod().toBuilder().requests("cpu", cpu).build();
  }

  private static void replay(ClusterSnapshot snapshot, Fix fix, String where) {
    fix.newNodes().forEach(each -> snapshot.addNode(each.node(), each.daemons()));
    if (fix.steps().stream().anyMatch(step -> step.kind() == Fix.Kind.UNCORDON)) {
      Node node = snapshot.node(fix.node()).orElseThrow().node();
      snapshot.updateNode(node.toBuilder().unschedulable(false).build());
    }
    for (Placement move : fix.moves()) {
      Pod again = snapshot.removePod(move.pod().namespace(), move.pod().name()).replacement();
      assertThat(CHECKER.check(snapshot, again, move.node())).as(where).isEmpty();
      snapshot.forceAddPod(again, move.node());
    }
    for (Preemption preemption : fix.preemptions()) {
      for (Pod victim : preemption.victims()) {
        assertThat(victim.spec().priority()).as(where).isLessThan(fix.pod().spec().priority());
        snapshot.removePod(victim.namespace(), victim.name());
      }
    }
    assertThat(CHECKER.check(snapshot, fix.pod(), fix.node())).as(where).isEmpty();
  }

  /** Where only CPU is cut, no node takes more than the rounding of two containers gives up. */
  private static void assertCutIsLeast(ClusterSnapshot snapshot, Fix fix, String where) {
    if (fix.steps().size() == 1 && fix.steps().get(0).description().startsWith("lower the cpu")) {
      Pod more = fix.pod().toBuilder().requests("cpu", "2m").build();
      assertThat(CHECKER.findNode(snapshot, more)).as(where).isEmpty();
    }
  }
}
