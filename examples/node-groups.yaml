# The groups that the nodes of cluster.yaml belong to. The prices are made up.
apiVersion: headroom.dev/v1alpha1
kind: NodeGroup
metadata: {name: general-a}
spec:
  minSize: 1
  maxSize: 10
  nodeSelector: {pool: general-a}
  pricePerHour: 0.384
  template:
    metadata:
      labels:
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
        node.kubernetes.io/instance-type: m5.2xlarge
        topology.kubernetes.io/region: region-1
        topology.kubernetes.io/zone: zone-a
        pool: general-a
    status:
      allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}
---
apiVersion: headroom.dev/v1alpha1
kind: NodeGroup
metadata: {name: general-b}
spec:
  minSize: 1
  maxSize: 10
  nodeSelector: {pool: general-b}
  pricePerHour: 0.384
  template:
    metadata:
      labels:
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
        node.kubernetes.io/instance-type: m5.2xlarge
        topology.kubernetes.io/region: region-1
        topology.kubernetes.io/zone: zone-b
        pool: general-b
    status:
      allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}
---
apiVersion: headroom.dev/v1alpha1
kind: NodeGroup
metadata: {name: general-c}
spec:
  minSize: 1
  maxSize: 10
  nodeSelector: {pool: general-c}
  pricePerHour: 0.384
  template:
    metadata:
      labels:
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
        node.kubernetes.io/instance-type: m5.2xlarge
        topology.kubernetes.io/region: region-1
        topology.kubernetes.io/zone: zone-c
        pool: general-c
    status:
      allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}
---
apiVersion: headroom.dev/v1alpha1
kind: NodeGroup
metadata: {name: memory-a}
spec:
  minSize: 2
  maxSize: 4
  nodeSelector: {pool: memory-a}
  pricePerHour: 0.504
  template:
    metadata:
      labels:
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
        node.kubernetes.io/instance-type: r5.2xlarge
        topology.kubernetes.io/region: region-1
        topology.kubernetes.io/zone: zone-a
        pool: memory-a
    status:
      allocatable: {cpu: 7910m, memory: 61Gi, pods: "58"}
---
apiVersion: headroom.dev/v1alpha1
kind: NodeGroup
metadata: {name: gpu-a}
spec:
  minSize: 0
  maxSize: 3
  nodeSelector: {pool: gpu-a}
  pricePerHour: 0.752
  template:
    metadata:
      labels:
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
        node.kubernetes.io/instance-type: g4dn.2xlarge
        topology.kubernetes.io/region: region-1
        topology.kubernetes.io/zone: zone-a
        pool: gpu-a
    spec: {taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]}
    status:
      allocatable: {cpu: 7910m, memory: 30Gi, pods: "29", nvidia.com/gpu: "1"}
