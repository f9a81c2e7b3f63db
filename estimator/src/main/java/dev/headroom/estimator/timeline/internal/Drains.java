package dev.headroom.estimator.timeline.internal;

import dev.headroom.estimator.internal.scheduling.Deadline;
import dev.headroom.estimator.timeline.DrainRequest;
import dev.headroom.estimator.timeline.DrainResult;
import dev.headroom.estimator.timeline.Orders;
import dev.headroom.estimator.timeline.Upgrade;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntPredicate;

/** Plays a drain in several orders, and searches for an upgrade's least surge. */
public final class Drains {
  private final Playouts playouts;
  private final DrainRequest request;
  private final List<String> nodes;

  public Drains(Playouts playouts, DrainRequest request) {
    this.playouts = playouts;
    this.request = request;
    this.nodes =
        playouts.start().state().nodes().stream()
            .filter(node -> request.nodes().matches(node.node().labels()))
            .map(NodeState::name)
            .toList();
    if (nodes.isEmpty()) {
      throw new IllegalArgumentException("no node matches " + request.nodes());
    }
  }

  public DrainResult result() {
    Upgrade upgrade = request.upgrade().orElse(null);
    int surge =
        upgrade == null ? 0 : Math.min(nodes.size(), upgrade.maxSurge().roundedUp(nodes.size()));
    int unavailable =
        upgrade == null
            ? 0
            : Math.max(surge == 0 ? 1 : 0, upgrade.maxUnavailable().roundedDown(nodes.size()));
    Playouts.Verdict<DrainResult> verdict = playAll(surge, unavailable, true);
    DrainResult worst = verdict.result();
    OptionalInt least =
        upgrade == null ? OptionalInt.empty() : leastSurge(worst, surge, unavailable);
    Deadline deadline = playouts.start().deadline();
    return new DrainResult(
        nodes,
        worst.waves(),
        worst.blockers(),
        worst.lostData(),
        worst.peakNodes(),
        deadline.ranOut() ? OptionalInt.empty() : least,
        Aftermaths.under(deadline, worst.aftermath()),
        verdict.orders());
  }

  private Playouts.Verdict<DrainResult> playAll(int surge, int unavailable, boolean toTheEnd) {
    return playouts.playAll(
        true,
        timeline -> {
          DrainPlayout drain = new DrainPlayout(timeline, request, nodes);
          request
              .upgrade()
              .ifPresentOrElse(
                  upgrade -> drain.replace(upgrade, surge, unavailable, toTheEnd),
                  drain::drainAtOnce);
          DrainResult result =
              new DrainResult(
                  nodes,
                  drain.waves,
                  drain.blockers,
                  drain.evictor.lostData,
                  drain.peakNodes,
                  OptionalInt.empty(),
                  drain.aftermath(),
                  new Orders(1, 1, 1));
          return new Playouts.Ending<>(
              result,
              result.passes(),
              List.of(
                  result.passes(),
                  result.completes(),
                  result.blockedBy(),
                  result.aftermath().pending().size()));
        });
  }

  /**
   * Tries no surge with one node unavailable, and any other with none. More is taken to do no harm.
   */
  private OptionalInt leastSurge(DrainResult asked, int surge, int unavailable) {
    if (asked.blockers().stream().anyMatch(DrainResult.Blocker::forGood)) {
      return OptionalInt.empty();
    }
    IntPredicate passes =
        each -> {
          int without = each == 0 ? 1 : 0;
          boolean known = each == surge && without == unavailable;
          return known ? asked.passes() : playAll(each, without, false).result().passes();
        };
    int low = 0;
    int high = (asked.passes() && unavailable == 0) ? surge : nodes.size() + 1;
    // The answer is usually 0 or 1. Failing those, it pays to see whether there is one at all.
    int tried = 0;
    while (low < high) {
      if (passes.test(tried)) {
        high = tried;
      } else {
        low = tried + 1;
      }
      int middle = high > nodes.size() ? nodes.size() : (low + high) / 2;
      tried = low == 1 ? 1 : middle;
    }
    return high > nodes.size() ? OptionalInt.empty() : OptionalInt.of(high);
  }
}
