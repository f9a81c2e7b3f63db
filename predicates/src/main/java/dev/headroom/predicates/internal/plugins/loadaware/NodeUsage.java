package dev.headroom.predicates.internal.plugins.loadaware;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.NodeLoad;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.predicates.internal.contract.Amounts;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The load on one version of a node: the one calculation behind both Filter and Score. It is
 * derived from the report and the pods that are there now, so it follows every fork and revert.
 * Immutable.
 */
final class NodeUsage {
  /**
   * A load, and how high the thresholds let it go.
   *
   * @param aggregated whether the load is a statistic
   * @param applies whether any threshold is set
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  record Gauge(long[] load, long[] ceiling, boolean aggregated, boolean applies) {}

  private final LoadSettings settings;
  final NodeLoad report;
  final long[] capacity;

  /** What the pods use, or will use, beyond what the report shows of them. */
  private final long[] unmeasured;

  /** What the report shows of pods that are no longer here. */
  private final long[] departed;

  private final long[] estimated;
  private final long[] prod;
  private final Gauge gauge;
  private final Gauge prodGauge;
  private final long[] scored;

  NodeUsage(NodeState node, Reports reports) {
    settings = reports.settings();
    report = requireNonNull(reports.of(node.node()));
    capacity = settings.amounts(Capacity.of(node.node()));
    unmeasured = new long[capacity.length];
    departed = new long[capacity.length];
    estimated = new long[capacity.length];
    prod = settings.amounts(settings.prodIncludesSystem() ? report.systemUsage() : Resources.NONE);
    addPods(node, reports);

    Thresholds thresholds = settings.thresholds().on(node.node());
    Window window = thresholds.window();
    gauge =
        gauge(
            load(window),
            window == null ? thresholds.plain() : thresholds.aggregated(),
            window != null);
    prodGauge = gauge(prod, thresholds.prod(), false);
    scored = load(settings.scoring().window());
  }

  private void addPods(NodeState node, Reports reports) {
    Map<Reports.PodName, NodeLoad.PodUsage> listed = new HashMap<>();
    for (NodeLoad.PodUsage share : report.pods()) {
      listed.put(new Reports.PodName(share.namespace(), share.name()), share);
    }
    for (PodRun run = node.newest(); run != null; run = run.older()) {
      Pod pod = run.pod();
      boolean isProd = PriorityBand.of(pod) == PriorityBand.PROD;
      // A replacement keeps the name of the pod that was measured, but was never bound.
      boolean bound = run.isNamed() && pod.nodeName().equals(node.name());
      NodeLoad.PodUsage share =
          bound ? listed.remove(new Reports.PodName(pod.namespace(), pod.name())) : null;
      if (share == null) {
        long[] amounts = bound ? settings.estimate(pod) : reports.broughtBy(pod);
        add(unmeasured, amounts, run.count());
        add(estimated, amounts, run.count());
        add(prod, amounts, isProd ? run.count() : 0);
      } else {
        addMeasured(pod, share, isProd);
      }
    }
    for (NodeLoad.PodUsage share : listed.values()) {
      add(departed, settings.amounts(share.usage()), 1);
    }
  }

  private void addMeasured(Pod pod, NodeLoad.PodUsage share, boolean isProd) {
    long[] estimate = settings.estimate(pod);
    long[] used = settings.amounts(share.usage());
    long[] toCome = new long[used.length];
    if (settings.estimation().isUnsettled(pod, report)) {
      Arrays.setAll(toCome, i -> Math.max(0, estimate[i] - used[i]));
    }
    add(unmeasured, toCome, 1);
    add(estimated, estimate, 1);
    if (isProd && share.prod()) {
      add(prod, used, 1);
      add(prod, toCome, 1);
    } else if (isProd) {
      add(prod, estimate, 1);
    }
  }

  private static void add(long[] total, long[] amounts, int times) {
    for (int i = 0; i < total.length; i++) {
      total[i] = Amounts.sum(total[i], Amounts.product(amounts[i], times));
    }
  }

  private long[] load(@Nullable Window window) {
    Resources measured = window == null ? report.usage() : window.in(report);
    if (measured == null) {
      return estimated;
    }
    long[] load = settings.amounts(measured);
    Arrays.setAll(load, i -> Amounts.sum(Math.max(0, load[i] - departed[i]), unmeasured[i]));
    return load;
  }

  private Gauge gauge(long[] load, Map<String, Integer> thresholds, boolean aggregated) {
    long[] ceiling = new long[load.length];
    boolean applies = false;
    for (int i = 0; i < ceiling.length; i++) {
      int threshold = thresholds.getOrDefault(settings.tracked().get(i), 0);
      applies |= threshold != 0;
      ceiling[i] =
          threshold == 0 || capacity[i] == 0 ? Long.MAX_VALUE : ceiling(capacity[i], threshold);
    }
    return new Gauge(load, ceiling, aggregated, applies);
  }

  /**
   * Returns the highest load whose percentage, in Koordinator's doubles, rounds to the threshold.
   */
  private static long ceiling(long capacity, int threshold) {
    long load = Math.max(-1, (long) ((threshold + 0.5) / 100 * capacity));
    while (load < Long.MAX_VALUE && isWithin(load + 1, capacity, threshold)) {
      load++;
    }
    while (load >= 0 && !isWithin(load, capacity, threshold)) {
      load--;
    }
    return load;
  }

  private static boolean isWithin(long load, long capacity, int threshold) {
    return Math.round((double) load / capacity * 100) <= threshold;
  }

  /** Returns the load and thresholds that the filter holds a pod to. */
  Gauge gauge(boolean prodPod) {
    return prodPod && prodGauge.applies() ? prodGauge : gauge;
  }

  /** Returns the load that a pod is scored by. */
  long[] scored(boolean prodPod) {
    return prodPod && settings.scoring().byProd() ? prod : scored;
  }
}
