package dev.headroom.predicates.internal.plugins.loadaware;

import dev.headroom.core.NodeLoad;
import dev.headroom.core.Pod;
import dev.headroom.predicates.NodeScorer;
import dev.headroom.predicates.internal.contract.Amounts;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.time.Instant;
import java.util.List;

/** Holds one pod to the nodes' thresholds, and scores the nodes by the same loads. */
final class LoadConstraint extends Constraint {
  private static final List<String> EXPIRED = List.of("node(s) nodeMetric expired");

  /** From {@link #obstacle}: the node takes any number of copies. */
  private static final int UNCHECKED = -3;

  private static final int STALE = -2;
  private static final int WITHIN = -1;

  private final Reports reports;
  private final LoadSettings settings;
  private final Instant now;
  private final long[] brought;
  private final boolean prod;
  private boolean amongNominated;

  LoadConstraint(Pod pod, Reports reports) {
    super(Reads.ROOM);
    this.reports = reports;
    this.settings = reports.settings();
    this.now = settings.expiry().clock().instant();
    this.brought = reports.broughtBy(pod);
    this.prod = PriorityBand.of(pod) == PriorityBand.PROD;
  }

  /** Nominated pods add no load, so the verdict without them, which is always taken, decides. */
  @Override
  public void noteNominated(NodeState node, List<Pod> nominated) {
    amongNominated = true;
  }

  /** The reported load stays until the victims have really gone. */
  @Override
  public boolean isMovedBy(Pod victim) {
    return false;
  }

  /** Returns the first resource that the pod would push over its threshold, or a constant. */
  private int obstacle(NodeState node) {
    if (amongNominated || reports.of(node.node()) == null) {
      return UNCHECKED;
    }
    NodeUsage usage = reports.usageOf(node);
    NodeUsage.Gauge gauge = usage.gauge(prod);
    if (!gauge.applies()) {
      return UNCHECKED;
    }
    if (settings.expiry().filters() && reports.hasExpired(usage.report, now)) {
      return settings.expiry().passes() ? UNCHECKED : STALE;
    }
    if (usage.report.usage() == null) {
      return UNCHECKED;
    }
    for (int i = 0; i < brought.length; i++) {
      if (Amounts.sum(gauge.load()[i], brought[i]) > gauge.ceiling()[i]) {
        return i;
      }
    }
    return WITHIN;
  }

  @Override
  public boolean accepts(NodeState node) {
    int obstacle = obstacle(node);
    return obstacle == WITHIN || obstacle == UNCHECKED;
  }

  @Override
  public List<String> reasons(NodeState node) {
    int obstacle = obstacle(node);
    if (obstacle == STALE) {
      return EXPIRED;
    }
    String kind = reports.usageOf(node).gauge(prod).aggregated() ? " aggregated" : "";
    return List.of(
        "node(s) " + settings.tracked().get(obstacle) + kind + " usage exceed threshold");
  }

  @Override
  public int room(NodeState node) {
    if (obstacle(node) == UNCHECKED) {
      return UNLIMITED;
    }
    NodeUsage.Gauge gauge = reports.usageOf(node).gauge(prod);
    long room = UNLIMITED;
    for (int i = 0; i < brought.length; i++) {
      if (brought[i] > 0 && gauge.ceiling()[i] < Long.MAX_VALUE) {
        room = Math.min(room, (gauge.ceiling()[i] - gauge.load()[i]) / brought[i]);
      }
    }
    return (int) room;
  }

  long score(NodeState node) {
    NodeLoad report = reports.of(node.node());
    if (report == null || report.usage() == null || reports.hasExpired(report, now)) {
      return 0;
    }
    NodeUsage usage = reports.usageOf(node);
    long[] load = usage.scored(prod);
    long dominantWeight = settings.scoring().dominantWeight();
    long sum = 0;
    long weights = dominantWeight;
    long lowest = NodeScorer.MAX_SCORE;
    for (int i = 0; i < load.length; i++) {
      long left = usage.capacity[i] - Amounts.sum(load[i], brought[i]);
      long score = left <= 0 ? 0 : Amounts.percent(left, usage.capacity[i]);
      long weight = settings.scoring().weights().getOrDefault(settings.tracked().get(i), 0);
      sum += weight * score;
      weights += weight;
      lowest = Math.min(lowest, score);
    }
    return (sum + dominantWeight * lowest) / weights;
  }
}
