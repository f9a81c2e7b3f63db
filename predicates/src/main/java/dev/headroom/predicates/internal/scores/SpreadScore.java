package dev.headroom.predicates.internal.scores;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.predicates.NodeScorer;
import dev.headroom.predicates.internal.Amounts;
import dev.headroom.predicates.internal.DefaultConstraints;
import dev.headroom.predicates.internal.Scorer;
import dev.headroom.predicates.internal.Scoring;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.DomainCounts;
import dev.headroom.snapshot.internal.Indexes;
import dev.headroom.snapshot.internal.NodeScope;
import dev.headroom.snapshot.internal.NodeState;
import dev.headroom.snapshot.internal.PodQuery;
import dev.headroom.snapshot.internal.Run;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prefers the domains with the fewest matching pods, under {@code ScheduleAnyway} constraints. */
record SpreadScore(DefaultConstraints defaults) implements Scoring {
  private static final long IGNORED = -1;

  @Override
  public @Nullable Scorer preScore(Pod pod, ClusterView view) {
    List<SpreadConstraint> constraints = defaults.of(pod, false, view.objects());
    if (constraints.isEmpty()) {
      return null;
    }
    List<String> keys =
        defaults.system() && pod.spec().spreadConstraints().isEmpty()
            ? List.of()
            : constraints.stream().map(SpreadConstraint::topologyKey).toList();
    NodeScope labelled = new NodeScope(Labels.NONE, null, null, keys);
    return feasible -> {
      List<NodeState> scored = feasible.stream().filter(it -> labelled.test(it.node())).toList();
      double[] crowding = new double[scored.size()];
      for (SpreadConstraint constraint : constraints) {
        new Term(constraint, pod, keys, Indexes.of(view)).addTo(crowding, scored);
      }
      long[] scores = new long[feasible.size()];
      for (int i = 0, next = 0; i < scores.length; i++) {
        boolean counts = next < crowding.length && scored.get(next) == feasible.get(i);
        scores[i] = counts ? Math.round(crowding[next++]) : IGNORED;
      }
      return invert(scores);
    };
  }

  private static long[] invert(long[] scores) {
    long lowest = Arrays.stream(scores).filter(score -> score != IGNORED).min().orElse(0);
    long highest = Arrays.stream(scores).max().orElse(0);
    for (int i = 0; i < scores.length; i++) {
      if (scores[i] == IGNORED) {
        scores[i] = 0;
      } else if (highest == 0) {
        scores[i] = NodeScorer.MAX_SCORE;
      } else {
        scores[i] = Amounts.percent(highest + lowest - scores[i], highest);
      }
    }
    return scores;
  }

  /** One constraint's part of the score. */
  private static final class Term {
    private final Indexes cluster;
    private final String key;
    private final int maxSkew;
    private final PodQuery query;
    private final NodeScope scope;
    private final DomainCounts pods;

    /** For the hostname key, the nodes that have each value; otherwise null. */
    private final @Nullable DomainCounts hosts;

    Term(SpreadConstraint constraint, Pod pod, List<String> requiredKeys, Indexes cluster) {
      LabelSelector selector = constraint.selectorFor(pod.labels());
      boolean byHost = constraint.topologyKey().equals(Labels.HOSTNAME);
      this.cluster = cluster;
      this.key = constraint.topologyKey();
      this.maxSkew = constraint.maxSkew();
      this.query = PodQuery.live(selector, pod.namespace());
      this.scope = byHost ? NodeScope.ALL : NodeScope.of(constraint, pod.spec(), requiredKeys);
      this.pods = cluster.pods(query, key, scope);
      this.hosts = byHost ? cluster.domains(key, scope) : null;
    }

    void addTo(double[] crowding, List<NodeState> nodes) {
      Set<String> domains = new HashSet<>();
      for (int i = 0; hosts == null && i < crowding.length; i++) {
        domains.add(Objects.requireNonNullElse(nodes.get(i).label(key), ""));
      }
      double weight = StrictMath.log((hosts == null ? domains.size() : nodes.size()) + 2.0);
      long unlabelled = -1;
      for (int i = 0; i < crowding.length; i++) {
        String domain = nodes.get(i).label(key);
        if (domain == null) {
          continue;
        }
        long count = pods.get(domain);
        if (hosts != null && count > 0 && hosts.get(domain) > 1) {
          count = countOn(nodes.get(i));
        } else if (hosts == null && domain.isEmpty()) {
          // The scheduler puts the nodes that lack the label in the domain with the empty name.
          unlabelled = unlabelled < 0 ? countUnlabelled() : unlabelled;
          count += unlabelled;
        }
        crowding[i] += count * weight + (maxSkew - 1);
      }
    }

    private long countUnlabelled() {
      return cluster.nodes().stream()
          .filter(node -> node.label(key) == null && scope.test(node.node()))
          .mapToLong(this::countOn)
          .sum();
    }

    private long countOn(NodeState node) {
      long count = 0;
      for (Run run = node.newest(); run != null; run = run.older()) {
        count += query.matches(run.pod(), cluster.objects()) ? run.count() : 0;
      }
      return count;
    }
  }
}
