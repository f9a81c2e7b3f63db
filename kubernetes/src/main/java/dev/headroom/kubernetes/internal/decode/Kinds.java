package dev.headroom.kubernetes.internal.decode;

import java.util.List;

/** Every kind that is part of a cluster's state. */
public final class Kinds {
  public static final Kind NODE = Nodes.KIND;
  public static final Kind POD = Pods.KIND;

  /** Only load-aware scheduling reads these, and it warns if they are missing. */
  public static final List<Kind> METRICS =
      List.of(Metrics.KOORDINATOR, Metrics.NODES, Metrics.PODS);

  /** In the order in which a live cluster is read. To add a kind, add a line. */
  public static final List<Kind> ALL =
      List.of(
          NODE,
          POD,
          Policies.NAMESPACE,
          Policies.RESOURCE_QUOTA,
          LimitRange.KIND,
          PriorityClass.KIND,
          RuntimeClass.KIND,
          BudgetRule.KIND,
          Controllers.SERVICE,
          Controllers.REPLICA_SET,
          Controllers.REPLICATION_CONTROLLER,
          Controllers.STATEFUL_SET,
          Controllers.DAEMON_SET,
          Storage.CLAIM,
          Storage.VOLUME,
          Storage.CLASS,
          Csi.NODE,
          Csi.DRIVER,
          Csi.CAPACITY,
          Csi.ATTACHMENT,
          Metrics.KOORDINATOR,
          Metrics.NODES,
          Metrics.PODS);

  private Kinds() {}
}
