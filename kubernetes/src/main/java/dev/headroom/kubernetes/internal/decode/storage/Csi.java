package dev.headroom.kubernetes.internal.decode.storage;

import dev.headroom.core.AttachlessDriver;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.RequiredDriver;
import dev.headroom.core.StorageClass;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.SelectorDecoder;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decodes the storage objects that the model folds into nodes and storage classes. */
public final class Csi {
  private static final String VERSION = "storage.k8s.io/v1";

  public static final Kind NODE =
      Kind.of(VERSION, "CSINode", "csinodes", "spec{drivers{name allocatable{count}}}", Csi::node);

  public static final Kind DRIVER =
      Kind.of(
          VERSION,
          "CSIDriver",
          "csidrivers",
          "spec{attachRequired storageCapacity preventPodSchedulingIfMissing}",
          Csi::driver);

  public static final Kind CAPACITY =
      Kind.of(
          VERSION,
          "CSIStorageCapacity",
          "csistoragecapacities",
          "storageClassName capacity maximumVolumeSize nodeTopology" + SelectorDecoder.LABELS,
          Csi::capacity);

  public static final Kind ATTACHMENT =
      Kind.of(
          VERSION,
          "VolumeAttachment",
          "volumeattachments",
          "spec{attacher nodeName source{persistentVolumeName}}",
          Csi::attachment);

  private record Limits(String name, Set<String> drivers, Map<String, Integer> byDriver)
      implements ClusterObject {}

  private record Driver(String name, boolean tracksCapacity) implements ClusterObject {}

  /** Filed under its storage class in place of a namespace, to be listed by class. */
  private record Room(String namespace, String name, StorageClass.Capacity capacity)
      implements ClusterObject {}

  /** Filed under its node in place of a namespace, to be listed by node. */
  private record Attachment(String namespace, String name, String volume)
      implements ClusterObject {}

  private Csi() {}

  private static void driver(Value driver, Decoded into) {
    into.add(new Driver(driver.name(), driver.get("spec").get("storageCapacity").bool()));
    if (driver.get("spec").get("preventPodSchedulingIfMissing").bool()) {
      into.add(new RequiredDriver(driver.name()));
    }
    Value attaches = driver.get("spec").get("attachRequired");
    if (attaches.isPresent() && !attaches.bool()) {
      into.add(new AttachlessDriver(driver.name()));
    }
  }

  private static void node(Value node, Decoded into) {
    Set<String> drivers = new HashSet<>();
    Map<String, Integer> limits = new HashMap<>();
    for (Value driver : node.get("spec").get("drivers").list()) {
      drivers.add(driver.get("name").text());
      Value count = driver.get("allocatable").get("count");
      if (count.isPresent()) {
        limits.put(driver.get("name").required().text(), count.integer(0, 0, Integer.MAX_VALUE));
      }
    }
    into.add(
        new Limits(node.name(), node.intern(Set.copyOf(drivers)), node.intern(Map.copyOf(limits))));
  }

  private static void capacity(Value object, Decoded into) {
    Value size = object.get(object.has("maximumVolumeSize") ? "maximumVolumeSize" : "capacity");
    StorageClass.Capacity capacity =
        new StorageClass.Capacity(
            size.isPresent()
                ? SelectorDecoder.labels(object.get("nodeTopology"))
                : LabelSelector.NOTHING,
            size.isPresent() ? size.quantity().value() : 0,
            object.has("capacity") ? object.get("capacity").quantity().value() : 0);
    String storageClass = object.get("storageClassName").required().sharedText();
    into.add(new Room(storageClass, object.namespace() + "/" + object.name(), capacity));
  }

  private static void attachment(Value object, Decoded into) {
    Value spec = object.get("spec");
    String volume = spec.get("source").get("persistentVolumeName").text();
    if (!volume.isEmpty() && !spec.get("attacher").text().isEmpty()) {
      into.add(new Attachment(spec.get("nodeName").sharedText(), object.name(), volume));
    }
  }

  /** Returns the node that an object is folded into, if it is folded into one. */
  public static @Nullable String nodeOf(ClusterObject object) {
    if (object instanceof Attachment) {
      return object.namespace();
    }
    return object instanceof Limits ? object.name() : null;
  }

  /** Returns the storage classes that an object may be folded into. */
  public static List<StorageClass> classesOf(ClusterObject object, ClusterObjects objects) {
    if (object instanceof Room) {
      return objects.find(StorageClass.class, object.namespace()).stream().toList();
    }
    return object instanceof Driver ? objects.list(StorageClass.class) : List.of();
  }

  /** Returns a node with its attachment limits and its attached volumes. */
  public static Node joined(Node node, ClusterObjects objects) {
    Optional<Limits> limits = objects.find(Limits.class, node.name());
    List<Attachment> attachments = objects.list(Attachment.class, node.name());
    if (limits.isEmpty() && attachments.isEmpty()) {
      return node;
    }
    return node.toBuilder()
        .csiDrivers(limits.map(Limits::drivers).orElse(Set.of()))
        .volumeLimits(limits.map(Limits::byDriver).orElse(Map.of()))
        .attachedVolumes(attachments.stream().map(Attachment::volume).toList())
        .build();
  }

  /** Returns a class with the room that its driver reports, if the driver tracks room. */
  public static StorageClass joined(StorageClass own, ClusterObjects objects) {
    if (!objects.find(Driver.class, own.provisioner()).map(Driver::tracksCapacity).orElse(false)) {
      return own;
    }
    return new StorageClass(
        own.name(),
        own.provisioner(),
        own.waitsForFirstConsumer(),
        own.allowedTopologies(),
        objects.list(Room.class, own.name()).stream().map(Room::capacity).toList());
  }
}
