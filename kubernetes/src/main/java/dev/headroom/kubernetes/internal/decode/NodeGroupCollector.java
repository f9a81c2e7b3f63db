package dev.headroom.kubernetes.internal.decode;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.kubernetes.internal.syntax.ObjectSink;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers node groups, from {@code NodeGroup}s and from plain nodes. */
public final class NodeGroupCollector {
  private static final String VERSION = "headroom.dev/v1alpha1";

  private static final Kind GROUP =
      Kind.of(
          VERSION,
          "NodeGroup",
          "",
          "spec!{minSize maxSize targetSize nodeSelector pricePerHour priority volumeLimits"
              + (" template!{-apiVersion -kind " + Nodes.FIELDS + "}}"),
          (group, into) -> {});

  private final Map<String, NodeGroup> groups = new LinkedHashMap<>();

  public ObjectSink sink() {
    return new KindSink(List.of(GROUP, Kinds.NODE), this::add);
  }

  public List<NodeGroup> groups() {
    return List.copyOf(groups.values());
  }

  private void add(Kind kind, Value object) {
    NodeGroup group =
        kind.equals(GROUP)
            ? group(object)
            : NodeGroup.builder(object.name(), Nodes.node(object, object.name())).build();
    if (groups.putIfAbsent(group.name(), group) != null) {
      throw object.get("metadata").get("name").error("another node group has this name");
    }
  }

  private static NodeGroup group(Value object) {
    object.get("apiVersion").oneOf("", VERSION);
    Value spec = object.get("spec");
    Map<String, Integer> volumeLimits = new HashMap<>();
    for (Value limit : spec.get("volumeLimits").fields()) {
      volumeLimits.put(limit.key(), size(limit.required(), 0));
    }
    Node template = Nodes.node(spec.get("template").required(), object.name());
    Value price = spec.get("pricePerHour");
    NodeGroup.Builder builder =
        NodeGroup.builder(object.name(), template.toBuilder().volumeLimits(volumeLimits).build())
            .minSize(size(spec.get("minSize"), 0))
            .maxSize(size(spec.get("maxSize"), Integer.MAX_VALUE))
            .targetSize(size(spec.get("targetSize"), 0))
            .members(members(spec.get("nodeSelector")))
            .pricePerHour(price.decimal())
            .priority(spec.get("priority").integer(0));
    return spec.check(builder::build);
  }

  private static LabelSelector members(Value selector) {
    return !selector.isPresent() || selector.has("matchLabels") || selector.has("matchExpressions")
        ? SelectorDecoder.labels(selector)
        : LabelSelector.of(selector.labels());
  }

  private static int size(Value size, int fallback) {
    return size.integer(fallback, 0, Integer.MAX_VALUE);
  }
}
