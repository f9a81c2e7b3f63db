# Every later release must read this file as it stands.
apiVersion: headroom.dev/v1alpha1
kind: NodeGroup
metadata: {name: gpu-a}
spec:
  minSize: 1
  maxSize: 20
  targetSize: 3
  nodeSelector: {pool: gpu-a}
  pricePerHour: 3.06
  priority: 10
  volumeLimits: {disk.csi.example.com: 25}
  template:
    metadata: {labels: {pool: gpu-a}}
    spec: {taints: [{key: gpu, value: "yes", effect: NoSchedule}]}
    status: {allocatable: {cpu: "16", memory: 64Gi, nvidia.com/gpu: 1, pods: "58"}}
