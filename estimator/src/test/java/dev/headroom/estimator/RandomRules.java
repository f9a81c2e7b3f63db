package dev.headroom.estimator;

import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.NodeFilter;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.Rule;
import dev.headroom.predicates.RulePlugin;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.DomainTally;
import dev.headroom.snapshot.SnapshotIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** A plugin with a random choice of each kind of rule, over the label {@code app}. */
public final class RandomRules implements RulePlugin {
  private final List<BiFunction<String, ClusterView, Rule>> rules = new ArrayList<>();

  public RandomRules(RandomCluster random) {
    for (int i = random.between(1, 2); i > 0; i--) {
      String key = random.pick(List.of("rack", Labels.ZONE, Labels.HOSTNAME));
      rules.add(rule(random.between(0, 4), key, random.between(1, 6), "rule " + i));
    }
  }

  private static BiFunction<String, ClusterView, Rule> rule(
      int kind, String key, int most, String reason) {
    SnapshotIndex.Key<DomainTally> byApp = DomainTally.key(key, RandomRules::app);
    return (app, cluster) -> {
      DomainTally tally = cluster.index(byApp);
      return switch (kind) {
        case 0 -> Rule.ofNode(node -> !"r2".equals(node.labels().get("rack")), reason);
        case 1 ->
            Rule.ofPods(
                node ->
                    Math.max(
                        0,
                        most - (int) node.pods().stream().filter(p -> app(p).equals(app)).count()),
                reason);
        case 2 -> Rule.ofDomain(key, at -> Math.max(0, most - tally.count(at, app)), reason);
        case 3 ->
            Rule.ofDomain(
                key,
                at -> tally.count(at) - tally.count(at, app) >= most ? 0 : Rule.UNLIMITED,
                reason);
        default ->
            Rule.ofCluster(
                node -> {
                  String at = node.node().labels().getOrDefault(key, "");
                  return tally.count(at, app) < most + tally.count(at.equals("a") ? "b" : "a", app);
                },
                reason);
      };
    };
  }

  private static String app(Pod pod) {
    return pod.labels().getOrDefault("app", "");
  }

  @Override
  public String name() {
    return "RandomRules";
  }

  @Override
  public Object signature(Pod pod) {
    return app(pod);
  }

  @Override
  public PreFilterResult preFilter(Pod pod, ClusterView cluster) {
    return app(pod).equals("cache")
        ? PreFilterResult.skip()
        : PreFilterResult.filterWith(
            rules.stream().map(rule -> rule.apply(app(pod), cluster)).toList());
  }

  /** Returns the same plugin with plain filters, which promise nothing. */
  RulePlugin podByPod() {
    return new TestRules(
        name(),
        this::signature,
        (pod, cluster) ->
            PreFilterResult.filterWith(
                preFilter(pod, cluster).filters().stream()
                    .<NodeFilter>map(rule -> rule::filter)
                    .toList()));
  }
}
