# Each count depends on other objects of the dump.
apiVersion: apps/v1
kind: Deployment
metadata: {name: limited, namespace: lab}
spec:
  replicas: 2
  template:
    metadata: {labels: {app: limited}}
    spec:
      containers: [{name: main}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: sandboxed, namespace: shop}
spec:
  replicas: 2
  template:
    metadata: {labels: {app: sandboxed}}
    spec:
      runtimeClassName: sandbox
      containers: [{name: main, resources: {requests: {cpu: "1", memory: 1Gi}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: noisy, namespace: shop}
spec:
  replicas: 2
  template:
    metadata: {labels: {app: noisy}}
    spec:
      containers: [{name: main, resources: {requests: {cpu: "1", memory: 1Gi}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: listener, namespace: shop}
spec:
  replicas: 2
  template:
    metadata: {labels: {app: listener}}
    spec:
      containers: [{name: main, ports: [{containerPort: 8888, hostPort: 8888}], resources: {requests: {cpu: "1", memory: 1Gi}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: archiver, namespace: shop}
spec:
  replicas: 2
  template:
    metadata: {labels: {app: archiver}}
    spec:
      volumes: [{name: data, persistentVolumeClaim: {claimName: archive}}]
      containers: [{name: main, resources: {requests: {cpu: "1", memory: 1Gi}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: scratch, namespace: shop}
spec:
  replicas: 2
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {storageClassName: lvm, accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
  template:
    metadata: {labels: {app: scratch}}
    spec:
      containers: [{name: main, resources: {requests: {cpu: "1", memory: 1Gi}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: attached, namespace: shop}
spec:
  replicas: 2
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
  template:
    metadata: {labels: {app: attached}}
    spec:
      nodeSelector: {kubernetes.io/hostname: general-a-2}
      containers: [{name: main, resources: {requests: {cpu: "1", memory: 1Gi}}}]
