package dev.headroom.core;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the node groups of one Karpenter NodePool have in common. The pool stands for one {@link
 * NodeGroup} for each offering: an instance type, in a zone, as one capacity type. Immutable.
 *
 * @param limits the most {@linkplain #usageOf capacity} that its nodes may have in all
 */
public record NodePool(String name, Resources limits, Disruption disruption) {
  /** The node label that names a node's pool. */
  public static final String LABEL = "karpenter.sh/nodepool";

  /** The node label that names a node's instance type. */
  public static final String INSTANCE_TYPE = "node.kubernetes.io/instance-type";

  /** The node label that says how a node is paid for, such as {@code spot}. */
  public static final String CAPACITY_TYPE = "karpenter.sh/capacity-type";

  /** The annotation that lists the keys of the taints which a node has only while it starts. */
  public static final String STARTUP_TAINTS = "headroom.dev/startup-taints";

  /** The name under which a pool limits its number of nodes. */
  public static final String NODES = "nodes";

  /** The share of a machine's memory that Karpenter expects its system to keep from the kubelet. */
  public static final double MEMORY_OVERHEAD = 0.075;

  private static final List<String> SIZE_LABELS =
      List.of(
          "karpenter.k8s.aws/instance-", "eks.amazonaws.com/instance-", "karpenter.azure.com/sku-");

  /** Which nodes consolidation may take away. */
  public enum ConsolidationPolicy {
    WHEN_EMPTY,
    WHEN_EMPTY_OR_UNDERUTILIZED
  }

  /**
   * When, and how fast, the pool's nodes may be taken away.
   *
   * @param consolidateAfter how long a node must have had the same pods; null for never
   */
  public record Disruption(
      ConsolidationPolicy policy, @Nullable Duration consolidateAfter, List<Budget> budgets) {
    /** Karpenter's defaults: any node, at once, a tenth of them at a time. */
    public static final Disruption DEFAULT =
        new Disruption(
            ConsolidationPolicy.WHEN_EMPTY_OR_UNDERUTILIZED,
            Duration.ZERO,
            List.of(new Budget(10, true, List.of(), "", Duration.ZERO)));

    /** Copies the list. */
    public Disruption {
      budgets = List.copyOf(budgets);
    }
  }

  /**
   * How many of the pool's nodes may be disrupted at once. Of the active budgets, the least holds.
   *
   * @param nodes a number of nodes or, if {@code percent}, a share of the pool's
   * @param reasons any of {@code Empty}, {@code Underutilized} and {@code Drifted}; empty for all
   * @param schedule the cron schedule, in UTC, by which it becomes active; empty if it always is
   * @param duration how long it then stays active
   */
  public record Budget(
      int nodes, boolean percent, List<String> reasons, String schedule, Duration duration) {
    /** Copies the list. */
    public Budget {
      reasons = List.copyOf(reasons);
    }

    /** Returns how many nodes it allows of a pool of some size. A share is rounded up. */
    public int allowed(int poolSize) {
      return percent ? (int) ((nodes * (long) poolSize + 99) / 100) : nodes;
    }
  }

  /** Returns whether a present node belongs to the pool. */
  public boolean contains(Node node) {
    return name.equals(node.labels().get(LABEL));
  }

  /**
   * Returns what a node counts against a limit on a resource. Karpenter counts capacity, which is
   * more than is allocatable. Where a node does not state it, it is taken from the provider's size
   * labels, and CPUs are whole.
   */
  public static long usageOf(Node node, String resource) {
    long allocatable = node.allocatable().get(resource);
    if (node.capacity().has(resource)) {
      return Math.max(allocatable, node.capacity().get(resource));
    }
    return switch (resource) {
      case NODES -> 1;
      case Resources.CPU -> Math.max(labelled(node, "cpu"), (allocatable + 999) / 1000) * 1000;
      case Resources.MEMORY ->
          Math.max(allocatable, (long) (labelled(node, "memory") * (1 - MEMORY_OVERHEAD)) << 20);
      default -> allocatable;
    };
  }

  private static long labelled(Node node, String size) {
    for (String prefix : SIZE_LABELS) {
      String value = node.labels().getOrDefault(prefix + size, "");
      if (!value.isEmpty() && value.length() < 10 && value.chars().allMatch(Character::isDigit)) {
        return Long.parseLong(value);
      }
    }
    return 0;
  }
}
