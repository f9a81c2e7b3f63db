package dev.headroom.kubernetes.internal.decode.devices;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Device;
import dev.headroom.core.DeviceClass;
import dev.headroom.core.DeviceTaintRule;
import dev.headroom.core.ResourceSlice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Finds the device fields that only count under a feature gate. An API server drops those of a gate
 * that is off, so finding one suggests that the version is wrong.
 */
public final class GatedFields {
  /** The first object with a gate's field. */
  public record Use(String gate, String where) {}

  private record Field(String gate, String name, Predicate<Device> isSet) {}

  private static final List<Field> OF_DEVICES =
      List.of(
          new Field("DRADeviceTaints", "taints", device -> !device.taints().isEmpty()),
          new Field(
              "DRAPartitionableDevices",
              "consumesCounters",
              device -> !device.consumes().isEmpty()),
          new Field(
              "DRAPartitionableDevices",
              "perDeviceNodeSelection",
              device -> device.reach() != null),
          new Field("DRAConsumableCapacity", "allowMultipleAllocations", Device::shareable),
          new Field("DRADeviceBindingConditions", "bindingConditions", Device::awaitsBinding));

  private GatedFields() {}

  /** Looks for the fields of some gates. O(devices). */
  public static List<Use> in(ClusterObjects objects, Predicate<String> gates) {
    List<Use> uses = new ArrayList<>();
    for (Field field : OF_DEVICES) {
      if (gates.test(field.gate())) {
        objects.list(ResourceSlice.class).stream()
            .filter(slice -> slice.devices().stream().anyMatch(field.isSet()))
            .findFirst()
            .ifPresent(
                slice ->
                    uses.add(
                        new Use(
                            field.gate(), "ResourceSlice " + slice.name() + ": " + field.name())));
      }
    }
    objects.list(DeviceTaintRule.class).stream()
        .findFirst()
        .ifPresent(rule -> uses.add(new Use("DRADeviceTaints", "DeviceTaintRule " + rule.name())));
    objects.list(DeviceClass.class).stream()
        .filter(each -> !each.extendedResource().isEmpty())
        .findFirst()
        .ifPresent(
            each ->
                uses.add(
                    new Use(
                        "DRAExtendedResource",
                        "DeviceClass " + each.name() + ": extendedResourceName")));
    uses.removeIf(use -> !gates.test(use.gate()));
    return uses;
  }
}
