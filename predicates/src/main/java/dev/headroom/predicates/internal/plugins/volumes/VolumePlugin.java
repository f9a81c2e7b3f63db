package dev.headroom.predicates.internal.plugins.volumes;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.predicates.ExtensionPoint;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Signature;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.index.PodClaims;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** A filter that reads a pod's claims. A pod whose own claim exists is unlike its siblings. */
abstract class VolumePlugin extends IncrementalPlugin {
  private record OwnClaims(ClusterObjects objects) implements Function<Pod, Object> {
    @Override
    public Object apply(Pod pod) {
      return PodClaims.hasOwnClaimIn(pod, objects) ? pod : "";
    }
  }

  VolumePlugin(String name) {
    this(name, 0);
  }

  VolumePlugin(String name, int weight) {
    super(name, true, weight);
  }

  abstract void preFilter(Pod pod, List<PodVolume> volumes, Indexes cluster, Decision decision);

  @Override
  public final void preFilter(Pod pod, Indexes cluster, Decision decision) {
    if (!pod.spec().volumes().isEmpty()) {
      preFilter(pod, pod.spec().volumes(), cluster, decision);
    }
  }

  @Override
  public final Signature signature(ExtensionPoint point, List<Pod> samples, Indexes cluster) {
    boolean anyOwn =
        samples.stream()
            .flatMap(pod -> pod.spec().volumes().stream())
            .anyMatch(PodVolume.OwnClaim.class::isInstance);
    return anyOwn
        ? new Signature(Set.of(), new OwnClaims(cluster.objects()), false)
        : Signature.NONE;
  }
}
