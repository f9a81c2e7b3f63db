# Pods that get no node, each for a reason of its own.
apiVersion: apps/v1
kind: Deployment
metadata: {name: huge, namespace: shop}
spec:
  replicas: 1
  template:
    metadata: {labels: {app: huge}}
    spec:
      containers: [{name: main, resources: {requests: {cpu: "100"}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: filler, namespace: shop}
spec:
  replicas: 1
  template:
    metadata: {labels: {app: filler}}
    spec:
      priorityClassName: filler
      containers: [{name: main, resources: {requests: {cpu: "7"}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: orphan, namespace: shop}
spec:
  replicas: 1
  template:
    metadata: {labels: {app: orphan}}
    spec:
      volumes: [{name: data, persistentVolumeClaim: {claimName: lost}}]
      containers: [{name: main, resources: {requests: {cpu: "1", memory: 1Gi}}}]
---
# Misspelt, for the sake of a warning.
apiVersion: v1
kind: Pod
metadata: {name: slip, namespace: shop}
spec: {nodeSelectors: {pool: none}, containers: [{name: main, resources: {requests: {cpu: "100"}}}]}
