package dev.headroom.conformance.random;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static dev.headroom.conformance.random.Dice.HOST;
import static dev.headroom.conformance.random.Dice.ZONE;
import static dev.headroom.conformance.random.Dice.ZONES;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.Manifests;
import java.util.ArrayList;
import java.util.List;

/** Random storage classes, drivers, volumes and claims, and the pod volumes that use them. */
final class RandomStorage {
  private static final String DRIVER = "disk.csi.example.com";
  private static final String TRACKING_DRIVER = "lvm.csi.example.com";
  private static final String EBS_DRIVER = "ebs.csi.aws.com";

  private final Dice dice;
  private final List<ObjectNode> objects = new ArrayList<>();
  private final List<ObjectNode> claims = new ArrayList<>();

  RandomStorage(Dice dice) {
    this.dice = dice;
  }

  List<ObjectNode> generate() {
    addClasses();
    dice.nodes().forEach(this::addNode);
    for (int i = 0; i < 6; i++) {
      addStaticVolume(i);
    }
    for (int i = 0; i < 24; i++) {
      addClaim("data-" + i);
    }
    return objects;
  }

  ArrayNode volumes(String namespace, boolean resident) {
    ArrayNode volumes = Manifests.JSON.createArrayNode();
    List<ObjectNode> own =
        claims.stream()
            .filter(claim -> claim.at("/metadata/namespace").asText().equals(namespace))
            .toList();
    if (dice.chance(0.85)) {
      for (ObjectNode claim : dice.some(own)) {
        String name = dice.chance(0.02) ? "missing" : Manifests.name(claim);
        volumes.add(yaml("{name: %s, persistentVolumeClaim: {claimName: %1$s}}", name));
      }
    }
    if (dice.chance(resident ? 0.5 : 0.3)) {
      ObjectNode disk = yaml("name: inline");
      String mode = "readOnly: " + dice.chance(0.5);
      volumes.add(
          dice.add(
              disk,
              "awsElasticBlockStore: {volumeID: vol-%d, %s}".formatted(dice.between(0, 3), mode),
              "gcePersistentDisk: {pdName: disk, %s}".formatted(mode),
              "iscsi: {targetPortal: portal, iqn: 'iqn.2020-01.com.example:a', lun: %d, %s}"
                  .formatted(dice.between(0, 1), mode),
              "rbd: {monitors: %s, image: disk, %s %s}"
                  .formatted(
                      dice.values(ZONES), dice.pick("", "pool: rbd,", "pool: other,"), mode)));
    }
    return volumes;
  }

  private ObjectNode add(
      String apiVersion, String kind, String name, String fields, Object... arguments) {
    ObjectNode object =
        yaml(
            "{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}",
            apiVersion, kind, name, fields.formatted(arguments));
    objects.add(object);
    return object;
  }

  private ObjectNode addStorage(String kind, String name, String fields, Object... arguments) {
    return add("storage.k8s.io/v1", kind, name, fields, arguments);
  }

  private void addClasses() {
    String waiting = "provisioner: %s, volumeBindingMode: WaitForFirstConsumer";
    String topologies = ", allowedTopologies: [{matchLabelExpressions: [{key: %s, values: %s}]}]";
    addStorage("StorageClass", "late", waiting + topologies, DRIVER, ZONE, dice.values(ZONES));
    addStorage("StorageClass", "local", waiting, "kubernetes.io/no-provisioner");
    addStorage("StorageClass", "tracked", waiting, TRACKING_DRIVER);
    addStorage("StorageClass", "in-tree", waiting, "kubernetes.io/aws-ebs");
    addStorage("StorageClass", "now", "provisioner: %s", DRIVER);
    addStorage("CSIDriver", TRACKING_DRIVER, "spec: {storageCapacity: %b}", dice.chance(0.85));
  }

  private void addNode(String node) {
    if (dice.chance(0.85)) {
      ObjectNode csiNode = addStorage("CSINode", node, "spec: {drivers: []}");
      for (String driver : List.of(DRIVER, TRACKING_DRIVER, EBS_DRIVER)) {
        ObjectNode entry = yaml("{name: %s, nodeID: %s}", driver, node);
        dice.add(
            entry,
            "",
            "allocatable: {count: 1}",
            "allocatable: {count: " + dice.between(0, 3) + "}");
        csiNode.withArray("/spec/drivers").add(entry);
      }
    }
    ObjectNode capacity = addStorage("CSIStorageCapacity", node, "storageClassName: tracked");
    capacity.withObjectProperty("metadata").put("namespace", "ops");
    String onNode = "nodeTopology: {matchLabels: {%s: %s}}".formatted(HOST, node);
    dice.add(capacity, onNode, onNode, onNode, "", "nodeTopology: {matchLabels: {rack: r1}}");
    dice.add(
        capacity,
        "",
        "capacity: 1Gi",
        "capacity: 5Gi",
        "capacity: 1Ti",
        "capacity: 1Ti, maximumVolumeSize: 2Gi");
  }

