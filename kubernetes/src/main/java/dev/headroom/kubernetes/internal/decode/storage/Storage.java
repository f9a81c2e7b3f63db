package dev.headroom.kubernetes.internal.decode.storage;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Requirement;
import dev.headroom.core.StorageClass;
import dev.headroom.core.VolumeClaim;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.SelectorDecoder;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decodes claims, volumes and storage classes. */
public final class Storage {
  public static final String CLAIM_FIELDS =
      "metadata{name annotations} spec?{storageClassName accessModes volumeMode volumeName"
          + " volumeAttributesClassName resources!{requests -limits} selector"
          + SelectorDecoder.LABELS
          + "}";

  public static final Kind CLAIM =
      Kind.of(
          "v1",
          "PersistentVolumeClaim",
          "persistentvolumeclaims",
          CLAIM_FIELDS + " metadata{deletionTimestamp} status{phase}",
          (claim, into) -> into.add(claim(claim, "")));

  public static final Kind VOLUME =
      Kind.of(
          "v1",
          "PersistentVolume",
          "persistentvolumes",
          "metadata{labels annotations deletionTimestamp} status{phase} spec?{storageClassName"
              + " accessModes volumeMode volumeAttributesClassName capacity csi{driver volumeHandle}"
              + (" claimRef{namespace name} nodeAffinity!{required" + SelectorDecoder.NODES + "} ")
              + (InTreeDisks.FIELDS + "}"),
          (volume, into) -> into.add(volume(volume)));

  public static final Kind CLASS =
      Kind.of(
          "storage.k8s.io/v1",
          "StorageClass",
          "storageclasses",
          "metadata{annotations creationTimestamp} provisioner volumeBindingMode"
              + " allowedTopologies!{matchLabelExpressions!{key values}}",
          Storage::storageClass);

  /**
   * Whether a class is marked as the default.
   *
   * @param createdAt null for a class that is still a manifest, and so the newest
   */
  record DefaultMark(String name, boolean isDefault, @Nullable Instant createdAt)
      implements ClusterObject {}

  private Storage() {}

  /** Returns the class for claims that name none: the newest default, then the first by name. */
  public static String defaultClass(ClusterObjects objects) {
    String name = "";
    Instant newest = Instant.MIN;
    for (DefaultMark mark : objects.list(DefaultMark.class)) {
      Instant created = Objects.requireNonNullElse(mark.createdAt(), Instant.MAX);
      if (mark.isDefault() && created.isAfter(newest)) {
        name = mark.name();
        newest = created;
      }
    }
    return name;
  }

  public static VolumeClaim claim(Value claim, String defaultClass) {
    Labels annotations = annotations(claim);
    String volume = claim.get("spec").get("volumeName").text();
    String phase = claim.get("status").get("phase").text();
    VolumeClaim.State state = VolumeClaim.State.PENDING;
    if (phase.equals("Lost")) {
      state = VolumeClaim.State.LOST;
    } else if (claim.get("metadata").has("deletionTimestamp")) {
      state = VolumeClaim.State.TERMINATING;
    } else if (!volume.isEmpty()
        && (annotations.containsKey("pv.kubernetes.io/bind-completed") || phase.equals("Bound"))) {
      state = VolumeClaim.State.BOUND;
    }
    return new VolumeClaim(
        claim.namespace(),
        claim.name(),
        claimSpec(claim, defaultClass),
        volume,
        state,
        annotations.getOrDefault("volume.kubernetes.io/selected-node", ""));
  }

  /** Decodes what a claim, or a template for claims, asks for. */
  public static ClaimSpec claimSpec(Value claim, String defaultClass) {
    return spec(claim, claim.get("spec").get("resources").get("requests"), defaultClass);
  }

  private static ClaimSpec spec(Value object, Value size, String defaultClass) {
    Value spec = object.get("spec");
    String named =
        spec.has("storageClassName") ? spec.get("storageClassName").text() : defaultClass;
    return spec.intern(
        new ClaimSpec(
            annotations(object).getOrDefault("volume.beta.kubernetes.io/storage-class", named),
            spec.get("accessModes").list(Storage::accessMode),
            size.bounds().get("storage"),
            spec.get("volumeMode").oneOf("", "Filesystem", "Block").equals("Block"),
            spec.has("selector")
                ? SelectorDecoder.labels(spec.get("selector"))
                : LabelSelector.EVERYTHING,
            spec.get("volumeAttributesClassName").text()));
  }

  private static String accessMode(Value mode) {
    return mode.required()
        .oneOf("", "ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod");
  }

  private static PersistentVolume volume(Value volume) {
    Value spec = volume.get("spec");
    PodVolume.Disk disk = InTreeDisks.find(spec);
    Value claim = spec.get("claimRef");
    String phase = volume.get("status").get("phase").text("Available");
    boolean usable =
        claim.isPresent()
            ? !phase.equals("Released") && !phase.equals("Failed")
            : phase.equals("Available");
    return new PersistentVolume(
        volume.name(),
        volume.get("metadata").get("labels").labels(),
        spec(volume, spec.get("capacity"), ""),
        spec.has("nodeAffinity")
            ? SelectorDecoder.nodes(spec.get("nodeAffinity").get("required").required())
            : null,
        disk != null ? disk.driver() : spec.get("csi").get("driver").sharedText(),
        disk != null ? disk.id() : spec.get("csi").get("volumeHandle").text(),
        disk != null,
        claim.isPresent() ? claim.get("namespace").text() + "/" + claim.get("name").text() : "",
        usable && !volume.get("metadata").has("deletionTimestamp"));
  }

  private static void storageClass(Value object, Decoded into) {
    List<NodeSelectorTerm> topologies = object.get("allowedTopologies").list(Storage::topology);
    into.add(
        new StorageClass(
            object.name(),
            InTreeDisks.driverOf(object.get("provisioner").required().text()),
            object
                .get("volumeBindingMode")
                .oneOf("", "Immediate", "WaitForFirstConsumer")
                .equals("WaitForFirstConsumer"),
            topologies.isEmpty() ? null : new NodeSelector(topologies),
            null));
    Labels annotations = annotations(object);
    into.add(
        new DefaultMark(
            object.name(),
            "true".equals(annotations.get("storageclass.kubernetes.io/is-default-class"))
                || "true"
                    .equals(annotations.get("storageclass.beta.kubernetes.io/is-default-class")),
            object.get("metadata").get("creationTimestamp").instant()));
  }

  private static NodeSelectorTerm topology(Value term) {
    List<Requirement> labels = new ArrayList<>();
    for (Value each : term.get("matchLabelExpressions").list()) {
      String key = each.get("key").required().text();
      List<String> values = each.get("values").required().texts();
      labels.add(each.check(() -> new Requirement(key, Requirement.Operator.IN, values)));
    }
    return new NodeSelectorTerm(labels, List.of());
  }

  private static Labels annotations(Value object) {
    return object.get("metadata").get("annotations").labels();
  }
}
