package dev.headroom.core;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a node was measured to use. Put one in {@link ClusterObjects} for each node, from any source
 * of metrics, and load-aware scheduling reads it. Immutable.
 *
 * @param name the node's name
 * @param measuredAt when the report was made; without a time it counts as expired
 * @param interval how long a pod must have run before the report to be fully part of it
 * @param usage all that the node uses, its pods included; null if it has not been measured
 * @param systemUsage the part that belongs to no pod
 * @param aggregates averages and percentiles of the usage
 * @param pods the pods' shares. One that is listed here but is not on the node counts as having
 *     moved, and its share is taken off the node's usage
 */
public record NodeLoad(
    String name,
    @Nullable Instant measuredAt,
    Duration interval,
    @Nullable Resources usage,
    Resources systemUsage,
    List<Aggregate> aggregates,
    List<PodUsage> pods)
    implements ClusterObject {
  /** The interval of a report that names none. */
  public static final Duration DEFAULT_INTERVAL = Duration.ofMinutes(1);

  /** How usage is summed up over time. */
  public enum Statistic {
    AVG,
    P50,
    P90,
    P95,
    P99
  }

  /** A statistic of a node's usage over a window of time. */
  public record Aggregate(Statistic statistic, Duration window, Resources usage) {}

  /**
   * What one pod was measured to use.
   *
   * @param prod false if the report puts the pod in a class other than Koordinator's prod
   */
  public record PodUsage(String namespace, String name, Resources usage, boolean prod) {}

  /** Copies the lists, without the entries that hold no measurement. */
  public NodeLoad {
    aggregates = aggregates.stream().filter(each -> !each.usage().isEmpty()).toList();
    pods = pods.stream().filter(each -> !each.usage().isEmpty()).toList();
  }

  /** Returns a report of a node's usage alone. */
  public static NodeLoad of(String node, Instant measuredAt, Resources usage) {
    return new NodeLoad(
        node, measuredAt, DEFAULT_INTERVAL, usage, Resources.NONE, List.of(), List.of());
  }

  /** Returns a copy with other pods' shares. */
  public NodeLoad withPods(List<PodUsage> shares) {
    return new NodeLoad(name, measuredAt, interval, usage, systemUsage, aggregates, shares);
  }

  /**
   * Returns this report without the shares of pods other than the given ones. The snapshot takes a
   * share off its node's load when the pod is not there, which is right for a simulated move. What
   * a pod used before it was really deleted must stay until the next report. O(pods + shares).
   */
  public NodeLoad among(List<Pod> present) {
    Set<String> ids = new HashSet<>();
    present.forEach(pod -> ids.add(pod.id()));
    List<PodUsage> kept =
        pods.stream()
            .filter(share -> ids.contains(share.namespace() + "/" + share.name()))
            .toList();
    return kept.size() == pods.size() ? this : withPods(kept);
  }
}
