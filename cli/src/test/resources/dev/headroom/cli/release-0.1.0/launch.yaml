apiVersion: apps/v1
kind: Deployment
metadata: {name: encoder, namespace: shop}
spec:
  replicas: 3
  template:
    metadata: {labels: {app: encoder}}
    spec:
      containers: [{name: main, resources: {requests: {cpu: "7", memory: 4Gi}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: ledger, namespace: shop}
spec:
  replicas: 3
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
  template:
    metadata: {labels: {app: ledger}}
    spec:
      nodeSelector: {pool: storage}
      tolerations: [{key: dedicated, operator: Exists}]
      containers: [{name: main, resources: {requests: {cpu: "1", memory: 1Gi}}}]
