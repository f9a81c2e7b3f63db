# Every field of a node group.
apiVersion: headroom.dev/v1alpha1
kind: NodeGroup
metadata: {name: general-a}
spec:
  minSize: 2
  maxSize: 4
  nodeSelector: {pool: general-a}
  pricePerHour: 0.375
  template:
    metadata:
      labels: {node.kubernetes.io/instance-type: m5.2xlarge, topology.kubernetes.io/zone: zone-a, pool: general-a}
    status:
      allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}
---
apiVersion: headroom.dev/v1alpha1
kind: NodeGroup
metadata: {name: general-b}
spec:
  minSize: 1
  maxSize: 3
  nodeSelector: {matchLabels: {pool: general-b}}
  pricePerHour: 0.5
  priority: 10
  template:
    metadata:
      labels: {node.kubernetes.io/instance-type: m5.2xlarge, topology.kubernetes.io/zone: zone-b, pool: general-b}
    status:
      allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}
---
apiVersion: headroom.dev/v1alpha1
kind: NodeGroup
metadata: {name: memory-a}
spec:
  nodeSelector: {matchExpressions: [{key: pool, operator: In, values: [memory-a]}]}
  pricePerHour: 0.75
  template:
    metadata:
      labels: {node.kubernetes.io/instance-type: r5.2xlarge, topology.kubernetes.io/zone: zone-a, pool: memory-a}
    status:
      allocatable: {cpu: 7910m, memory: 61Gi, pods: "58"}
---
apiVersion: headroom.dev/v1alpha1
kind: NodeGroup
metadata: {name: storage}
spec:
  targetSize: 1
  pricePerHour: 0.25
  volumeLimits: {disk.csi.example.com: 2}
  template:
    metadata: {labels: {pool: storage}}
    spec: {taints: [{key: dedicated, value: storage, effect: NoSchedule}]}
    status:
      allocatable: {cpu: "16", memory: 64Gi, pods: "58"}
