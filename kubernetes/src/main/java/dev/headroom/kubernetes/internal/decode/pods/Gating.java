package dev.headroom.kubernetes.internal.decode.pods;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Features;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.RequiredDriver;
import dev.headroom.core.RequiredFeatures;
import dev.headroom.core.ResourceSlice;
import dev.headroom.core.Resources;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Toleration;
import dev.headroom.core.Weighted;
import dev.headroom.kubernetes.internal.decode.devices.GatedFields;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Applies a cluster's features to what was decoded before they were known. A field whose gate is
 * off has no effect, as in that version's scheduler. But the API server would have dropped the
 * field, so the version or the gates are probably not the cluster's, and that is said, unless the
 * gate was switched off by name. Not thread-safe.
 */
public final class Gating {
  private static final String COMPARISONS = "TaintTolerationComparisonOperators";
  private static final String DECLARED = "NodeDeclaredFeatures";
  private static final String DRIVERS = "VolumeLimitScaling";
  private static final Set<String> COPIED_LABELS =
      Set.of(Labels.ZONE, "topology.kubernetes.io/region");

  private static final int MOST_KEPT = 10_000;

  private final Features features;
  private final boolean compares;
  private final boolean copiesLabels;
  private final Warnings warnings;
  private final Set<String> said = new HashSet<>();

  /** Keeps the replicas of one spec sharing it. It is bounded, since a watch decodes for ever. */
  private final Map<PodSpec, PodSpec> settled = new HashMap<>();

  public Gating(Features features, Warnings warnings) {
    this.features = features;
    this.compares = features.isOn(COMPARISONS);
    this.copiesLabels = features.isOn("PodTopologyLabelsAdmission");
    this.warnings = warnings;
  }

  /** Returns a pod of the cluster as the scheduler sees it. Each gate is warned of once. */
  public Pod pod(Pod pod) {
    PodSpec spec = pod.spec();
    StatusAmounts reported = spec.trait(StatusAmounts.class);
    if (reported != null) {
      if (settled.size() >= MOST_KEPT) {
        settled.clear();
      }
      spec = settled.computeIfAbsent(spec, unused -> settle(pod, reported));
    }

    spec =
        spec(
            spec,
            warning -> {
              if (said.add(COMPARISONS)) {
                warnings.add("pod " + pod.id() + ": " + warning);
              }
            });
    return spec.equals(pod.spec()) ? pod : pod.toBuilder().spec(spec).build();
  }

  private PodSpec settle(Pod pod, StatusAmounts reported) {
    PodSpec spec = reported.settle(pod.spec(), features);
    warnIfMore(pod, spec, reported, StatusAmounts.POD_LEVEL, "status.resources");
    warnIfMore(
        pod, spec, reported, StatusAmounts.CLAIMS, "status.nodeAllocatableResourceClaimStatuses");
    return spec;
  }

  private void warnIfMore(
      Pod pod, PodSpec spec, StatusAmounts reported, String gate, String field) {
    if (isOffByDefault(gate) && !said.contains(gate)) {
      Map<String, Boolean> gates = new HashMap<>(features.gates());
      gates.put(gate, true);
      Resources held =
          reported.settle(pod.spec(), new Features(features.minor(), gates)).heldRequests();
      if (!held.equals(spec.heldRequests())) {
        said.add(gate);
        warnings.addUnsimulated(
            "pod "
                + pod.id()
                + ": "
                + field
                + " is ignored, here and in any other pod, "
                + since(gate));
      }
    }
  }

  /**
   * Returns a spec without what the features lack.
   *
   * @param refused told of a toleration that the API server would not take
   */
  public PodSpec spec(PodSpec written, Consumer<String> refused) {
    PodSpec spec = written;
    if (!compares && anyCompares(spec.tolerations())) {
      refused.accept("a toleration with Gt or Lt tolerates nothing, " + since(COMPARISONS));
      spec =
          spec.toBuilder()
              .tolerations(spec.tolerations().stream().filter(Gating::isPlain).toList())
              .build();
    }
    RequiredFeatures required = spec.trait(RequiredFeatures.class);
    if (required != null) {
      spec = withKnown(spec, required);
    }
    return copiesLabels && selectsByCopiedLabel(spec)
        ? using(spec, "a selector of pods by the zone or region label that binding gives them")
        : spec;
  }

