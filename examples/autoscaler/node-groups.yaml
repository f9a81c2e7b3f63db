# The prices are made up.
apiVersion: headroom.dev/v1alpha1
kind: NodeGroup
metadata: {name: small}
spec:
  maxSize: 10
  nodeSelector: {pool: small}
  pricePerHour: 0.10
  template:
    metadata: {labels: {pool: small}}
    status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}
---
apiVersion: headroom.dev/v1alpha1
kind: NodeGroup
metadata: {name: large}
spec:
  maxSize: 2
  nodeSelector: {pool: large}
  pricePerHour: 0.30
  template:
    metadata: {labels: {pool: large}}
    status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}
