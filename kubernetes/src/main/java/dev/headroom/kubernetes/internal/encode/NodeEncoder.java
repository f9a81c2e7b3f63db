package dev.headroom.kubernetes.internal.encode;

import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.kubernetes.internal.decode.Kind;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Writes nodes and their groups, with the fields that a dump keeps. */
public final class NodeEncoder {
  private NodeEncoder() {}

  public static Map<String, Object> node(Node node) {
    Object taints =
        Json.each(
            node.taints(),
            each ->
                Json.of(
                    "key", each.key(), "value", each.value(), "effect", Json.word(each.effect())));
    return Json.object(
        "v1",
        "Node",
        Json.of(
            "name", node.name(),
            "labels", node.labels(),
            "annotations", node.annotations().only(key -> !key.equals(NodeTemplate.SIMULATED))),
        "spec",
        Json.of("taints", taints, "unschedulable", node.unschedulable() ? true : null),
        "status",
        Json.of(
            "allocatable", Json.amounts(node.allocatable()),
            "capacity", Json.amounts(node.capacity()),
            "declaredFeatures", List.copyOf(new TreeSet<>(node.declaredFeatures())),
            "nodeInfo",
                node.kubeletMinor() == 0
                    ? null
                    : Json.of("kubeletVersion", "v1." + node.kubeletMinor()),
            "conditions",
                List.of(Json.of("type", "Ready", "status", node.ready() ? "True" : "False"))));
  }

  public static Map<String, Object> group(NodeGroup group) {
    Map<String, Object> template = node(group.template());
    template.keySet().removeAll(List.of("apiVersion", "kind"));
    return Json.object(
        Kind.OWN_VERSION,
        "NodeGroup",
        Json.of("name", group.name()),
        "spec",
        Json.of(
            "minSize",
            group.minSize() == 0 ? null : group.minSize(),
            "maxSize",
            group.maxSize() == Integer.MAX_VALUE ? null : group.maxSize(),
            "targetSize",
            group.targetSize() == 0 ? null : group.targetSize(),
            "nodeSelector",
            Json.selector(group.members()),
            "pricePerHour",
            group.pricePerHour(),
            "priority",
            group.priority() == 0 ? null : group.priority(),
            "volumeLimits",
            new TreeMap<>(group.template().volumeLimits()),
            "template",
            template));
  }
}
