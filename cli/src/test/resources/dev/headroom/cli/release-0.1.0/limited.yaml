apiVersion: apps/v1
kind: Deployment
metadata: {name: limited, namespace: lab}
spec:
  replicas: 2
  template:
    metadata: {labels: {app: limited}}
    spec:
      containers: [{name: main, resources: {requests: {cpu: "1"}}}]
