package dev.headroom.predicates.internal.plugins.spread;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.predicates.NodeScorer;
import dev.headroom.predicates.internal.contract.Amounts;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.snapshot.internal.index.DomainCounts;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.index.PodQuery;
import dev.headroom.snapshot.internal.index.Topology;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Prefers the domains with the fewest matching pods, under {@code ScheduleAnyway} constraints. */
record SpreadScore(DefaultConstraints defaults) {
  private static final long IGNORED = -1;

  @Nullable Scorer of(Pod pod, Indexes cluster) {
    List<SpreadConstraint> constraints = defaults.of(pod, false, cluster.objects());
    if (constraints.isEmpty()) {
      return null;
    }
    List<String> keys =
        defaults.system() && pod.spec().spreadConstraints().isEmpty()
            ? List.of()
            : constraints.stream().map(SpreadConstraint::topologyKey).toList();
    List<Term> terms = new ArrayList<>();
    constraints.forEach(constraint -> terms.add(new Term(constraint, pod, keys, cluster)));
    return new Crowding(terms, new NodeScope(Labels.NONE, null, null, keys));
  }

  /** Nodes that are not labelled score 0, and have no say in the others' scores. */
  private record Crowding(List<Term> terms, NodeScope labelled) implements Scorer {
    @Override
    public long[] scores(List<NodeState> feasible) {
      int[] ones = new int[feasible.size()];
      Arrays.fill(ones, 1);
      return scores(feasible, ones);
    }

    @Override
    public long[] scores(List<NodeState> samples, int[] sizes) {
      long[] scores = new long[samples.size()];
      List<NodeState> scored = new ArrayList<>(scores.length);
      int nodes = 0;
      for (int i = 0; i < scores.length; i++) {
        if (labelled.test(samples.get(i).node())) {
          scored.add(samples.get(i));
          nodes += sizes[i];
        } else {
          scores[i] = IGNORED;
        }
      }
      double[] crowding = new double[scored.size()];
      for (Term term : terms) {
        term.addTo(crowding, scored, nodes);
      }
      for (int i = 0, next = 0; i < scores.length; i++) {
        scores[i] = scores[i] == IGNORED ? IGNORED : Math.round(crowding[next++]);
      }
      return invert(scores);
    }

    @Override
    public @Nullable List<ToIntFunction<NodeState>> cohorts(DeltaState cluster) {
      List<ToIntFunction<NodeState>> numberings = new ArrayList<>();
      for (Term term : terms) {
        Topology topology = cluster.topology(term.key, NodeScope.ALL);
        if (term.hosts != null && !topology.isByHost()) {
          return null;
        }
        numberings.add(topology.cohortsBy(term.pods));
      }
      return numberings;
    }
  }

  private static long[] invert(long[] scores) {
    long lowest = Long.MAX_VALUE;
    long highest = 0;
    for (long score : scores) {
      lowest = score == IGNORED ? lowest : Math.min(lowest, score);
      highest = Math.max(highest, score);
    }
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

    /** The nodes stand for so many that are scored. */
    void addTo(double[] crowding, List<NodeState> nodes, int scored) {
      Set<String> domains = new HashSet<>();
      for (int i = 0; hosts == null && i < crowding.length; i++) {
        domains.add(Objects.requireNonNullElse(nodes.get(i).label(key), ""));
      }
      double weight = StrictMath.log((hosts == null ? domains.size() : scored) + 2.0);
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
      for (PodRun run = node.newest(); run != null; run = run.older()) {
        count += query.matches(run.pod(), cluster.objects()) ? run.count() : 0;
      }
      return count;
    }
  }
}
