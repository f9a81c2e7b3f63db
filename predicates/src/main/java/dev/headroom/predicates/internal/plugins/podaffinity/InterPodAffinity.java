package dev.headroom.predicates.internal.plugins.podaffinity;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Weighted;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.NodeScorer;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.predicates.internal.contract.Signature;
import dev.headroom.snapshot.internal.index.DeclaredTerm;
import dev.headroom.snapshot.internal.index.DomainCounts;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.index.PodQuery;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a pod to its required affinity and anti-affinity, and to the anti-affinity of placed pods,
 * and weighs their preferences. Mirrors kube-scheduler's {@code plugins/interpodaffinity}.
 */
public final class InterPodAffinity extends IncrementalPlugin {
  private static final String OWN_TERM = "node(s) didn't match pod anti-affinity rules";
  private static final String PLACED_TERM =
      "node(s) didn't satisfy existing pods anti-affinity rules";

  private static final String ONE_PER_NODE =
      "node(s) had this DaemonSet's pod already; it runs one pod a node";

  /** Each pod counted in a node's domain adds the weight to the node. */
  private record Pull(long weight, String topologyKey, DomainCounts pods) {}

  private final int hardWeight;
  private final boolean ignoresPlacedPods;

  public InterPodAffinity(int hardWeight, boolean ignoresPlacedPods) {
    super("InterPodAffinity", true, 2);
    this.hardWeight = hardWeight;
    this.ignoresPlacedPods = ignoresPlacedPods;
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, Decision decision) {
    PodSpec spec = pod.spec();

    if (!spec.podAffinity().isEmpty()) {
      decision.require(new AffinityConstraint(pod, cluster));
    }
    for (PodAffinityTerm term : spec.podAntiAffinity()) {
      PodQuery query = PodQuery.incoming(term, pod);
      DomainCounts occupied = cluster.pods(query, term.topologyKey(), NodeScope.ALL);
      decision.require(
          new AntiAffinityConstraint(
              isOnePerNode(pod, term) ? ONE_PER_NODE : OWN_TERM,
              term.topologyKey(),
              occupied,
              other -> query.matches(other, cluster.objects()),
              query.matches(pod, cluster.objects())));
    }
    for (DeclaredTerm.Spread spread : cluster.termsSelecting(pod)) {
      if (spread.term().kind() == DeclaredTerm.Kind.ANTI_AFFINITY) {
        // If copies declare this term too, the constraint for the pod's own term accounts for them.
        decision.require(
            new AntiAffinityConstraint(
                PLACED_TERM,
                spread.term().topologyKey(),
                spread.owners(),
                other -> !other.spec().podAntiAffinity().isEmpty(),
                false));
      }
    }
  }

  /** Such a term stands for the DaemonSet controller, and is none of the user's. */
  private static boolean isOnePerNode(Pod pod, PodAffinityTerm term) {
    return pod.isDaemon()
        && term.topologyKey().equals(Labels.HOSTNAME)
        && term.selector()
            .equals(LabelSelector.of(pod.labels().only("controller-revision-hash"::equals)));
  }

  @Override
  public @Nullable Scorer preScore(Pod pod, Indexes cluster) {
    if (ignoresPlacedPods && pod.spec().preferredPods().isEmpty()) {
      return null;
    }
    List<Pull> pulls = new ArrayList<>();
    for (Weighted<PodAffinityTerm> preference : pod.spec().preferredPods()) {
      String key = preference.term().topologyKey();
      PodQuery query = PodQuery.incoming(preference.term(), pod);
      DomainCounts pods = cluster.pods(query, key, NodeScope.ALL);
      // Copies of the pod may be the first that it counts.
      if (pods.size() > 0 || query.matches(pod, cluster.objects())) {
        pulls.add(new Pull(preference.weight(), key, pods));
      }
    }
    for (DeclaredTerm.Spread declared : cluster.termsSelecting(pod)) {
      DeclaredTerm term = declared.term();
      int weight = term.kind() == DeclaredTerm.Kind.AFFINITY ? hardWeight : term.weight();
      pulls.add(new Pull(weight, term.topologyKey(), declared.owners()));
    }
    pulls.removeIf(pull -> pull.weight() == 0);
    return pulls.isEmpty() ? null : new Pulls(pulls);
  }

  private record Pulls(List<Pull> all) implements Scorer {
    @Override
    public long @Nullable [] scores(List<NodeState> feasible) {
      for (Pull pull : all) {
        if (pull.pods().size() > 0) {
          return stretch(Scorer.each(feasible, node -> sum(all, node)));
        }
      }
      return null;
    }

    @Override
    public List<ToIntFunction<NodeState>> cohorts(DeltaState cluster) {
      return all.stream()
          .map(pull -> cluster.topology(pull.topologyKey(), NodeScope.ALL).cohortsBy(pull.pods()))
          .toList();
    }
  }

  private static long sum(List<Pull> pulls, NodeState node) {
    long sum = 0;
    for (Pull pull : pulls) {
      sum += pull.weight() * pull.pods().get(node.label(pull.topologyKey()));
    }
    return sum;
  }

  private static long[] stretch(long[] scores) {
    long lowest = Long.MAX_VALUE;
    long highest = Long.MIN_VALUE;
    for (long score : scores) {
      lowest = Math.min(lowest, score);
      highest = Math.max(highest, score);
    }
    double range = Math.max(1, (double) (highest - lowest));
    for (int i = 0; i < scores.length; i++) {
      scores[i] = (long) (NodeScorer.MAX_SCORE * ((double) (scores[i] - lowest) / range));
    }
    return scores;
  }

  @Override
  public Signature signature(ExtensionPoint point, List<Pod> samples, Indexes cluster) {
    Set<String> keys = new HashSet<>();
    Stream.concat(
            cluster.declaredTerms().stream(),
            samples.stream().flatMap(pod -> DeclaredTerm.allOf(pod).stream()))
        .forEach(
            term -> term.query().selector().requirements().forEach(each -> keys.add(each.key())));
    return new Signature(keys, null, false);
  }
}
