package dev.headroom.predicates.internal.framework;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.CustomKind;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.ReplicaLabels;
import dev.headroom.predicates.CountingPlugin;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.NodeFilter;
import dev.headroom.predicates.NodeScorer;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PreFilterPlugin;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.PreScorePlugin;
import dev.headroom.predicates.RulePlugin;
import dev.headroom.predicates.Verdict;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Kept;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.contract.RuleConstraint;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.predicates.internal.contract.Signature;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Brings a plugin of the public interfaces to the contract, with no more than they promise. */
final class PluginAdapter extends IncrementalPlugin {
  private final Kept wanted;
  private final @Nullable PreFilterPlugin filter;
  private final @Nullable CountingPlugin counter;
  private final @Nullable RulePlugin ruler;
  private final @Nullable PreScorePlugin scorer;

  private PluginAdapter(Plugin plugin) {
    super(
        nameOf(plugin),
        plugin instanceof PreFilterPlugin,
        plugin instanceof PreScorePlugin ? 1 : 0);
    this.filter = plugin instanceof PreFilterPlugin it ? it : null;
    present(plugin.annotationKeys(), "annotationKeys");
    present(plugin.customKinds(), "customKinds");
    this.wanted = Kept.of(List.of(plugin));
    this.counter = plugin instanceof CountingPlugin it ? it : null;
    this.ruler = plugin instanceof RulePlugin it ? it : null;
    this.scorer = plugin instanceof PreScorePlugin it ? it : null;
    if (filter == null && scorer == null) {
      throw new IllegalArgumentException(
          name() + " is neither a PreFilterPlugin nor a PreScorePlugin");
    }
  }

  private static String nameOf(Plugin plugin) {
    String name = plugin.name();
    if (name == null || name.isBlank()) {
      throw new IllegalArgumentException(
          "the plugin " + plugin.getClass().getName() + " has no name");
    }
    return name;
  }

  static IncrementalPlugin of(Plugin plugin) {
    return plugin instanceof IncrementalPlugin incremental
        ? incremental
        : new PluginAdapter(plugin);
  }

  @Override
  public Set<String> annotationKeys() {
    return wanted.annotationKeys();
  }

  @Override
  public List<CustomKind> customKinds() {
    return wanted.kinds();
  }

  @Override
  public List<String> warnings(ClusterView cluster) {
    return cluster.objects().find(Kept.class, "").stream()
        .map(kept -> wanted.beyond(kept.phrases()))
        .filter(lost -> !lost.isEmpty())
        .map(
            lost ->
                "the cluster was read without what the plugin %s reads (%s); read it with VersionChoice.withPluginsOf"
                    .formatted(name(), lost))
        .toList();
  }

  /** Plugins are not all compiled with a nullness checker. */
  private <T> T present(@Nullable T answer, String method) {
    if (answer == null) {
      throw new IllegalStateException("the plugin " + name() + " returned null from " + method);
    }
    return answer;
  }

  private int count(int copies) {
    if (copies < 0) {
      throw new IllegalStateException(
          "the plugin %s gave room for %s copies; a count is 0 or more".formatted(name(), copies));
    }
    return copies;
  }

  private PreFilterResult ask(Pod pod, WatchedView view) {
    return present(requireNonNull(filter).preFilter(pod, view), "preFilter");
  }

