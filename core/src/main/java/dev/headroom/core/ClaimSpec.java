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
}
