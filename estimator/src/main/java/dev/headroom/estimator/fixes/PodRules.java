package dev.headroom.estimator.fixes;

import dev.headroom.core.HostPort;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.estimator.fixes.Advice.Cause;
import dev.headroom.snapshot.internal.index.DeclaredTerm;
import dev.headroom.snapshot.internal.index.DomainCounts;
import dev.headroom.snapshot.internal.index.NodeScope;
import dev.headroom.snapshot.internal.index.PodQuery;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * The particulars of refusals that are about other pods. Of a list's entries the last comes first,
 * so that removing it leaves the others' indexes as they are.
 */
record PodRules(Pod pod, NodeState node, DeltaState state) {

  List<Hindrance> ports() {
    List<Hindrance> all = new ArrayList<>();
    for (HostPort port : pod.spec().hostPorts()) {
      List<Pod> users =
          node.pods().stream()
              .filter(other -> other.spec().hostPorts().stream().anyMatch(port::conflictsWith))
              .toList();
      if (!users.isEmpty()) {
        String text =
            "has port %s/%s in use by %s"
                .formatted(port.port(), port.protocol(), Phrases.pods(users));
        all.add(Hindrance.byPods(Cause.PORT, text, users, List.of()));
      }
    }
    return all;
  }

  List<Hindrance> affinity() {
    List<PodAffinityTerm> terms = pod.spec().podAffinity();
    List<Hindrance> all = new ArrayList<>();
    for (int i = terms.size() - 1; i >= 0; i--) {
      PodAffinityTerm term = terms.get(i);
      PodQuery query = PodQuery.incoming(term, pod);
      String domain = node.label(term.topologyKey());
      if (domain == null || state.pods(query, term.topologyKey(), NodeScope.ALL).get(domain) == 0) {
        all.add(lonely(i, Phrases.of(term.selector())));
      }
    }
    // Each term has a partner, but the scheduler wants one pod that meets them all.
    return all.isEmpty() ? List.of(lonely(terms.size() - 1, "all that its terms select")) : all;
  }

  private Hindrance lonely(int index, String wanted) {
    List<PodAffinityTerm> terms = pod.spec().podAffinity();
    String key = terms.get(index).topologyKey();
    String text =
        node.label(key) == null
            ? "has no label " + key + ", which the pod's affinity needs"
            : "has no pod with " + wanted + where(key) + ", which the pod's affinity needs";
    Draft remedy = dropping("podAffinity", terms, index, PodSpec.Builder::podAffinity);
    return Hindrance.fixed(Cause.POD_AFFINITY, text, List.of(remedy));
  }

  List<Hindrance> antiAffinity() {
    List<PodAffinityTerm> terms = pod.spec().podAntiAffinity();
    List<Hindrance> all = new ArrayList<>();
    for (int i = terms.size() - 1; i >= 0; i--) {
      PodQuery query = PodQuery.incoming(terms.get(i), pod);
      String key = terms.get(i).topologyKey();
      int count = state.pods(query, key, NodeScope.ALL).get(node.label(key));
      if (count > 0) {
        List<Pod> avoided = near(key, count, other -> query.matches(other, state.objects()));
        Draft remedy = dropping("podAntiAffinity", terms, i, PodSpec.Builder::podAntiAffinity);
        String text =
            "has " + Phrases.pods(avoided) + where(key) + ", which the pod's anti-affinity avoids";
        all.add(
            Hindrance.byPods(
                Cause.POD_ANTI_AFFINITY,
                text,
                avoided,
                pod.isDaemon() ? List.of() : List.of(remedy)));
      }
    }
    for (DeclaredTerm.Spread declared : state.termsSelecting(pod)) {
      DeclaredTerm term = declared.term();
      int count = declared.owners().get(node.label(term.topologyKey()));
      if (term.kind() == DeclaredTerm.Kind.ANTI_AFFINITY && count > 0) {
        List<Pod> owners =
            near(term.topologyKey(), count, other -> DeclaredTerm.allOf(other).contains(term));
        String text =
            "has "
                + Phrases.pods(owners)
                + where(term.topologyKey())
                + ", whose anti-affinity keeps the pod away";
        all.add(Hindrance.byPods(Cause.POD_ANTI_AFFINITY, text, owners, List.of()));
      }
    }
    return all;
  }

