package dev.headroom.snapshot.internal.index;

import dev.headroom.core.PersistentVolume;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The few volumes that an unbound claim might take. Most of a cluster's are bound.
 *
 * @param all the list that they were taken from, whose order they keep
 * @param byClaim the reserved ones, by their claims' keys
 * @param byClass the others
 */
record AvailableVolumes(
    List<PersistentVolume> all,
    Map<String, List<PersistentVolume>> byClaim,
    Map<String, List<PersistentVolume>> byClass) {
  static AvailableVolumes among(List<PersistentVolume> all) {
    Map<String, List<PersistentVolume>> byClaim = new HashMap<>();
    Map<String, List<PersistentVolume>> byClass = new HashMap<>();
    for (PersistentVolume volume : all) {
      if (volume.available() && volume.claim().isEmpty()) {
        byClass
            .computeIfAbsent(volume.offer().storageClass(), unused -> new ArrayList<>())
            .add(volume);
      } else if (volume.available()) {
        byClaim.computeIfAbsent(volume.claim(), unused -> new ArrayList<>(1)).add(volume);
      }
    }
    return new AvailableVolumes(all, byClaim, byClass);
  }

  List<PersistentVolume> reservedFor(String claim) {
    return byClaim.getOrDefault(claim, List.of());
  }

  List<PersistentVolume> unreserved(String storageClass) {
    return byClass.getOrDefault(storageClass, List.of());
  }
}
