package dev.headroom.estimator;

import dev.headroom.core.Pod;
import dev.headroom.predicates.CountingPlugin;
import dev.headroom.predicates.FilterPlugin;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.testkit.RandomCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The kinds of profile that send the estimators down different paths. */
public final class TestCheckers {
  /** Reads names, so no shortcut may touch it: a node takes no two pods whose names end alike. */
  public static final FilterPlugin FILTER_ONLY =
      new FilterPlugin() {
        @Override
        public String name() {
          return "LastDigit";
        }

        @Override
        public Verdict filter(Pod pod, NodeInfo node) {
          String digit = pod.name().substring(pod.name().length() - 1);
          boolean clash =
              node.pods().stream()
                  .anyMatch(other -> !other.isDaemon() && other.name().endsWith(digit));
          return clash || (digit.equals("3") && node.podCount() == 0)
              ? Verdict.refuse("same last digit")
              : Verdict.FITS;
        }
      };

  /** At most three pods of one revision on a node. */
  public static final CountingPlugin COUNTING =
      new CountingPlugin() {
        @Override
        public String name() {
          return "ThreePerRevision";
        }

        @Override
        public Verdict filter(Pod pod, NodeInfo node) {
          return copiesThatFit(pod, node) > 0 ? Verdict.FITS : Verdict.refuse("three already");
        }

        @Override
        public int copiesThatFit(Pod pod, NodeInfo node) {
          return 3
              - (int)
                  node.pods().stream()
                      .filter(other -> other.labels().get("rev").equals(pod.labels().get("rev")))
                      .count();
        }
      };

  private TestCheckers() {}

  public static PredicateChecker pick(RandomCluster random) {
    return switch (random.between(0, 9)) {
      case 0, 1 -> PredicateChecker.builder().plugin(FILTER_ONLY).build();
      case 2 -> PredicateChecker.builder().plugin(COUNTING).build();
      case 3 ->
          PredicateChecker.builder()
              .plugin(COUNTING)
              .disable(random.pick(List.of("NodeResourcesFit", "NodeAffinity", "TaintToleration")))
              .build();
      case 4, 5 -> new RandomScheduling(random).checker(1);
      default -> PredicateChecker.standard();
    };
  }

  /** Time that runs out at a given look at the clock, so that a test does not depend on speed. */
  public static Limits timeFor(int looks) {
    AtomicLong ticks = new AtomicLong();
    return Limits.DEFAULT.withMaxTime(
        Duration.ofSeconds(looks), () -> Instant.ofEpochSecond(ticks.getAndIncrement()));
  }

  /** Everything that a question could leave behind in a snapshot, indexes included. */
  public static List<Object> stateOf(ClusterSnapshot snapshot, Pod probe) {
    List<Object> state =
        new ArrayList<>(
            List.of(snapshot.forkDepth(), snapshot.nominatedPods(), snapshot.objects()));
    snapshot.nodes().forEach(node -> state.add(List.of(node.node(), node.pods())));
    state.add(PredicateChecker.standard().explain(snapshot, probe));
    return state;
  }
}
