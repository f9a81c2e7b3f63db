package dev.headroom.service.internal;

import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Requirement;
import dev.headroom.core.Resources;
import dev.headroom.core.Toleration;
import dev.headroom.core.Workload;
import dev.headroom.service.internal.pb.AssumedWorkload;
import dev.headroom.service.internal.pb.Component;
import dev.headroom.service.internal.pb.ComponentReplicaRequirements;
import dev.headroom.service.internal.pb.KubeNodeSelector;
import dev.headroom.service.internal.pb.KubeQuantity;
import dev.headroom.service.internal.pb.KubeRequirement;
import dev.headroom.service.internal.pb.KubeToleration;
import dev.headroom.service.internal.pb.MaxAvailableComponentSetsRequest;
import dev.headroom.service.internal.pb.MaxAvailableReplicasRequest;
import dev.headroom.service.internal.pb.NodeClaim;
import dev.headroom.service.internal.pb.ObjectReference;
import dev.headroom.service.internal.pb.ReplicaRequirements;
import dev.headroom.service.internal.pb.UnschedulableReplicasRequest;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Turns the model into Karmada's messages, in both forms, so that any release can read them. */
public final class WireWriter {
  private WireWriter() {}

  public static MaxAvailableReplicasRequest replicas(
      String cluster, Pod pod, List<Workload> assumed) {
    ComponentReplicaRequirements common = requirements(pod.spec());
    ReplicaRequirements.Builder requirements =
        ReplicaRequirements.newBuilder()
            .setNamespace(pod.namespace())
            .setPriorityClassName(common.getPriorityClassName())
            .putAllResourceRequest(common.getResourceRequestMap())
            .putAllResourceRequestBytes(common.getResourceRequestBytesMap());
    if (common.hasNodeClaim()) {
      requirements.setNodeClaim(common.getNodeClaim());
    }
    return MaxAvailableReplicasRequest.newBuilder()
        .setCluster(cluster)
        .setReplicaRequirements(requirements)
        .addAllAssumedWorkloads(assumed(assumed))
        .build();
  }

  public static MaxAvailableComponentSetsRequest sets(
      String cluster, List<Workload> components, List<Workload> assumed) {
    List<String> namespaces =
        components.stream().map(each -> each.template().namespace()).distinct().toList();
    if (namespaces.size() > 1) {
      throw new IllegalArgumentException(
          "the protocol takes a set in one namespace, but this one spans " + namespaces);
    }
    return MaxAvailableComponentSetsRequest.newBuilder()
        .setCluster(cluster)
        .setNamespace(namespaces.isEmpty() ? "" : namespaces.get(0))
        .addAllComponents(components.stream().map(WireWriter::component).toList())
        .addAllAssumedWorkloads(assumed(assumed))
        .build();
  }

  public static UnschedulableReplicasRequest unschedulable(
      String cluster, String namespace, Owner workload, Duration threshold) {
    return UnschedulableReplicasRequest.newBuilder()
        .setCluster(cluster)
        .setResource(
            ObjectReference.newBuilder()
                .setApiVersion(workload.kind().endsWith("Job") ? "batch/v1" : "apps/v1")
                .setKind(workload.kind())
                .setNamespace(namespace)
                .setName(workload.name()))
        .setUnschedulableThreshold(TimeUnit.NANOSECONDS.convert(threshold))
        .build();
  }

  private static List<AssumedWorkload> assumed(List<Workload> workloads) {
    return workloads.stream()
        .map(
            each ->
                AssumedWorkload.newBuilder()
                    .setNamespace(each.template().namespace())
                    .addComponents(component(each))
                    .build())
        .toList();
  }

  private static Component component(Workload workload) {
    return Component.newBuilder()
        .setName(workload.template().name())
        .setReplicaRequirements(requirements(workload.template().spec()))
        .setReplicas(workload.replicas())
        .build();
  }

  private static ComponentReplicaRequirements requirements(PodSpec spec) {
    ComponentReplicaRequirements.Builder message =
        ComponentReplicaRequirements.newBuilder().setPriorityClassName(spec.priorityClassName());
    for (String name : spec.requests().names()) {
      KubeQuantity quantity =
          KubeQuantity.newBuilder()
              .setString(Resources.format(name, spec.requests().get(name)))
              .build();
      message.putResourceRequest(name, quantity);
      message.putResourceRequestBytes(name, quantity.toByteString());
    }
    NodeClaim claim = claim(spec);
    return (claim.getSerializedSize() == 0 ? message : message.setNodeClaim(claim)).build();
  }

  private static NodeClaim claim(PodSpec spec) {
    NodeClaim.Builder claim = NodeClaim.newBuilder().putAllNodeSelector(spec.nodeSelector());
    NodeSelector affinity = spec.nodeAffinity();
    if (affinity != null) {
      KubeNodeSelector selector = selector(affinity);
      claim.setNodeAffinity(selector).setNodeAffinityBytes(selector.toByteString());
    }
    for (Toleration toleration : spec.tolerations()) {
      KubeToleration message = toleration(toleration);
      claim.addTolerations(message).addTolerationsBytes(message.toByteString());
    }
    return claim.build();
  }

  private static KubeNodeSelector selector(NodeSelector affinity) {
    KubeNodeSelector.Builder selector = KubeNodeSelector.newBuilder();
    for (NodeSelectorTerm term : affinity.terms()) {
      selector
          .addNodeSelectorTermsBuilder()
          .addAllMatchExpressions(term.labels().stream().map(WireWriter::requirement).toList())
          .addAllMatchFields(term.fields().stream().map(WireWriter::requirement).toList());
    }
    if (affinity.terms().isEmpty()) {
      // No terms would be no bytes, which match every node. An empty term matches none.
      selector.addNodeSelectorTermsBuilder();
    }
    return selector.build();
  }

  private static KubeRequirement requirement(Requirement requirement) {
    return KubeRequirement.newBuilder()
        .setKey(requirement.key())
        .setOperator(WireNames.of(requirement.operator()))
        .addAllValues(requirement.values())
        .build();
  }

  private static KubeToleration toleration(Toleration toleration) {
    return KubeToleration.newBuilder()
        .setKey(toleration.key())
        .setOperator(toleration.value() == null ? "Exists" : WireNames.of(toleration.comparison()))
        .setValue(Objects.requireNonNullElse(toleration.value(), ""))
        .setEffect(toleration.effect() == null ? "" : WireNames.of(toleration.effect()))
        .build();
  }
}
