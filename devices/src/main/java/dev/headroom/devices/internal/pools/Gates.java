package dev.headroom.devices.internal.pools;

import dev.headroom.core.Features;

/**
 * The rules that differ between versions.
 *
 * @param skipsFaultyPools whether incomplete and invalid pools are passed over, as from 1.35
 * @param keepsToAlternative whether a later alternative for all devices gets them, as from 1.36
 */
public record Gates(
    boolean adminAccess,
    boolean prioritizedList,
    boolean taints,
    boolean partitions,
    boolean shares,
    boolean bindingConditions,
    boolean skipsFaultyPools,
    boolean keepsToAlternative) {
  static Gates of(Features features) {
    return new Gates(
        features.isOn("DRAAdminAccess"),
        features.isOn("DRAPrioritizedList"),
        features.isOn("DRADeviceTaints"),
        features.isOn("DRAPartitionableDevices"),
        features.isOn("DRAConsumableCapacity"),
        features.isOn("DRADeviceBindingConditions"),
        features.minor() >= 35,
        features.minor() >= 36);
  }
}
