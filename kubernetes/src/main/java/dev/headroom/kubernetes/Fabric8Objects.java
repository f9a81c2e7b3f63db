package dev.headroom.kubernetes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Features;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.kubernetes.internal.collect.Joins;
import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.gangs.Memberships;
import dev.headroom.kubernetes.internal.decode.pods.Gating;
import dev.headroom.kubernetes.internal.encode.NodeEncoder;
import dev.headroom.kubernetes.internal.live.ObjectDecoder;
import dev.headroom.kubernetes.internal.syntax.ObjectReader;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import dev.headroom.predicates.internal.contract.Kept;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Collection;
import java.util.List;

/**
 * Converts between fabric8's objects and the model. Stateless. Each call costs O(the objects
 * given).
 */
public final class Fabric8Objects {
  private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

  private Fabric8Objects() {}

  /**
   * Returns some objects as an input. They go through the decoder that files go through, one at a
   * time, and must not change while they are read.
   */
  public static Input input(Collection<? extends HasMetadata> objects) {
    List<HasMetadata> copy = List.copyOf(objects);
    return new Input("fabric8 objects") {
      @Override
      void readInto(ObjectReader reader) {
        for (HasMetadata object : copy) {
          reader.readJson(toString(), SERIALIZATION.asJson(object));
        }
      }
    };
  }

  /**
   * Returns a node of the cluster, as reading the whole cluster would give it.
   *
   * @param objects the cluster's others, which hold the node's volume limits and devices
   * @throws InvalidInputException if it cannot be decoded
   */
  public static Node toNode(io.fabric8.kubernetes.api.model.Node node, ClusterObjects objects) {
    return Joins.node(decode(Kinds.NODE, node, objects).nodes().get(0), objects);
  }

  /**
   * Returns a pod of the cluster, as a watch would give it. Nothing is defaulted or admitted: for a
   * pod that the API server has not stored, read its {@link #input} as a workload. A member of a
   * gang is marked as not simulated, since its fellows are unknown.
   *
   * @param objects the cluster's others, which hold its version and priority classes
   * @throws InvalidInputException if it cannot be decoded
   */
  public static Pod toPod(io.fabric8.kubernetes.api.model.Pod pod, ClusterObjects objects) {
    Gating gating = new Gating(Features.of(objects), new Warnings());
    return Memberships.unread(
        Joins.pod(gating.pod(decode(Kinds.POD, pod, objects).pods().get(0)), objects));
  }

  private static ObjectDecoder.Result decode(
      Kind kind, HasMetadata object, ClusterObjects objects) {
    ObjectNode tree = SERIALIZATION.convertValue(object, ObjectNode.class);
    ObjectDecoder.Result result =
        new ObjectDecoder(kind.keeping(Kept.in(objects)::hasAnnotation), "a fabric8 object")
            .decode(tree.put("apiVersion", kind.apiVersion()).put("kind", kind.name()));
    if (result.fault() != null) {
      throw new InvalidInputException(result.fault());
    }
    return result;
  }

  /**
   * Returns a node, such as a planned one, with its name, labels, annotations, taints, resources
   * and readiness. Its volume limits and devices are other objects', and are left out.
   */
  public static io.fabric8.kubernetes.api.model.Node toFabric8(Node node) {
    return SERIALIZATION.convertValue(
        NodeEncoder.node(node), io.fabric8.kubernetes.api.model.Node.class);
  }
}