  private ObjectNode addVolume(String name, String storageClass, Object modes, String size) {
    ObjectNode volume =
        add(
            "v1",
            "PersistentVolume",
            name,
            "spec: {storageClassName: %s, accessModes: %s, capacity: {storage: %s}}",
            storageClass,
            modes,
            size);
    ObjectNode spec = volume.withObjectProperty("spec");
    String csi = "csi: {driver: %s, volumeHandle: %s}".formatted(DRIVER, name);
    String ebs = "awsElasticBlockStore: {volumeID: vol-%d}".formatted(dice.between(0, 3));
    dice.add(spec, csi, csi, csi, ebs, "hostPath: {path: /data}");
    if (dice.chance(0.6)) {
      boolean zonal = dice.chance(0.5);
      spec.set(
          "nodeAffinity",
          yaml(
              "required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: %s}]}]}",
              zonal ? ZONE : HOST, dice.values(zonal ? ZONES : dice.nodes())));
    } else if (dice.chance(0.6)) {
      volume
          .withObject("/metadata/labels")
          .put(
              dice.pick(ZONE, "failure-domain.beta.kubernetes.io/zone"),
              String.join("__", dice.some(ZONES)));
      dice.add(
          volume.withObject("/metadata/labels"), "", "", "", "topology.kubernetes.io/region: east");
    }
    if (dice.chance(0.3)) {
      addStorage(
          "VolumeAttachment",
          name,
          "spec: {attacher: %s, nodeName: %s, source: {persistentVolumeName: %s}}",
          DRIVER,
          dice.oneOf(dice.nodes()),
          name);
    }
    return volume;
  }

  /** Sizes differ, because the scheduler chooses among equal volumes at random. */
  private void addStaticVolume(int index) {
    String size = (dice.pick(1024, 5120, 20480) + index) + "Mi";
    ObjectNode volume =
        addVolume(
            "static-" + index,
            dice.pick("local", "local", "late"),
            dice.pick("[ReadWriteOnce]", "[ReadWriteOnce, ReadWriteMany]", "[ReadWriteMany]"),
            size);
    dice.add(volume.withObject("/metadata/labels"), "", "speed: fast");
    dice.add(volume.withObjectProperty("spec"), "", "", "", "", "volumeMode: Block");
    volume
        .putObject("status")
        .put("phase", dice.chance(0.85) ? "Available" : dice.pick("Released", "Pending"));
  }

  private void addClaim(String name) {
    String namespace = dice.chance(0.3) ? "team-a" : dice.oneOf(Dice.NAMESPACES);
    String storageClass =
        dice.pick("late", "late", "local", "local", "tracked", "tracked", "in-tree", "now");
    String modes =
        dice.pick("[ReadWriteOnce]", "[ReadWriteOnce]", "[ReadWriteMany]", "[ReadWriteOncePod]");
    String size = dice.pick("1Gi", "2Gi", "5Gi");
    ObjectNode claim =
        add(
            "v1",
            "PersistentVolumeClaim",
            name,
            "spec: {storageClassName: %s, accessModes: %s, resources: {requests: {storage: %s}}}",
            storageClass,
            modes,
            size);
    ObjectNode metadata = claim.withObjectProperty("metadata").put("namespace", namespace);
    ObjectNode spec = claim.withObjectProperty("spec");
    claims.add(claim);
    boolean bound = dice.chance(0.5);
    // A volume can be reserved for a claim that is not yet bound, and a bound one can be missing.
    if (dice.chance(bound ? 0.96 : 0.15)) {
      addVolume("pv-" + name, storageClass, modes, dice.pick(size, size, "1Gi"))
          .withObjectProperty("spec")
          .putObject("claimRef")
          .put("namespace", namespace)
          .put("name", name);
    }
    if (bound) {
      spec.put("volumeName", "pv-" + name);
      if (dice.chance(0.96)) {
        metadata.putObject("annotations").put("pv.kubernetes.io/bind-completed", "yes");
        claim.putObject("status").put("phase", dice.chance(0.97) ? "Bound" : "Lost");
      }
    } else if (dice.chance(0.15)) {
      metadata
          .putObject("annotations")
          .put("volume.kubernetes.io/selected-node", dice.oneOf(dice.nodes()));
    } else if (dice.chance(0.25)) {
      dice.add(spec, "volumeMode: Block", "selector: {matchLabels: {speed: fast}}");
    }
  }
}
