# Four workers that start together or not at all, in one rack.
apiVersion: scheduling.k8s.io/v1alpha2
kind: PodGroup
metadata: {name: train}
spec:
  schedulingPolicy:
    gang: {minCount: 4}
  schedulingConstraints:
    topology:
    - key: example.com/rack
---
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 4
  template:
    spec:
      schedulingGroup: {podGroupName: train}
      restartPolicy: Never
      containers:
      - name: worker
        image: example.com/train
        resources:
          limits: {cpu: "32", memory: 256Gi, nvidia.com/gpu: "4"}