  private PodSpec withKnown(PodSpec written, RequiredFeatures required) {
    PodSpec spec = written;
    Set<String> known = new HashSet<>();
    for (String name : new TreeSet<>(required.names())) {
      if (isOffByDefault(DECLARED)) {
        spec = using(spec, "the node feature " + name + " while the gate " + DECLARED + " is off");
      } else if (features.isOn(DECLARED)
          && NodeFeatures.since(name) > Math.max(features.minor(), Features.OLDEST + 1)) {
        spec =
            using(
                spec,
                "the node feature " + name + " before Kubernetes 1." + NodeFeatures.since(name));
      } else {
        known.add(name);
      }
    }
    PodSpec.Builder builder = spec.toBuilder().withoutTrait(RequiredFeatures.class);
    return (known.isEmpty() ? builder : builder.trait(new RequiredFeatures(known))).build();
  }

  private static PodSpec using(PodSpec spec, String feature) {
    Set<String> all = new LinkedHashSet<>(spec.unsimulated());
    return all.add(feature) ? spec.toBuilder().unsimulated(List.copyOf(all)).build() : spec;
  }

  private static boolean anyCompares(List<Toleration> tolerations) {
    for (int i = 0; i < tolerations.size(); i++) {
      if (!isPlain(tolerations.get(i))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isPlain(Toleration toleration) {
    return toleration.comparison() == Toleration.Comparison.EQUAL;
  }

  /** Simulated pods do not gain their node's labels, so such a selector would overlook them. */
  private static boolean selectsByCopiedLabel(PodSpec spec) {
    boolean found = false;
    for (PodAffinityTerm term : spec.podAffinity()) {
      found |= readsCopiedLabel(term.selector());
    }
    for (PodAffinityTerm term : spec.podAntiAffinity()) {
      found |= readsCopiedLabel(term.selector());
    }
    for (Weighted<PodAffinityTerm> each : spec.preferredPods()) {
      found |= readsCopiedLabel(each.term().selector());
    }
    for (SpreadConstraint constraint : spec.spreadConstraints()) {
      found |= readsCopiedLabel(constraint.selector());
    }
    return found;
  }

  private static boolean readsCopiedLabel(LabelSelector selector) {
    return selector.requirements().stream().anyMatch(each -> COPIED_LABELS.contains(each.key()));
  }

  /** Warns of the fields of other objects that are ignored, but for those of some earlier ones. */
  public void check(ClusterObjects objects, ClusterObjects earlier) {
    if (!objects.list(ResourceSlice.class).isEmpty()) {
      for (GatedFields.Use use :
          GatedFields.in(objects, gate -> isOffByDefault(gate) && !said.contains(gate))) {
        said.add(use.gate());
        warnings.addUnsimulated(use.where() + " is not simulated, " + since(use.gate()));
      }
    }
    for (RequiredDriver driver : objects.list(RequiredDriver.class)) {
      if (isOffByDefault(DRIVERS) && earlier.find(RequiredDriver.class, driver.name()).isEmpty()) {
        warnings.addUnsimulated(
            "CSIDriver "
                + driver.name()
                + ": spec.preventPodSchedulingIfMissing is ignored, "
                + since(DRIVERS));
      }
    }
  }

  private boolean isOffByDefault(String gate) {
    return !features.isOn(gate) && !features.gates().containsKey(gate);
  }

  private String since(String gate) {
    return ("since the gate " + gate + " is off under Kubernetes 1." + features.minor())
        + "; choose the cluster's version and feature gates";
  }
}
