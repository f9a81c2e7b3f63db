package dev.headroom.kubernetes.internal.decode.nodes;

import dev.headroom.core.Image;
import dev.headroom.core.Node;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.Taints;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Versions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Decodes nodes, and the templates of node groups. */
public final class Nodes {
  public static final String FIELDS =
      "metadata?{name labels annotations creationTimestamp deletionTimestamp} spec?{unschedulable "
          + Taints.TAINTS
          + "} status?{allocatable capacity conditions{type status} nodeInfo{kubeletVersion}"
          + " declaredFeatures images{names sizeBytes}}";

  public static final Kind KIND =
      Kind.of("v1", "Node", "nodes", FIELDS, (node, into) -> into.add(node(node, node.name())));

  /** The kubelet's default. */
  private static final int USUAL_POD_LIMIT = 110;

  private Nodes() {}

  public static Node node(Value node, String name) {
    Value metadata = node.get("metadata");
    Node.Builder builder =
        Node.builder(node.intern(name))
            .labels(metadata.get("labels").labels())
            .annotations(metadata.get("annotations").labels())
            .createdAt(metadata.get("creationTimestamp").instant())
            .terminating(metadata.has("deletionTimestamp"))
            .unschedulable(node.get("spec").get("unschedulable").bool())
            .kubeletMinor(
                Versions.minor(node.get("status").get("nodeInfo").get("kubeletVersion").text()))
            .declaredFeatures(
                node.intern(Set.copyOf(node.get("status").get("declaredFeatures").texts())))
            .images(images(node.get("status")))
            .capacity(node.get("status").get("capacity").bounds())
            .allocatable(allocatable(node.get("status")));
    for (Value taint : node.get("spec").get("taints").list()) {
      builder.taint(Taints.taint(taint));
    }
    for (Value condition : node.get("status").get("conditions").list()) {
      if (condition.get("type").text().equals("Ready")) {
        builder.ready(condition.get("status").text().equalsIgnoreCase("True"));
      }
    }
    return builder.build();
  }

  private static List<Image> images(Value status) {
    List<Image> images = new ArrayList<>();
    for (Value image : status.get("images").list()) {
      long bytes = Math.max(0, image.get("sizeBytes").longInteger(0));
      for (Value name : image.get("names").list()) {
        images.add(image.intern(Image.of(name.text(), bytes)));
      }
    }
    return images;
  }

  /**
   * A kubelet always reports a pod limit, so resources without one were written by hand, and a
   * limit of 0 cannot be what was meant.
   */
  private static Resources allocatable(Value status) {
    Value written = status.get(status.has("allocatable") ? "allocatable" : "capacity");
    Resources allocatable = written.resources();
    if (allocatable.isEmpty()) {
      status.get("allocatable").warn("lists no resources, so the node takes no pods");
    } else if (!allocatable.has(Resources.PODS)) {
      written.warn("has no pods limit; assuming the kubelet's default of " + USUAL_POD_LIMIT);
      return allocatable.with(Resources.PODS, USUAL_POD_LIMIT);
    }
    return allocatable;
  }
}
