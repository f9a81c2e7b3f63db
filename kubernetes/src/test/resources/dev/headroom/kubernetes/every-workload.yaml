apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, annotations: {deployment.kubernetes.io/revision: "1"}}
spec:
  replicas: 2
  selector: {matchLabels: {app: db}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {selector: {}, resources: {requests: {storage: 1Gi}}}}]
  template:
    metadata: {labels: {app: db}}
    spec:
      runtimeClassName: kata
      resources: {limits: {memory: 1Gi}}
      containers: [{ports: [{hostPort: 80}], resources: {limits: {hugepages-2Mi: 2Mi}}}]
      initContainers: [{restartPolicy: Always, resources: {limits: {hugepages-2Mi: 2Mi}}}]
      tolerations: [{key: a, value: b}]
      volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {}}}}]
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, labelSelector: {}, matchLabelKeys: [app], namespaces: [a]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {generateName: report-}
spec: {jobTemplate: {spec: {parallelism: 2, completions: 3, template: {spec: {containers: [{}]}}}}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: old}
spec: {selector: {app: old}, template: {spec: {containers: [{}]}}}
---
apiVersion: v1
kind: List
items:
- {kind: Pod, metadata: {name: p}, spec: {containers: [{}]}}
- {kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Pod, min: {cpu: 1}, max: {cpu: 2}, maxLimitRequestRatio: {cpu: 2}}]}}
- {kind: PodDisruptionBudget, metadata: {name: b}, spec: {maxUnavailable: 5%, selector: {}}}
