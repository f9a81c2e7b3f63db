package dev.headroom.conformance.plane;

/** The kinds that a test's cluster is made of, which can be listed and cleared. */
public enum Kind {
  NAMESPACE("v1", "Namespace"),
  NODE("v1", "Node"),
  DEPLOYMENT("apps/v1", "Deployment"),
  REPLICA_SET("apps/v1", "ReplicaSet"),
  STATEFUL_SET("apps/v1", "StatefulSet"),
  DAEMON_SET("apps/v1", "DaemonSet"),
  REPLICATION_CONTROLLER("v1", "ReplicationController"),
  POD("v1", "Pod"),
  SERVICE("v1", "Service"),
  LIMIT_RANGE("v1", "LimitRange"),
  RESOURCE_QUOTA("v1", "ResourceQuota"),
  DISRUPTION_BUDGET("policy/v1", "PodDisruptionBudget"),
  CLAIM("v1", "PersistentVolumeClaim"),
  VOLUME("v1", "PersistentVolume"),
  STORAGE_CLASS("storage.k8s.io/v1", "StorageClass"),
  CSI_NODE("storage.k8s.io/v1", "CSINode"),
  CSI_DRIVER("storage.k8s.io/v1", "CSIDriver"),
  STORAGE_CAPACITY("storage.k8s.io/v1", "CSIStorageCapacity"),
  VOLUME_ATTACHMENT("storage.k8s.io/v1", "VolumeAttachment"),
  DEVICE_CLASS("resource.k8s.io/v1", "DeviceClass"),
  RESOURCE_SLICE("resource.k8s.io/v1", "ResourceSlice"),
  RESOURCE_CLAIM("resource.k8s.io/v1", "ResourceClaim"),
  RESOURCE_CLAIM_TEMPLATE("resource.k8s.io/v1", "ResourceClaimTemplate"),
  RUNTIME_CLASS("node.k8s.io/v1", "RuntimeClass"),
  PRIORITY_CLASS("scheduling.k8s.io/v1", "PriorityClass");

  final String apiVersion;
  final String spelling;

  Kind(String apiVersion, String spelling) {
    this.apiVersion = apiVersion;
    this.spelling = spelling;
  }
}
