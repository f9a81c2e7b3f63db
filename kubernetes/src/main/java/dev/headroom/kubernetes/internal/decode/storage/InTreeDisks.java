package dev.headroom.kubernetes.internal.decode.storage;

import dev.headroom.core.PodVolume;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The volume types that predate CSI and still bear on scheduling, with the drivers that took over.
 */
public final class InTreeDisks {
  /**
   * A volume type.
   *
   * @param driver empty where the scheduler counts the type against no attachment limit
   */
  private record Type(String field, String idField, String provisioner, String driver) {}

  private static final List<Type> TYPES =
      List.of(
          new Type("awsElasticBlockStore", "volumeID", "aws-ebs", "ebs.csi.aws.com"),
          new Type("gcePersistentDisk", "pdName", "gce-pd", "pd.csi.storage.gke.io"),
          new Type("azureDisk", "diskURI", "azure-disk", "disk.csi.azure.com"),
          new Type("cinder", "volumeID", "cinder", "cinder.csi.openstack.org"),
          new Type("portworxVolume", "volumeID", "portworx-volume", "pxd.portworx.com"),
          new Type("iscsi", "iqn", "iscsi", ""),
          new Type("rbd", "image", "rbd", ""));

  public static final String FIELDS = fields();

  private InTreeDisks() {}

  private static String fields() {
    StringBuilder fields = new StringBuilder("rbd{pool monitors}");
    for (Type type : TYPES) {
      fields.append(" " + type.field() + "{readOnly " + type.idField() + "}");
    }
    return fields.toString();
  }

  /** Returns the disk that a pod's volume or a PersistentVolume's spec names, if it names one. */
  public static PodVolume.@Nullable Disk find(Value volume) {
    for (Type type : TYPES) {
      if (volume.has(type.field())) {
        Value disk = volume.get(type.field());
        return new PodVolume.Disk(
            type.field(),
            id(type, disk),
            disk.get("monitors").texts(),
            disk.get("readOnly").bool(),
            type.driver());
      }
    }
    return null;
  }

  private static String id(Type type, Value disk) {
    String id = disk.get(type.idField()).required().text();
    if (type.field().equals("rbd")) {
      return disk.get("pool").text("rbd") + "/" + id;
    }
    return id.startsWith("aws://") ? id.substring(id.lastIndexOf('/') + 1) : id;
  }

  /** Returns the driver that has replaced a provisioner, or else the provisioner itself. */
  static String driverOf(String provisioner) {
    for (Type type : TYPES) {
      if (!type.driver().isEmpty() && provisioner.equals("kubernetes.io/" + type.provisioner())) {
        return type.driver();
      }
    }
    return provisioner;
  }
}
