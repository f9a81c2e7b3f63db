package dev.headroom.estimator;

import dev.headroom.core.Pod;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.CountingPlugin;
import dev.headroom.predicates.FilterPlugin;
import dev.headroom.predicates.PreFilterPlugin;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.NodeInfo;
import java.util.List;
import java.util.function.BiFunction;

/** The kinds of profile that send the estimators down different paths. */
public final class TestCheckers {
  /** Reads names, so no shortcut may touch it: a node takes no two pods whose names end alike. */
  public static final FilterPlugin FILTER_ONLY =
      plugin(
          "LastDigit",
          (pod, node) -> {
            String digit = pod.name().substring(pod.name().length() - 1);
            boolean clash =
                node.pods().stream()
                    .anyMatch(other -> !other.isDaemon() && other.name().endsWith(digit));
            return clash || (digit.equals("3") && node.podCount() == 0)
                ? Verdict.refuse("same last digit")
                : Verdict.FITS;
          });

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

  /** A plugin that only filters, and so promises nothing. */
  public static FilterPlugin plugin(String name, BiFunction<Pod, NodeInfo, Verdict> filter) {
    return new FilterPlugin() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Verdict filter(Pod pod, NodeInfo node) {
        return filter.apply(pod, node);
      }
    };
  }

  public static PreFilterPlugin preFilter(
      String name, BiFunction<Pod, ClusterView, PreFilterResult> preFilter) {
    return new PreFilterPlugin() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public PreFilterResult preFilter(Pod pod, ClusterView cluster) {
        return preFilter.apply(pod, cluster);
      }
    };
  }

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
}
