package dev.headroom.estimator;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Requirement;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.contract.Signature;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Topology spread as a third party would write it: an index of its own, and no shortcut. */
final class OwnSpread extends IncrementalPlugin {
  static final String NAME = "PodTopologySpread";
  private static final String SKEWED = "node(s) didn't match pod topology spread constraints";

  private record Scope(
      SpreadConstraint rule, LabelSelector selector, PodSpec spec, String namespace)
      implements ClusterIndex.Key<Domains> {
    @Override
    public Domains create() {
      return new Domains(this, new HashMap<>(), new HashMap<>());
    }

    boolean covers(Node node) {
      return required(spec).allMatch(each -> node.labels().containsKey(each.topologyKey()))
          && (!rule.honorsNodeAffinity() || spec.selects(node))
          && (!rule.honorsTaints() || node.isToleratedBy(spec.tolerations()));
    }

    boolean counts(Pod pod) {
      return !selector.requirements().isEmpty()
          && selector.matches(pod.labels())
          && pod.namespace().equals(namespace)
          && !pod.status().terminating();
    }
  }

  private record Domains(Scope scope, Map<String, Integer> nodes, Map<String, Integer> pods)
      implements ClusterIndex {
    @Override
    public void nodeChanged(NodeState node, int sign) {
      add(nodes, node.node(), sign);
    }

    @Override
    public void podsChanged(NodeState node, Pod pod, int count) {
      add(pods, node.node(), scope.counts(pod) ? count : 0);
    }

    private void add(Map<String, Integer> counts, Node node, int change) {
      if (change != 0 && scope.covers(node)) {
        counts.merge(
            node.labels().get(scope.rule().topologyKey()),
            change,
            (a, b) -> a + b == 0 ? null : a + b);
      }
    }

    int floor() {
      return nodes.size() < scope.rule().minDomains()
          ? 0
          : nodes.keySet().stream().mapToInt(each -> pods.getOrDefault(each, 0)).min().orElse(0);
    }
  }

  private static final class Skew extends Constraint {
    private final Domains domains;
    private final Scope scope;
    private int own;

    Skew(Domains domains, Pod pod) {
      super(Reads.DOMAIN, SKEWED);
      this.domains = domains;
      this.scope = domains.scope();
      this.own = scope.selector().matches(pod.labels()) ? 1 : 0;
    }

    @Override
    public boolean accepts(NodeState node) {
      String domain = node.label(scope.rule().topologyKey());
      return domain != null
          && domains.pods().getOrDefault(domain, 0) + own - domains.floor()
              <= scope.rule().maxSkew();
    }

    @Override
    public List<String> reasons(NodeState node) {
      return node.label(scope.rule().topologyKey()) == null
          ? List.of(SKEWED + " (missing required label)")
          : reasons;
    }

    @Override
    public int room(NodeState node) {
      return 1;
    }

    @Override
    public int epoch() {
      return domains.floor();
    }

    @Override
    public void noteNominated(NodeState node, List<Pod> nominated) {
      if (scope.selector().equals(LabelSelector.EVERYTHING)
          && scope.covers(node.node())
          && (domains.nodes().size() > 1 || scope.rule().minDomains() > 1)) {
        own +=
            (int)
                nominated.stream().filter(pod -> pod.namespace().equals(scope.namespace())).count();
      }
    }
  }

  OwnSpread() {
    super(NAME, true, 0);
  }

  private static Stream<SpreadConstraint> required(PodSpec spec) {
    return spec.spreadConstraints().stream().filter(SpreadConstraint::required);
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, Decision decision) {
    required(pod.spec())
        .map(rule -> new Scope(rule, rule.selectorFor(pod.labels()), pod.spec(), pod.namespace()))
        .forEach(scope -> decision.require(new Skew(cluster.index(scope), pod)));
  }

  @Override
  public Signature signature(ExtensionPoint point, List<Pod> samples, Indexes cluster) {
    Set<String> keys =
        samples.stream()
            .flatMap(pod -> pod.spec().spreadConstraints().stream())
            .flatMap(
                rule ->
                    Stream.concat(
                        rule.matchLabelKeys().stream(),
                        rule.selector().requirements().stream().map(Requirement::key)))
            .collect(Collectors.toSet());
    return new Signature(keys, null, false);
  }
}
