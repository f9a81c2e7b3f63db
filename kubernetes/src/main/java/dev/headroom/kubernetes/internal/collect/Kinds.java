package dev.headroom.kubernetes.internal.collect;

import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.devices.Claims;
import dev.headroom.kubernetes.internal.decode.devices.Slices;
import dev.headroom.kubernetes.internal.decode.gangs.PodGroups;
import dev.headroom.kubernetes.internal.decode.gangs.Queues;
import dev.headroom.kubernetes.internal.decode.nodes.Metrics;
import dev.headroom.kubernetes.internal.decode.nodes.Nodes;
import dev.headroom.kubernetes.internal.decode.pods.Pods;
import dev.headroom.kubernetes.internal.decode.policy.BudgetRule;
import dev.headroom.kubernetes.internal.decode.policy.LimitRange;
import dev.headroom.kubernetes.internal.decode.policy.Policies;
import dev.headroom.kubernetes.internal.decode.policy.PriorityClass;
import dev.headroom.kubernetes.internal.decode.policy.RuntimeClass;
import dev.headroom.kubernetes.internal.decode.storage.Csi;
import dev.headroom.kubernetes.internal.decode.storage.Storage;
import dev.headroom.kubernetes.internal.decode.workloads.Controllers;
import dev.headroom.kubernetes.internal.decode.workloads.PodAutoscalers;
import dev.headroom.kubernetes.internal.pools.NodeClass;
import dev.headroom.kubernetes.internal.pools.NodeOverlay;
import dev.headroom.kubernetes.internal.pools.PoolSpec;
import java.util.List;
import java.util.stream.Stream;

/** Every kind that is part of a cluster's state. */
public final class Kinds {
  public static final Kind NODE = Nodes.KIND;
  public static final Kind POD = Pods.KIND;

  /** Only load-aware scheduling reads these, and it warns if they are missing. */
  public static final List<Kind> METRICS =
      List.of(Metrics.KOORDINATOR, Metrics.NODES, Metrics.PODS);

  /**
   * Few servers have these, and the watch does not read them. A pod that names a group or a queue
   * which is missing gets a warning.
   */
  public static final List<Kind> CUSTOM =
      Stream.of(
              PodGroups.KINDS,
              Queues.KINDS,
              List.of(
                  PoolSpec.KIND, NodeClass.KIND, NodeOverlay.KIND, PodAutoscalers.SCALED_OBJECT))
          .flatMap(List::stream)
          .toList();

  /** In the order in which a live cluster is read. To add a kind, add a line. */
  private static final List<Kind> USUAL =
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
          Controllers.DEPLOYMENT,
          Controllers.REPLICA_SET,
          Controllers.REPLICATION_CONTROLLER,
          Controllers.STATEFUL_SET,
          Controllers.DAEMON_SET,
          PodAutoscalers.HPA,
          Storage.CLAIM,
          Storage.VOLUME,
          Storage.CLASS,
          Csi.NODE,
          Csi.DRIVER,
          Csi.CAPACITY,
          Csi.ATTACHMENT,
          Slices.CLASS,
          Slices.SLICE,
          Slices.TAINT_RULE,
          Claims.TEMPLATE,
          Claims.CLAIM,
          Metrics.KOORDINATOR,
          Metrics.NODES,
          Metrics.PODS);

  public static final List<Kind> ALL = Stream.concat(USUAL.stream(), CUSTOM.stream()).toList();

  private Kinds() {}
}
