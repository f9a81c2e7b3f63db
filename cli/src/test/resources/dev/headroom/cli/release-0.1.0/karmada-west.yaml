# A member as Karmada knows it: kubectl get cluster west -o yaml, against Karmada's API server.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
spec:
  syncMode: Push
  resourceModels:
  - grade: 0
    ranges:
    - {name: cpu, min: "0", max: "2"}
    - {name: memory, min: "0", max: 16Gi}
  - grade: 1
    ranges:
    - {name: cpu, min: "2", max: "4"}
    - {name: memory, min: 16Gi, max: 32Gi}
  - grade: 2
    ranges:
    - {name: cpu, min: "4", max: "9223372036854775807"}
    - {name: memory, min: 32Gi, max: "9223372036854775807"}
status:
  resourceSummary:
    allocatable: {cpu: "48", memory: 384Gi, pods: "660"}
    allocated: {cpu: 31500m, memory: 190Gi, pods: "84"}
    allocatableModelings:
    - {grade: 0, count: 2}
    - {grade: 1, count: 2}
    - {grade: 2, count: 2}
