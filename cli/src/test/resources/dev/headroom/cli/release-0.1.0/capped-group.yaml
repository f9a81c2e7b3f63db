# A group that can add one node, and no more.
apiVersion: headroom.dev/v1alpha1
kind: NodeGroup
metadata: {name: memory-a}
spec:
  maxSize: 1
  pricePerHour: 0.75
  template:
    metadata: {labels: {pool: memory-a}}
    status: {allocatable: {cpu: 7910m, memory: 61Gi, pods: "58"}}