  private Draft dropping(
      String field,
      List<PodAffinityTerm> terms,
      int index,
      BiConsumer<PodSpec.Builder, List<PodAffinityTerm>> setter) {
    List<PodAffinityTerm> left = new ArrayList<>(terms);
    PodAffinityTerm term = left.remove(index);
    return NodeRules.relaxing(
        pod,
        spec -> setter.accept(spec, left),
        "remove the %s term for %s by %s, or make it preferred"
            .formatted(field, Phrases.of(term.selector()), term.topologyKey()),
        new Fix.Edit("affinity." + field + "." + Phrases.REQUIRED + "[" + index + "]", null));
  }

  /** Finds the pods in the node's domain that pass a test, of which the number is known. */
  private List<Pod> near(String key, int count, Predicate<Pod> test) {
    List<Pod> found = new ArrayList<>(node.pods().stream().filter(test).toList());
    for (int slot = 0; slot < state.slotLimit() && found.size() < count; slot++) {
      NodeState other = state.at(slot);
      if (other != null
          && slot != node.slot()
          && Objects.equals(other.label(key), node.label(key))) {
        other.pods().stream().filter(test).forEach(found::add);
      }
    }
    return found;
  }

  private String where(String key) {
    return key.equals(Labels.HOSTNAME) ? "" : " in " + Phrases.label(node.node(), key);
  }

  List<Hindrance> spread() {
    List<SpreadConstraint> constraints = pod.spec().spreadConstraints();
    List<Hindrance> all = new ArrayList<>();
    for (int i = constraints.size() - 1; i >= 0; i--) {
      SpreadConstraint each = constraints.get(i);
      String key = each.topologyKey();
      String field = "topologySpreadConstraints[" + i + "]";
      List<SpreadConstraint> changed = new ArrayList<>(constraints);
      int skew = skew(each);
      if (each.required() && node.label(key) == null) {
        changed.remove(i);
        Draft remedy =
            NodeRules.relaxing(
                pod,
                spec -> spec.spreadConstraints(changed),
                "remove the spread constraint over " + key,
                new Fix.Edit(field, null));
        all.add(
            Hindrance.fixed(
                Cause.SPREAD,
                "has no label " + key + ", over which the pod spreads",
                List.of(remedy)));
      } else if (skew > each.maxSkew()) {
        changed.set(i, withSkew(each, skew));
        Fix.Step step =
            new Fix.Step(
                Fix.Kind.RELAX,
                "raise maxSkew over %s from %s to %s".formatted(key, each.maxSkew(), skew),
                List.of(new Fix.Edit(field + ".maxSkew", Integer.toString(skew))));
        double weight = Draft.SKEW * (2 - (double) each.maxSkew() / skew);
        all.add(
            Hindrance.byPods(
                Cause.SPREAD,
                "would make a skew of %s%s, over the maxSkew of %s"
                    .formatted(skew, where(key), each.maxSkew()),
                List.of(),
                List.of(
                    Draft.editing(pod, spec -> spec.spreadConstraints(changed), step, weight))));
      }
    }
    return all;
  }

  private static SpreadConstraint withSkew(SpreadConstraint old, int skew) {
    return new SpreadConstraint(
        skew,
        old.topologyKey(),
        old.selector(),
        old.required(),
        old.minDomains(),
        old.honorsNodeAffinity(),
        old.honorsTaints(),
        old.matchLabelKeys());
  }

  /** Returns by how much the pod would pass its spread constraints on the node, in all. */
  int excessSkew() {
    int excess = 0;
    for (SpreadConstraint each : pod.spec().spreadConstraints()) {
      excess += Math.max(0, skew(each) - each.maxSkew());
    }
    return excess;
  }

  /** Returns the lead of the node's domain with the pod in it; 0 if that is of no account. */
  private int skew(SpreadConstraint constraint) {
    String key = constraint.topologyKey();
    if (!constraint.required() || node.label(key) == null) {
      return 0;
    }
    List<String> keys =
        pod.spec().spreadConstraints().stream()
            .filter(SpreadConstraint::required)
            .map(SpreadConstraint::topologyKey)
            .toList();
    NodeScope scope = NodeScope.of(constraint, pod.spec(), keys);
    LabelSelector selector = constraint.selectorFor(pod.labels());
    DomainCounts pods = state.pods(PodQuery.live(selector, pod.namespace()), key, scope);
    int domains = state.domains(key, scope).size();
    int floor = domains < constraint.minDomains() || pods.size() < domains ? 0 : pods.smallest();
    return pods.get(node.label(key)) + (selector.matches(pod.labels()) ? 1 : 0) - floor;
  }
}
