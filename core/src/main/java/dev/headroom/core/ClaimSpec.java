package dev.headroom.core;

import java.util.List;

/**
 * The storage that a claim asks for.
 *
 * @param storageClass the class's name, or empty for none
 * @param accessModes as Kubernetes spells them, such as {@code ReadWriteOnce}
 * @param block whether it asks for a raw block device
 * @param selector the labels that a static volume must have
 * @param attributesClass the volume attributes class, or empty
 */
public record ClaimSpec(
    String storageClass,
    List<String> accessModes,
    long bytes,
    boolean block,
    LabelSelector selector,
    String attributesClass) {
  /** Copies the list. */
  public ClaimSpec {
    accessModes = List.copyOf(accessModes);
  }

  /** Returns a request for a {@code ReadWriteOnce} file system of a size such as {@code 10Gi}. */
  public static ClaimSpec of(String storageClass, String size) {
    return new ClaimSpec(
        storageClass,
        List.of("ReadWriteOnce"),
        Quantity.parse(size).value(),
        false,
        LabelSelector.EVERYTHING,
        "");
  }

  /** Returns what such a claim counts for, under the names that a ResourceQuota gives. */
  public Resources quotaUsage() {
    Resources usage = Resources.NONE.with("count/persistentvolumeclaims", 1);
    for (String prefix : List.of("", storageClass + ".storageclass.storage.k8s.io/")) {
      usage =
          usage.with(prefix + "persistentvolumeclaims", 1).with(prefix + "requests.storage", bytes);
    }
    return usage;
  }

  /**
   * Returns whether Kubernetes attaches such a volume to one node at a time. The scheduler takes no
   * notice of that, and a pod on a second node does not start. O(1).
   *
   * @param driver the volume's driver or its class's provisioner; empty for neither
   */
  public boolean attachesToOneNode(String driver, ClusterObjects objects) {
    // No CSI driver has a slash in its name, as rancher.io/local-path has.
    return !driver.isEmpty()
        && !driver.contains("/")
        && accessModes.equals(List.of("ReadWriteOnce"))
        && objects.find(AttachlessDriver.class, driver).isEmpty();
  }
}
