package dev.headroom.predicates.internal.plugins.loadaware;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.NodeLoad;
import dev.headroom.core.Pod;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.predicates.internal.contract.Signature;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.NodeInfo;
import dev.headroom.snapshot.internal.index.Indexes;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Filters and scores nodes by measured usage, plus estimates of what is not yet measured. Mirrors
 * Koordinator's {@code plugins/loadaware}.
 */
public final class LoadAwareScheduling extends IncrementalPlugin {
  public static final String NAME = "LoadAwareScheduling";

  private record Known(WeakReference<List<NodeLoad>> source, Reports reports) {}

  private final LoadSettings settings;

  /** One entry for each set of reports that some snapshot still holds. */
  private final List<Known> known = new CopyOnWriteArrayList<>();

  public LoadAwareScheduling(LoadSettings settings) {
    super(NAME, true, 1);
    this.settings = settings;
  }

  @SuppressWarnings("ReferenceEquality") // Unchanged objects keep their list.
  private Reports reportsIn(ClusterObjects objects) {
    List<NodeLoad> source = objects.list(NodeLoad.class);
    for (Known each : known) {
      if (each.source().get() == source) {
        return each.reports();
      }
    }
    Reports reports = new Reports(settings, source);
    known.removeIf(each -> each.source().get() == null);
    known.add(0, new Known(new WeakReference<>(source), reports));
    return reports;
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, Decision decision) {
    if (!pod.isDaemon()) {
      decision.require(new LoadConstraint(pod, reportsIn(cluster.objects())));
    }
  }

  @Override
  public Scorer preScore(Pod pod, Indexes cluster) {
    return Scorer.local(new LoadConstraint(pod, reportsIn(cluster.objects()))::score);
  }

  @Override
  public Signature signature(ExtensionPoint point, List<Pod> samples, Indexes cluster) {
    Reports reports = reportsIn(cluster.objects());
    return new Signature(
        Set.of(),
        pod ->
            List.of(
                Arrays.stream(reports.broughtBy(pod)).boxed().toList(),
                PriorityBand.of(pod) == PriorityBand.PROD,
                pod.isDaemon()),
        false);
  }

  @Override
  public List<String> warnings(ClusterView cluster) {
    Reports reports = reportsIn(cluster.objects());
    Instant now = settings.expiry().clock().instant();
    int missing = 0;
    int expired = 0;
    int podless = 0;
    for (NodeInfo node : cluster.nodes()) {
      NodeLoad report = reports.of(node.node());
      missing += report == null ? 1 : 0;
      podless += report != null && countsPodsTwice(report, node) ? 1 : 0;
      expired += report != null && reports.hasExpired(report, now) ? 1 : 0;
    }
    List<String> warnings = new ArrayList<>();
    String ofAll = " of " + cluster.nodeCount() + " nodes";
    if (missing > 0) {
      warnings.add(NAME + " has no metrics for " + missing + ofAll + ", which pass unchecked");
    }
    if (expired > 0) {
      warnings.add(NAME + " finds the metrics of " + expired + ofAll + " expired at " + now);
    }
    if (podless > 0) {
      warnings.add(
          (NAME + " has no metrics for the pods on " + podless + ofAll)
              + ", so their estimates count on top of the measured usage");
    }
    return warnings;
  }

  private static boolean countsPodsTwice(NodeLoad report, NodeInfo node) {
    return report.usage() != null
        && !report.usage().isEmpty()
        && report.pods().isEmpty()
        && node.podCount() > 0;
  }
}
