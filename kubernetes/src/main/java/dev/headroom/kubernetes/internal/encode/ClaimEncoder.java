package dev.headroom.kubernetes.internal.encode;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodVolume;
import dev.headroom.core.VolumeClaim;
import dev.headroom.estimator.NewVolumes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the claims that planned pods bring, and the volumes that would be made for them. */
final class ClaimEncoder {
  private final NewVolumes volumes;
  private final Consumer<String> omitted;

  ClaimEncoder(ClusterObjects objects, Consumer<String> omitted) {
    this.volumes = new NewVolumes(objects);
    this.omitted = omitted;
  }

  /** Returns the name of a volume's claim, or an empty string if it has none. */
  static String nameOf(PodVolume volume, Pod pod) {
    if (volume instanceof PodVolume.OwnClaim own) {
      return own.claimName(pod.name());
    }
    return volume instanceof PodVolume.Claim claim ? claim.claimName() : "";
  }

  static Map<String, Object> spec(ClaimSpec claim) {
    Map<String, Object> spec = offer(claim);
    spec.put("resources", Map.of("requests", Map.of("storage", claim.bytes())));
    if (!claim.selector().equals(LabelSelector.EVERYTHING)) {
      spec.putAll(Json.of("selector", Json.selector(claim.selector())));
    }
    return spec;
  }

  private static Map<String, Object> offer(ClaimSpec claim) {
    return Json.of(
        "storageClassName", claim.storageClass(),
        "accessModes", claim.accessModes(),
        "volumeMode", claim.block() ? "Block" : "Filesystem",
        "volumeAttributesClassName", claim.attributesClass());
  }

  /**
   * Returns the objects for a pod's claims that have no volume yet; the node is null if it waits.
   */
  List<Object> of(Pod pod, @Nullable Node node) {
    List<Object> written = new ArrayList<>();
    for (PodVolume volume : pod.spec().volumes()) {
      Optional<NewVolumes.Made> made =
          Optional.ofNullable(node).flatMap(on -> volumes.make(pod, volume, on));
      made.ifPresent(each -> written.add(volume(each)));
      made.map(NewVolumes.Made::claim)
          .or(() -> volumes.unbound(pod, volume))
          .ifPresent(each -> written.add(claim(each)));
      if (node != null && volumes.unbound(pod, volume).isPresent()) {
        omitted.accept("choice of static volumes");
      }
    }
    return written;
  }

  private static Object claim(VolumeClaim claim) {
    Map<String, Object> spec = spec(claim.spec());
    spec.putAll(Json.of("volumeName", claim.volumeName()));
    Object status = Json.of("phase", claim.volumeName().isEmpty() ? "Pending" : "Bound");
    return Json.object(
        "v1", "PersistentVolumeClaim", identity(claim), "spec", spec, "status", status);
  }

  private static Map<String, Object> identity(VolumeClaim claim) {
    return Json.of("name", claim.name(), "namespace", claim.namespace());
  }

  private static Object volume(NewVolumes.Made made) {
    PersistentVolume volume = made.volume();
    Map<String, Object> spec = offer(volume.offer());
    spec.putAll(
        Json.of(
            "capacity", Map.of("storage", volume.offer().bytes()),
            "claimRef", identity(made.claim()),
            "csi", Json.of("driver", volume.driver(), "volumeHandle", volume.handle()),
            "nodeAffinity", Json.of("required", Json.nodes(volume.nodeAffinity()))));
    return Json.object(
        "v1",
        "PersistentVolume",
        Json.of("name", volume.name()),
        "spec",
        spec,
        "status",
        Json.of("phase", "Bound"));
  }
}
