package dev.headroom.core;

import java.util.HashMap;
import java.util.Map;

/**
 * The history of a feature gate that bears on scheduling, from 1.34 on. Each number is the N of the
 * first 1.N in which the thing holds.
 *
 * @param followed whether Headroom follows it both ways, and not only its default
 */
record Gate(int exists, int beta, int on, int locked, boolean followed) {
  private static final int NEVER = Integer.MAX_VALUE;

  static final Map<String, Gate> ALL = table();

  private static Map<String, Gate> table() {
    Map<String, Gate> all = new HashMap<>();
    all.put("DRAAdminAccess", new Gate(34, 34, 34, 36, true));
    all.put("DRAConsumableCapacity", new Gate(34, 36, 36, NEVER, true));
    all.put("DRADeviceBindingConditions", new Gate(34, 36, 36, NEVER, true));
    all.put("DRADeviceTaintRules", new Gate(35, 36, 37, NEVER, true));
    all.put("DRADeviceTaints", new Gate(34, 36, 36, NEVER, true));
    all.put("DRAExtendedResource", new Gate(34, 36, 36, 37, true));
    all.put("DRANodeAllocatableResources", new Gate(36, NEVER, NEVER, NEVER, true));
    all.put("DRAPartitionableDevices", new Gate(34, 36, 36, NEVER, true));
    all.put("DRAPrioritizedList", new Gate(34, 34, 34, 37, true));
    all.put("GangScheduling", new Gate(35, NEVER, NEVER, NEVER, true));
    all.put("GenericWorkload", new Gate(35, 37, NEVER, NEVER, true));
    all.put("InPlacePodLevelResourcesVerticalScaling", new Gate(35, 36, 36, NEVER, true));
    all.put("InPlacePodVerticalScaling", new Gate(34, 34, 34, 35, true));
    all.put("NodeDeclaredFeatures", new Gate(35, 36, 36, 37, true));
    all.put("PodLevelResourcesFixDefaulting", new Gate(37, 37, 37, NEVER, true));
    all.put("PodTopologyLabelsAdmission", new Gate(34, 35, 35, NEVER, true));
    all.put("StorageCapacityScoring", new Gate(34, 37, 37, NEVER, true));
    all.put("TaintTolerationComparisonOperators", new Gate(35, NEVER, NEVER, NEVER, true));
    all.put("TopologyAwareWorkloadScheduling", new Gate(36, NEVER, NEVER, NEVER, true));
    all.put("VolumeLimitScaling", new Gate(35, 37, 37, NEVER, true));

    all.put("CompositePodGroup", new Gate(37, NEVER, NEVER, NEVER, false));
    all.put("DRADerivedAttributes", new Gate(37, NEVER, NEVER, NEVER, false));
    all.put("DRADeviceCompatibilityGroups", new Gate(37, NEVER, NEVER, NEVER, false));
    all.put("DRAListTypeAttributes", new Gate(36, NEVER, NEVER, NEVER, false));
    all.put("DRAOptionalNodeOperations", new Gate(37, NEVER, NEVER, NEVER, false));
    all.put("DRAWorkloadResourceClaims", new Gate(36, 37, NEVER, NEVER, false));
    all.put("DynamicResourceAllocation", new Gate(34, 34, 34, 35, false));
    all.put(
        "InPlacePodVerticalScalingSchedulerPreemption", new Gate(37, NEVER, NEVER, NEVER, false));
    all.put("MatchLabelKeysInPodTopologySpread", new Gate(34, 34, 34, NEVER, false));
    all.put("NodeInclusionPolicyInPodTopologySpread", new Gate(34, 34, 34, 34, false));
    all.put("PodGroupPreemptionPolicy", new Gate(37, NEVER, NEVER, NEVER, false));
    all.put("PodLevelResources", new Gate(34, 34, 34, NEVER, false));
    all.put("SidecarContainers", new Gate(34, 34, 34, 34, false));
    all.put("WorkloadAwarePreemption", new Gate(36, NEVER, NEVER, NEVER, false));
    all.put("WorkloadWithJob", new Gate(36, NEVER, NEVER, NEVER, false));
    return Map.copyOf(all);
  }

  /** Returns its state where it is not named itself. */
  boolean isOn(int minor, Map<String, Boolean> set) {
    boolean usual = minor >= on;
    return (minor < exists || minor >= locked)
        ? usual
        : set.getOrDefault(minor >= beta ? "AllBeta" : "AllAlpha", usual);
  }
}
