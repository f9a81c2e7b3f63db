package dev.headroom.kubernetes.internal.collect;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.KindSink;
import dev.headroom.kubernetes.internal.decode.SelectorDecoder;
import dev.headroom.kubernetes.internal.decode.devices.Slices;
import dev.headroom.kubernetes.internal.decode.nodes.Nodes;
import dev.headroom.kubernetes.internal.pools.Eksctl;
import dev.headroom.kubernetes.internal.pools.NodeClass;
import dev.headroom.kubernetes.internal.pools.NodeOverlay;
import dev.headroom.kubernetes.internal.pools.PoolSpec;
import dev.headroom.kubernetes.internal.pools.Provisioning;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.predicates.internal.contract.Kept;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers node groups, from {@code NodeGroup}s, plain nodes, NodePools and eksctl's files. */
public final class NodeGroupCollector {
  private static final Kind GROUP =
      Kind.of(
          Kind.OWN_VERSION,
          "NodeGroup",
          "",
          "spec!{minSize maxSize targetSize nodeSelector pricePerHour priority volumeLimits"
              + (" resourceSlices!{" + Slices.CONTENT + "}")
              + (" template!{-apiVersion -kind " + Nodes.FIELDS + "}}"),
          (group, into) -> {});

  private final Set<String> names = new HashSet<>();
  private final List<NodeGroup> groups = new ArrayList<>();
  private final List<Eksctl> eksctl = new ArrayList<>();
  private final List<PoolSpec> pools = new ArrayList<>();
  private final List<ClusterObject> settings = new ArrayList<>();

  public KindSink sink(Kept kept) {
    return new KindSink(
        Stream.of(GROUP, Kinds.NODE, PoolSpec.KIND, NodeClass.KIND, Eksctl.KIND, NodeOverlay.KIND)
            .map(kind -> kind.keeping(kept::hasAnnotation))
            .toList(),
        this::add);
  }

  /** Returns the groups. A node class that was not among them is looked for in the cluster. */
  public List<NodeGroup> groups(Provisioning provisioning, ClusterObjects present) {
    List<NodeGroup> all =
        new ArrayList<>(
            provisioning.of(groups, pools, present.toBuilder().addAll(settings).build()));
    eksctl.forEach(each -> all.addAll(provisioning.of(each)));
    return all;
  }

  private void add(Kind kind, Value object) {
    if (kind.equals(NodeClass.KIND)) {
      settings.add(NodeClass.decode(object));
    } else if (kind.equals(NodeOverlay.KIND)) {
      settings.add(NodeOverlay.decode(object));
    } else if (kind.equals(Eksctl.KIND)) {
      for (Eksctl each : Eksctl.in(object)) {
        claim(each.name());
        eksctl.add(each);
      }
    } else {
      String name = claim(object.get("metadata").get("name").required());
      if (kind.equals(PoolSpec.KIND)) {
        pools.add(PoolSpec.decode(object));
      } else {
        groups.add(
            kind.equals(GROUP)
                ? group(object)
                : NodeGroup.builder(name, Nodes.node(object, name)).build());
      }
    }
  }

  private String claim(Value name) {
    if (!names.add(name.text())) {
      throw name.error("another node group has this name");
    }
    return name.text();
  }

  private static NodeGroup group(Value object) {
    object.get("apiVersion").oneOf("", Kind.OWN_VERSION);
    Value spec = object.get("spec");
    Map<String, Integer> volumeLimits = new HashMap<>();
    for (Value limit : spec.get("volumeLimits").fields()) {
      volumeLimits.put(limit.key(), size(limit.required(), 0));
    }
    Node template = Nodes.node(spec.get("template").required(), object.name());
    Value price = spec.get("pricePerHour");
    NodeGroup.Builder builder =
        NodeGroup.builder(
                object.name(),
                template.toBuilder()
                    .volumeLimits(volumeLimits)
                    .resourceSlices(spec.get("resourceSlices").list(Slices::ofTemplate))
                    .build())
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
