# A critical pod that no node of cluster.yaml has room for.
apiVersion: apps/v1
kind: Deployment
metadata: {name: failover, namespace: shop}
spec:
  replicas: 2
  selector:
    matchLabels: {app: failover}
  template:
    metadata:
      labels: {app: failover}
    spec:
      priorityClassName: system-cluster-critical
      containers:
        - name: failover
          image: example/failover:1
          resources:
            requests: {cpu: "7", memory: 8Gi}
