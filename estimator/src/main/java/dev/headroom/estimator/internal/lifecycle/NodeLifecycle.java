package dev.headroom.estimator.internal.lifecycle;

import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.estimator.internal.Gpus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What part a node plays, and whether it is starting, settled or leaving. */
public final class NodeLifecycle {
  /** As in Cluster Autoscaler, a node that is still not ready at this age has failed. */
  public static final Duration STARTUP_TIME = Duration.ofMinutes(15);

  /** The keys of the labels and taints that mark a control plane node. */
  public static final List<String> CONTROL_PLANE_KEYS =
      List.of(
          "node-role.kubernetes.io/control-plane",
          "node-role.kubernetes.io/master",
          "node-role.kubernetes.io/controlplane",
          "node-role.kubernetes.io/etcd",
          "node.kubernetes.io/microk8s-controlplane");

  /** Taints that announce a node's end. */
  private static final List<String> DEPARTURE_TAINTS =
      List.of(
          "ToBeDeletedByClusterAutoscaler",
          "karpenter.sh/disrupt",
          "node.cloudprovider.kubernetes.io/shutdown",
          "node.kubernetes.io/out-of-service",
          "cloud.google.com/impending-node-termination",
          "aws-node-termination-handler/spot-itn",
          "aws-node-termination-handler/asg-lifecycle-termination",
          "aws-node-termination-handler/scheduled-maintenance");

  /** Taints that are lifted once a node has started. */
  private static final List<String> STARTUP_TAINTS =
      List.of(
          "node.cloudprovider.kubernetes.io/uninitialized",
          "startup-taint.cluster-autoscaler.kubernetes.io/",
          "ignore-taint.cluster-autoscaler.kubernetes.io/",
          "karpenter.sh/unregistered",
          "node.cluster.x-k8s.io/uninitialized",
          "cni.istio.io/not-ready",
          "readiness.k8s.io/",
          "nidhogg.uswitch.com/");

  /** How Cilium and the CSI drivers end the keys of their startup taints. */
  private static final String AGENT_TAINT = "/agent-not-ready";

  /** Taints that a starting node has too, but that may as well mean that it has failed. */
  private static final List<String> NOT_READY_TAINTS =
      List.of("node.kubernetes.io/not-ready", "node.kubernetes.io/network-unavailable");

  /** Taints that report a node's health, or that it may go. */
  private static final List<String> STATUS_TAINTS =
      List.of(
          "node.kubernetes.io/",
          "status-taint.cluster-autoscaler.kubernetes.io/",
          "DeletionCandidateOfClusterAutoscaler",
          "aws-node-termination-handler/");

  private static final List<String> GPU_LABELS =
      List.of(
          "cloud.google.com/gke-accelerator",
          "k8s.amazonaws.com/accelerator",
          "kubernetes.azure.com/accelerator",
          "karpenter.k8s.aws/instance-gpu-count",
          "nvidia.com/gpu.present",
          "nvidia.com/gpu.count");

  private static final List<String> GPU_COUNT_LABELS =
      List.of(
          "nvidia.com/gpu.count",
          "karpenter.k8s.aws/instance-gpu-count",
          "cloud.google.com/gke-accelerator-count");

  private static final String NVIDIA_GPU = "nvidia.com/gpu";

  private NodeLifecycle() {}

  /** Some distributions give every node these labels, with the value {@code false} for workers. */
  public static boolean isControlPlane(Node node) {
    for (int i = 0; i < CONTROL_PLANE_KEYS.size(); i++) {
      if (!node.labels().getOrDefault(CONTROL_PLANE_KEYS.get(i), "false").equals("false")) {
        return true;
      }
    }
    return hasTaint(node, taint -> CONTROL_PLANE_KEYS.contains(taint.key()));
  }

  /**
   * Returns whether the node stands for a serverless runtime, and is no machine of the cluster's.
   */
  public static boolean isVirtual(Node node) {
    return "virtual-kubelet".equals(node.labels().get("type"))
        || "fargate".equals(node.labels().get("eks.amazonaws.com/compute-type"))
        || hasTaint(node, taint -> taint.key().startsWith("virtual-kubelet.io/"));
  }

  /** Returns whether the node is being deleted, or has been marked for that. */
  public static boolean isDeparting(Node node) {
    boolean departing = node.terminating();
    for (int i = 0; i < node.taints().size() && !departing; i++) {
      departing = isOneOf(DEPARTURE_TAINTS, node.taints().get(i));
    }
    return departing;
  }

