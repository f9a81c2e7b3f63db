package dev.headroom.core;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kind of device that claims ask for. Immutable.
 *
 * @param selectors CEL expressions, all of which a device must pass
 * @param extendedResource the resource that pods may request in place of a claim, or empty
 */
public record DeviceClass(
    String name, List<String> selectors, String extendedResource, @Nullable Instant createdAt)
    implements ClusterObject {
  private static final String IMPLICIT_PREFIX = "deviceclass.resource.kubernetes.io/";

  /** Copies the list. */
  public DeviceClass {
    selectors = List.copyOf(selectors);
  }

  /** Returns a class that stands for no extended resource of its own naming. */
  public static DeviceClass of(String name, String... selectors) {
    return new DeviceClass(name, List.of(selectors), "", null);
  }

  /**
   * Returns the class whose devices serve a resource on the nodes that have none of it allocatable,
   * or null. Of several, the newest does. O(classes).
   */
  public static @Nullable DeviceClass serving(String resource, ClusterObjects objects) {
    List<DeviceClass> all = objects.list(DeviceClass.class);
    if (all.isEmpty()
        || resource.indexOf('/') < 0
        || !Features.of(objects).isOn("DRAExtendedResource")) {
      return null;
    }
    if (resource.startsWith(IMPLICIT_PREFIX)) {
      return objects
          .find(DeviceClass.class, resource.substring(IMPLICIT_PREFIX.length()))
          .orElse(null);
    }
    DeviceClass newest = null;
    for (DeviceClass each : all) {
      if (each.extendedResource.equals(resource)
          && (newest == null || each.made().isAfter(newest.made()))) {
        newest = each;
      }
    }
    return newest;
  }

  /** One without a time is yet to be applied. */
  private Instant made() {
    return createdAt == null ? Instant.MAX : createdAt;
  }
}
