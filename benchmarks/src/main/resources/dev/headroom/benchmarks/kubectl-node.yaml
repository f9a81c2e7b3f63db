apiVersion: v1
kind: Node
metadata:
  annotations:
    csi.volume.kubernetes.io/nodeid: '{"disk.csi.example.com":"i-$UID"}'
    node.alpha.kubernetes.io/ttl: "0"
    volumes.kubernetes.io/controller-managed-attach-detach: "true"
  creationTimestamp: "$TIME"
  labels:
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: $NODE
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: standard-32
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: $ZONE
  name: $NODE
  resourceVersion: "$SERIAL"
  uid: $UID
spec:
  podCIDR: 192.0.2.0/24
  providerID: example:///$ZONE/i-$UID
status:
  addresses:
  - address: 198.51.100.7
    type: InternalIP
  - address: $NODE
    type: Hostname
  allocatable:
    cpu: "32"
    ephemeral-storage: "95491281146"
    hugepages-1Gi: "0"
    hugepages-2Mi: "0"
    memory: 128Gi
    pods: "110"
  capacity:
    cpu: "32"
    ephemeral-storage: 104779756Ki
    hugepages-1Gi: "0"
    hugepages-2Mi: "0"
    memory: 130Gi
    pods: "110"
  conditions:
  - lastHeartbeatTime: "$TIME"
    lastTransitionTime: "$TIME"
    message: kubelet has sufficient memory available
    reason: KubeletHasSufficientMemory
    status: "False"
    type: MemoryPressure
  - lastHeartbeatTime: "$TIME"
    lastTransitionTime: "$TIME"
    message: kubelet has no disk pressure
    reason: KubeletHasNoDiskPressure
    status: "False"
    type: DiskPressure
  - lastHeartbeatTime: "$TIME"
    lastTransitionTime: "$TIME"
    message: kubelet is posting ready status
    reason: KubeletReady
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 10250
  images:
  - names:
    - example/app@sha256:$UID
    - example/app:1
    sizeBytes: 84213771
  nodeInfo:
    architecture: amd64
    bootID: $UID
    containerRuntimeVersion: containerd://2.1.4
    kernelVersion: 6.12.40
    kubeletVersion: v1.34.3
    machineID: $UID
    operatingSystem: linux
    osImage: Linux
    systemUUID: $UID