  /**
   * Returns whether the node is not yet all that it will be. Without the times, only a sign that no
   * failed node shows counts.
   *
   * @param expected what its group's nodes have allocatable
   */
  public static boolean isStarting(Node node, Resources expected, @Nullable Instant now) {
    boolean showsStartup = showsStartup(node, expected);
    Instant created = node.createdAt();
    return (now == null || created == null)
        ? showsStartup
        : (showsStartup || !node.ready()) && now.isBefore(created.plus(STARTUP_TIME));
  }

  /** Returns whether the node has started, and is neither ailing nor on its way out. */
  public static boolean isSettled(Node node) {
    return node.ready()
        && !node.unschedulable()
        && !node.terminating()
        && !awaitsGpus(node)
        && !hasTaint(node, taint -> isPassing(node, taint));
  }

  /** Returns what a new node like this one would be, once started. */
  public static Node asNew(Node sample) {
    return started(sample, Resources.NONE).toBuilder()
        .taints(sample.taints().stream().filter(taint -> !isPassing(sample, taint)).toList())
        .unschedulable(false)
        .terminating(false)
        .createdAt(null)
        .attachedVolumes(List.of())
        .annotations(
            sample
                .annotations()
                .only(
                    key ->
                        !key.contains("scale-down-disabled") && !key.equals(NodeGroup.MEMBER_OF)))
        .build();
  }

  /** Returns whether the node shows a sign that only a starting node shows. */
  public static boolean showsStartup(Node node, Resources expected) {
    return awaitsGpus(node)
        || (!expected.isEmpty() && !missingGpus(node, expected).isEmpty())
        || hasTaint(node, taint -> isStartup(node, taint));
  }

  /** Returns a starting node as it will be, given what its group's nodes have allocatable. */
  public static Node started(Node node, Resources expected) {
    Resources allocatable = node.allocatable();
    Resources missing = expected.only(name -> node.allocatable().get(name) == 0);
    if (awaitsGpus(node) && missingGpus(node, expected).isEmpty()) {
      allocatable = allocatable.with(NVIDIA_GPU, labelledGpus(node));
    }
    return node.toBuilder()
        .ready(true)
        .allocatable(allocatable.withAll(missing.only(name -> expected.get(name) > 0)))
        .taints(
            node.taints().stream()
                .filter(t -> !isStartup(node, t) && !isOneOf(NOT_READY_TAINTS, t))
                .toList())
        .build();
  }

  private static Resources missingGpus(Node node, Resources expected) {
    return Gpus.in(expected).only(name -> node.allocatable().get(name) == 0);
  }

  private static boolean awaitsGpus(Node node) {
    // A driver that publishes slices makes nothing allocatable.
    if (!node.resourceSlices().isEmpty() || !hasGpuLabel(node)) {
      return false;
    }
    // A partitioned or shared device is offered under a name of its own.
    Resources devices =
        node.allocatable().only(name -> name.contains("gpu") || name.startsWith("nvidia.com/"));
    return devices.names().stream().allMatch(name -> devices.get(name) == 0);
  }

  private static boolean hasGpuLabel(Node node) {
    for (int i = 0; i < GPU_LABELS.size(); i++) {
      if (isSet(node.labels().get(GPU_LABELS.get(i)))) {
        return true;
      }
    }
    return false;
  }

  /** Every question asks this of every node, and most nodes have no taint. */
  private static boolean hasTaint(Node node, Predicate<Taint> test) {
    return !node.taints().isEmpty() && node.taints().stream().anyMatch(test);
  }

  private static boolean isSet(@Nullable String label) {
    return label != null && !label.equals("false") && !label.equals("0");
  }

  /** A node that does not say how many devices it has is sure to have one. */
  private static long labelledGpus(Node node) {
    return GPU_COUNT_LABELS.stream()
        .map(key -> node.labels().getOrDefault(key, ""))
        .filter(count -> count.matches("[1-9][0-9]{0,3}"))
        .mapToLong(Long::parseLong)
        .findFirst()
        .orElse(1);
  }

  private static boolean isPassing(Node node, Taint taint) {
    return isStartup(node, taint)
        || isOneOf(STATUS_TAINTS, taint)
        || isOneOf(DEPARTURE_TAINTS, taint);
  }

  private static boolean isStartup(Node node, Taint taint) {
    String declared = node.annotations().get(NodePool.STARTUP_TAINTS);
    return isOneOf(STARTUP_TAINTS, taint)
        || taint.key().endsWith(AGENT_TAINT)
        || (declared != null && List.of(declared.split(",", -1)).contains(taint.key()));
  }

  private static boolean isOneOf(List<String> keyPrefixes, Taint taint) {
    return keyPrefixes.stream().anyMatch(taint.key()::startsWith);
  }
}
