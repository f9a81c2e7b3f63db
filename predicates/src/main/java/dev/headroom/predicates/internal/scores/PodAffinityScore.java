package dev.headroom.predicates.internal.scores;

import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.Weighted;
import dev.headroom.predicates.NodeScorer;
import dev.headroom.predicates.internal.Scorer;
import dev.headroom.predicates.internal.Scoring;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.DeclaredTerm;
import dev.headroom.snapshot.internal.DomainCounts;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeScope;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.PodQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Weighs a pod's preferences about placed pods, and their terms about it. */
record PodAffinityScore(int hardWeight, boolean ignoresPlacedPods) implements Scoring {
  /** Each pod counted in a node's domain adds the weight to the node. */
  private record Pull(long weight, String topologyKey, DomainCounts pods) {}

  @Override
  public @Nullable Scorer preScore(Pod pod, ClusterView view) {
    if (ignoresPlacedPods && pod.spec().preferredPods().isEmpty()) {
      return null;
    }
    Indexes cluster = Indexes.of(view);
    List<Pull> pulls = new ArrayList<>();
    for (Weighted<PodAffinityTerm> preference : pod.spec().preferredPods()) {
      String key = preference.term().topologyKey();
      PodQuery query = PodQuery.incoming(preference.term(), pod);
      pulls.add(new Pull(preference.weight(), key, cluster.pods(query, key, NodeScope.ALL)));
    }
    for (DeclaredTerm.Spread declared : cluster.termsSelecting(pod)) {
      DeclaredTerm term = declared.term();
      int weight = term.kind() == DeclaredTerm.Kind.AFFINITY ? hardWeight : term.weight();
      pulls.add(new Pull(weight, term.topologyKey(), declared.owners()));
    }
    pulls.removeIf(pull -> pull.weight() == 0 || pull.pods().size() == 0);
    return pulls.isEmpty()
        ? null
        : feasible -> stretch(Scorer.each(feasible, node -> sum(pulls, node)));
  }

  private static long sum(List<Pull> pulls, NodeState node) {
    long sum = 0;
    for (Pull pull : pulls) {
      sum += pull.weight() * pull.pods().get(node.label(pull.topologyKey()));
    }
    return sum;
  }

  private static long[] stretch(long[] scores) {
    long lowest = Arrays.stream(scores).min().orElse(0);
    long range = Arrays.stream(scores).max().orElse(0) - lowest;
    Arrays.setAll(
        scores,
        i ->
            range == 0
                ? 0
                : (long) (NodeScorer.MAX_SCORE * ((double) (scores[i] - lowest) / range)));
    return scores;
  }
}
