package dev.headroom.predicates.internal.plugins.spread;

import dev.headroom.core.Pod;
import dev.headroom.core.PodSelection;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.predicates.internal.contract.Signature;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.NodeScope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds a pod to its {@code DoNotSchedule} spread constraints, and scores by the others. Mirrors
 * kube-scheduler's {@code plugins/podtopologyspread}.
 */
public final class PodTopologySpread extends IncrementalPlugin {
  private final DefaultConstraints defaults;
  private final boolean requiresDefaults;

  public PodTopologySpread(DefaultConstraints defaults) {
    super("PodTopologySpread", true, 2);
    this.defaults = defaults;
    this.requiresDefaults = defaults.anyRequired();
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, Decision decision) {
    if (!requiresDefaults && pod.spec().spreadConstraints().isEmpty()) {
      return;
    }
    List<SpreadConstraint> constraints = defaults.of(pod, true, cluster.objects());
    List<String> keys = new ArrayList<>();
    for (SpreadConstraint constraint : constraints) {
      keys.add(constraint.topologyKey());
    }

    for (SpreadConstraint constraint : constraints) {
      decision.require(
          new SkewConstraint(constraint, pod, NodeScope.of(constraint, pod.spec(), keys), cluster));
    }
  }

  @Override
  public @Nullable Scorer preScore(Pod pod, Indexes cluster) {
    return new SpreadScore(defaults).of(pod, cluster);
  }

  @Override
  public Signature signature(ExtensionPoint point, List<Pod> samples, Indexes cluster) {
    Set<String> keys = new HashSet<>();
    for (Pod pod : samples) {
      for (SpreadConstraint constraint : pod.spec().spreadConstraints()) {
        constraint.selector().requirements().forEach(each -> keys.add(each.key()));
        keys.addAll(constraint.matchLabelKeys());
      }
    }
    boolean filters = point != ExtensionPoint.SCORE;
    if (filters && !requiresDefaults) {
      return new Signature(keys, null, false);
    }
    // Any Service's or controller's selector can become a default constraint's.
    for (PodSelection selection : cluster.objects().list(PodSelection.class)) {
      selection.selector().requirements().forEach(each -> keys.add(each.key()));
    }
    return new Signature(keys, pod -> defaults.of(pod, filters, cluster.objects()), false);
  }
}
