# Two NodePools, which choose among the machines of instance-types.csv.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: default}
spec:
  limits: {cpu: 400}
  template:
    spec:
      requirements:
      - {key: example.com/family, operator: In, values: [compute, general, memory]}
      - {key: kubernetes.io/arch, operator: In, values: [amd64]}
      - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
      - {key: topology.kubernetes.io/zone, operator: In, values: [zone-a, zone-b, zone-c]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: gpu}
spec:
  limits: {nvidia.com/gpu: 8}
  template:
    spec:
      taints:
      - {key: nvidia.com/gpu, effect: NoSchedule}
      requirements:
      - {key: example.com/family, operator: In, values: [gpu]}
      - {key: topology.kubernetes.io/zone, operator: In, values: [zone-a, zone-b]}
