package dev.headroom.kubernetes;

import dev.headroom.kubernetes.internal.syntax.ObjectReader;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Collection;
import java.util.List;

/**
 * Makes fabric8's objects an input, for a cluster's state, workloads or node groups alike.
 * Stateless.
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
}
