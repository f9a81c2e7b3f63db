# New images for the workloads of running.yaml. Neither gives replicas, so each keeps its size.
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: shop}
spec:
  strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers:
      - {name: api, image: "registry.example/api:2", resources: {requests: {cpu: "3", memory: 4Gi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: cache, namespace: shop}
spec:
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      volumes: [{name: spill, emptyDir: {}}]
      containers:
      - {name: cache, image: "registry.example/cache:8", resources: {requests: {cpu: "1", memory: 10Gi}}}