  /** Returns whether a result holds for all like pods, as pods and nodes come and go. */
  private boolean lasts(PreFilterResult result, WatchedView view) {
    if (ruler == null) {
      return counter != null || view.isLastingSkip(result);
    }
    // Only a rule can go on reading an index, so anything else must not have come from one.
    boolean onlyRules =
        !result.filters().isEmpty() && result.refusal().isEmpty() && result.onlyNodes().isEmpty();
    return (onlyRules ? !view.wasScanned() : view.isUnseen())
        && result.filters().stream().allMatch(RuleConstraint.class::isInstance);
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, Decision decision) {
    WatchedView view = new WatchedView(cluster);
    PreFilterResult result = ask(pod, view);
    boolean lasts = lasts(result, view);
    if (!lasts) {
      decision.readsAnything();
    }
    for (NodeFilter each : result.filters()) {
      RuleConstraint rule =
          each instanceof RuleConstraint own
              ? own.vettedBy(
                  room -> {
                    view.requireSoundIndexes();
                    return count(room);
                  })
              : null;
      decision.require(
          rule != null && lasts && ruler != null
              ? rule
              : new Filter(rule == null ? each : rule, pod, lasts ? counter : null));
    }
    result
        .refusal()
        .ifPresentOrElse(decision::refuse, () -> result.onlyNodes().ifPresent(decision::onlyOn));
  }

  @Override
  public Signature signature(ExtensionPoint point, List<Pod> samples, Indexes cluster) {
    if (ruler != null && point != ExtensionPoint.SCORE) {
      return new Signature(
          samples.stream().anyMatch(this::readsReplicaLabels) ? ReplicaLabels.KEYS : Set.of(),
          this::signatureOf,
          false);
    }
    return new Signature(
        Set.of(),
        pod -> {
          if (point == ExtensionPoint.SCORE) {
            return pod;
          }
          WatchedView view = new WatchedView(cluster);
          boolean skips = counter == null && view.isLastingSkip(ask(pod, view));
          return skips ? "" : Arrays.asList(pod.labels(), pod.annotations(), pod.controller());
        },
        true);
  }

  private Object signatureOf(Pod pod) {
    return present(requireNonNull(ruler).signature(pod), "signature");
  }

  /** A count makes up its replicas, and must know beforehand whether they may be unlike. */
  private boolean readsReplicaLabels(Pod pod) {
    if (!ReplicaLabels.areOn(pod)) {
      return false;
    }
    Labels shared = pod.labels().only(key -> !ReplicaLabels.KEYS.contains(key));
    return !signatureOf(pod).equals(signatureOf(pod.toBuilder().labels(shared).build()));
  }

  @Override
  public Scorer preScore(Pod pod, Indexes cluster) {
    return feasible ->
        present(
                requireNonNull(scorer)
                    .preScore(pod, new WatchedView(cluster), List.copyOf(feasible)),
                "preScore")
            .map(own -> scores(own, feasible))
            .orElse(null);
  }

  private long[] scores(NodeScorer own, List<NodeState> feasible) {
    long[] scores = Scorer.each(feasible, own::score);
    own.normalize(scores);
    for (int i = 0; i < scores.length; i++) {
      if (scores[i] < 0 || scores[i] > NodeScorer.MAX_SCORE) {
        throw new IllegalStateException(
            "%s gave node %s the score %s; after normalize, scores must be from 0 to %s"
                .formatted(name(), feasible.get(i), scores[i], NodeScorer.MAX_SCORE));
      }
    }
    return scores;
  }

  private final class Filter extends Constraint {
    private final NodeFilter judge;
    private final Pod pod;
    private final @Nullable CountingPlugin counting;
    private Verdict lastVerdict = Verdict.FITS;

    Filter(NodeFilter judge, Pod pod, @Nullable CountingPlugin counting) {
      super(counting == null ? Reads.ANYTHING : Reads.PODS);
      this.counting = counting;
      this.judge = judge;
      this.pod = pod;
    }

    @Override
    public boolean accepts(NodeState node) {
      lastVerdict = present(judge.filter(node), "filter");
      return lastVerdict.fits();
    }

    @Override
    public List<String> reasons(NodeState node) {
      return lastVerdict.reasons();
    }

    @Override
    public int room(NodeState node) {
      return counting == null ? 1 : Math.max(1, count(counting.copiesThatFit(pod, node)));
    }

    @Override
    public boolean resolvable(NodeState node) {
      return !(judge instanceof RuleConstraint rule) || rule.resolvable(node);
    }
  }
}
