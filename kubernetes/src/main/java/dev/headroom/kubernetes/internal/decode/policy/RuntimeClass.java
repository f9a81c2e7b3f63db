package dev.headroom.kubernetes.internal.decode.policy;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.Labels;
import dev.headroom.core.Resources;
import dev.headroom.core.Toleration;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.Taints;
import java.util.List;

/** What a container runtime adds to the pods that use it. */
public record RuntimeClass(
    String name, Resources overhead, Labels nodeSelector, List<Toleration> tolerations)
    implements ClusterObject {
  public static final Kind KIND =
      Kind.of(
          "node.k8s.io/v1",
          "RuntimeClass",
          "runtimeclasses",
          "overhead!{podFixed} scheduling!{nodeSelector " + Taints.TOLERATIONS + "}",
          (object, into) ->
              into.add(
                  new RuntimeClass(
                      object.name(),
                      object.get("overhead").get("podFixed").resources(),
                      object.get("scheduling").get("nodeSelector").labels(),
                      object.get("scheduling").get("tolerations").list(Taints::toleration))));
}
