package dev.headroom.predicates.internal.scores;

import dev.headroom.predicates.internal.Amounts;
import dev.headroom.predicates.internal.PluginArgs;
import dev.headroom.predicates.internal.Scoring;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** The score plugins of kube-scheduler's default profile, in its order, without ImageLocality. */
public final class DefaultScores {
  /** The weights other than 1. */
  public static final Map<String, Integer> WEIGHTS =
      Map.of(
          "TaintToleration", 3, "NodeAffinity", 2, "PodTopologySpread", 2, "InterPodAffinity", 2);

  private DefaultScores() {}

  public static Map<String, Scoring> all(PluginArgs args) {
    Map<String, Scoring> all = new LinkedHashMap<>();
    all.put("TaintToleration", new TaintScore());
    all.put("NodeAffinity", new NodeAffinityScore(args.addedPreferences));
    all.put("NodeResourcesFit", new AllocationScore(args.scoringStrategy));
    all.put("PodTopologySpread", new SpreadScore(args.defaultConstraints));
    all.put(
        "InterPodAffinity",
        new PodAffinityScore(args.hardPodAffinityWeight, args.ignorePreferredTermsOfExistingPods));
    all.put("NodeResourcesBalancedAllocation", new BalanceScore(args.balancedResources));
    return all;
  }

  /** Scales scores so that the highest becomes the best possible. Zeros stay. */
  static long[] scaleToHighest(long[] scores) {
    long highest = Arrays.stream(scores).max().orElse(0);
    if (highest > 0) {
      Arrays.setAll(scores, i -> Amounts.percent(scores[i], highest));
    }
    return scores;
  }
}
