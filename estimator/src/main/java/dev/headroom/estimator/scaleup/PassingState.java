package dev.headroom.estimator.scaleup;

import dev.headroom.core.Node;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.estimator.internal.Gpus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one node shows for a while, as opposed to what every node of its group is like. */
final class PassingState {
  /** Taints that are lifted once a node has started. */
  private static final List<String> STARTUP_TAINTS =
      List.of(
          "node.cloudprovider.kubernetes.io/uninitialized",
          "startup-taint.cluster-autoscaler.kubernetes.io/",
          "ignore-taint.cluster-autoscaler.kubernetes.io/",
          "karpenter.sh/unregistered",
          "node.cilium.io/agent-not-ready",
          "ebs.csi.aws.com/agent-not-ready",
          "efs.csi.aws.com/agent-not-ready");

  /** Taints that a starting node has too, but that may as well mean that it has failed. */
  private static final List<String> NOT_READY_TAINTS =
      List.of("node.kubernetes.io/not-ready", "node.kubernetes.io/network-unavailable");

  /** Taints that report a node's health, or its coming end. */
  private static final List<String> STATUS_TAINTS =
      List.of(
          "node.kubernetes.io/",
          "node.cloudprovider.kubernetes.io/shutdown",
          "status-taint.cluster-autoscaler.kubernetes.io/",
          "ToBeDeletedByClusterAutoscaler",
          "DeletionCandidateOfClusterAutoscaler",
          "karpenter.sh/disrupt",
          "cloud.google.com/impending-node-termination",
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

  private PassingState() {}

  /** Returns whether the node has started, and is neither ailing nor on its way out. */
  static boolean isSettled(Node node) {
    return node.ready()
        && !node.unschedulable()
        && !awaitsGpus(node)
        && node.taints().stream().noneMatch(PassingState::isPassing);
  }

  /** Returns what a new node like this one would be, once started. */
  static Node templateFrom(Node sample, String name) {
    return started(sample, Resources.NONE).toBuilder()
        .taints(sample.taints().stream().filter(taint -> !isPassing(taint)).toList())
        .unschedulable(false)
        .createdAt(null)
        .attachedVolumes(List.of())
        .annotations(sample.annotations().only(key -> !key.contains("scale-down-disabled")))
        .build()
        .named(name);
  }

  /** Returns whether the node shows a sign that only a starting node shows. */
  static boolean showsStartup(Node node, Resources expected) {
    return awaitsGpus(node)
        || !missingGpus(node, expected).isEmpty()
        || node.taints().stream().anyMatch(taint -> isOneOf(STARTUP_TAINTS, taint));
  }

  /** Returns a starting node as it will be, given what its group's nodes have allocatable. */
  static Node started(Node node, Resources expected) {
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
                .filter(t -> !isOneOf(STARTUP_TAINTS, t) && !isOneOf(NOT_READY_TAINTS, t))
                .toList())
        .build();
  }

  private static Resources missingGpus(Node node, Resources expected) {
    return Gpus.in(expected).only(name -> node.allocatable().get(name) == 0);
  }

  private static boolean awaitsGpus(Node node) {
    if (GPU_LABELS.stream().noneMatch(key -> isSet(node.labels().get(key)))) {
      return false;
    }
    // A partitioned or shared device is offered under a name of its own.
    Resources devices =
        node.allocatable().only(name -> name.contains("gpu") || name.startsWith("nvidia.com/"));
    return devices.names().stream().allMatch(name -> devices.get(name) == 0);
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

  private static boolean isPassing(Taint taint) {
    return isOneOf(STARTUP_TAINTS, taint) || isOneOf(STATUS_TAINTS, taint);
  }

  private static boolean isOneOf(List<String> keyPrefixes, Taint taint) {
    return keyPrefixes.stream().anyMatch(taint.key()::startsWith);
  }
}
