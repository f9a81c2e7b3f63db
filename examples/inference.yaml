# Each replica claims one GPU with at least 40Gi.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: large-gpu}
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly:
            deviceClassName: gpu.example.com
            selectors:
              - cel:
                  expression: device.capacity["gpu.example.com"].memory.compareTo(quantity("40Gi")) >= 0
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: inference}
spec:
  replicas: 8
  selector:
    matchLabels: {app: inference}
  template:
    metadata:
      labels: {app: inference}
    spec:
      resourceClaims: [{name: gpu, resourceClaimTemplateName: large-gpu}]
      containers:
        - name: server
          image: example/inference:1
          resources: {requests: {cpu: 4, memory: 32Gi}, claims: [{name: gpu}]}
