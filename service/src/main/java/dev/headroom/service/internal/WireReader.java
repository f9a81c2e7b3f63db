package dev.headroom.service.internal;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import dev.headroom.core.Container;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Quantity;
import dev.headroom.core.Requirement;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.core.Workload;
import dev.headroom.service.internal.pb.AssumedWorkload;
import dev.headroom.service.internal.pb.Component;
import dev.headroom.service.internal.pb.ComponentReplicaRequirements;
import dev.headroom.service.internal.pb.KubeNodeSelector;
import dev.headroom.service.internal.pb.KubeNodeSelectorTerm;
import dev.headroom.service.internal.pb.KubeQuantity;
import dev.headroom.service.internal.pb.KubeRequirement;
import dev.headroom.service.internal.pb.KubeToleration;
import dev.headroom.service.internal.pb.NodeClaim;
import dev.headroom.service.internal.pb.ReplicaRequirements;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns Karmada's messages into the model. Of the two forms of a field, bytes that are not empty
 * win. Whatever is malformed throws an {@link IllegalArgumentException} that names the field.
 */
public final class WireReader {
  private static final int MAX_RESOURCES = 256;

  private WireReader() {}

  public static <T> T parse(String field, Parser<T> parser, ByteString bytes) {
    try {
      return parser.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException(field + ": undecodable bytes: " + e.getMessage(), e);
    }
  }

  public static Pod pod(ReplicaRequirements message) {
    return pod(
        message.getNamespace(),
        "replica",
        ComponentReplicaRequirements.newBuilder()
            .setNodeClaim(message.getNodeClaim())
            .putAllResourceRequest(message.getResourceRequestMap())
            .putAllResourceRequestBytes(message.getResourceRequestBytesMap())
            .setPriorityClassName(message.getPriorityClassName())
            .build());
  }

  private static Pod pod(String namespace, String name, ComponentReplicaRequirements message) {
    NodeClaim claim = message.getNodeClaim();
    PodSpec spec =
        PodSpec.builder()
            .container(Container.of(requests(message)))
            .priorityClassName(message.getPriorityClassName())
            .nodeSelector(claim.getNodeSelectorMap())
            .nodeAffinity(affinity(claim))
            .tolerations(tolerations(claim))
            .build();
    return Pod.builder(name).namespace(namespace).spec(spec).build();
  }

  public static List<Workload> components(String namespace, List<Component> messages) {
    List<Workload> components = new ArrayList<>();
    for (Component message : messages) {
      Pod pod = pod(namespace, message.getName(), message.getReplicaRequirements());
      components.add(Workload.of(pod, message.getReplicas()));
    }
    return components;
  }

  public static List<Workload> assumed(List<AssumedWorkload> messages) {
    List<Workload> all = new ArrayList<>();
    for (AssumedWorkload message : messages) {
      all.addAll(components(message.getNamespace(), message.getComponentsList()));
    }
    return all;
  }

  private static Resources requests(ComponentReplicaRequirements message) {
    if (Math.max(message.getResourceRequestCount(), message.getResourceRequestBytesCount())
        > MAX_RESOURCES) {
      throw new IllegalArgumentException(
          "resourceRequest: the limit is " + MAX_RESOURCES + " resources");
    }
    Map<String, String> quantities = new TreeMap<>();
    if (message.getResourceRequestBytesCount() == 0) {
      message.getResourceRequestMap().forEach((name, each) -> quantities.put(name, text(each)));
    }
    message
        .getResourceRequestBytesMap()
        .forEach(
            (name, bytes) -> {
              String field = "resourceRequestBytes[" + name + "]";
              quantities.put(name, text(parse(field, KubeQuantity.parser(), bytes)));
            });
    Resources requests = Resources.NONE;
    for (Map.Entry<String, String> entry : quantities.entrySet()) {
      try {
        requests = requests.with(entry.getKey(), Quantity.parse(entry.getValue()));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "resourceRequest[" + entry.getKey() + "]: " + e.getMessage(), e);
      }
    }
    return requests.only(WireReader::isScheduled);
  }

  private static String text(KubeQuantity quantity) {
    return quantity.hasString() ? quantity.getString() : "0";
  }

  private static boolean isScheduled(String resource) {
    return resource.contains("/")
        || resource.equals(Resources.CPU)
        || resource.equals(Resources.MEMORY)
        || resource.equals(Resources.EPHEMERAL_STORAGE)
        || resource.startsWith("hugepages-")
        || resource.startsWith("attachable-volumes-");
  }

  private static @Nullable NodeSelector affinity(NodeClaim claim) {
    ByteString bytes = claim.getNodeAffinityBytes();
    if (bytes.isEmpty() && !claim.hasNodeAffinity()) {
      return null;
    }
    KubeNodeSelector selector =
        bytes.isEmpty()
            ? claim.getNodeAffinity()
            : parse("nodeAffinityBytes", KubeNodeSelector.parser(), bytes);
    List<NodeSelectorTerm> terms = new ArrayList<>();
    for (KubeNodeSelectorTerm term : selector.getNodeSelectorTermsList()) {
      terms.add(
          new NodeSelectorTerm(
              term.getMatchExpressionsList().stream().map(WireReader::requirement).toList(),
              term.getMatchFieldsList().stream().map(WireReader::requirement).toList()));
    }
    return new NodeSelector(terms);
  }

  private static Requirement requirement(KubeRequirement message) {
    return new Requirement(
        message.getKey(),
        WireNames.parse("nodeAffinity operator", Requirement.Operator.class, message.getOperator()),
        message.getValuesList());
  }

  private static List<Toleration> tolerations(NodeClaim claim) {
    List<KubeToleration> messages =
        claim.getTolerationsBytesCount() == 0
            ? claim.getTolerationsList()
            : claim.getTolerationsBytesList().stream()
                .map(bytes -> parse("tolerationsBytes", KubeToleration.parser(), bytes))
                .toList();
    List<Toleration> tolerations = new ArrayList<>();
    for (KubeToleration message : messages) {
      Taint.Effect effect =
          message.getEffect().isEmpty()
              ? null
              : WireNames.parse("toleration effect", Taint.Effect.class, message.getEffect());
      switch (message.getOperator()) {
        case "", "Equal" ->
            tolerations.add(new Toleration(message.getKey(), message.getValue(), effect));
        case "Exists" -> tolerations.add(new Toleration(message.getKey(), null, effect));
        case "Gt", "Lt" ->
            tolerations.add(
                new Toleration(
                    message.getKey(),
                    message.getValue(),
                    effect,
                    WireNames.parse(
                        "toleration operator",
                        Toleration.Comparison.class,
                        message.getOperator())));
        default ->
            throw new IllegalArgumentException(
                "toleration operator \""
                    + message.getOperator()
                    + "\" is not Equal, Exists, Gt or Lt");
      }
    }
    return tolerations;
  }
}
