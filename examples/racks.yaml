# Three racks of two GPU nodes. A notebook holds some of rack c.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: gpu-a1
    labels: &labels
      kubernetes.io/hostname: gpu-a1
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
      node.kubernetes.io/instance-type: h100-8gpu
      topology.kubernetes.io/region: region-1
      topology.kubernetes.io/zone: zone-a
      example.com/rack: a
  status: {allocatable: {cpu: "96", memory: 768Gi, nvidia.com/gpu: "8", pods: "110"}}
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-a2, labels: {<<: *labels, kubernetes.io/hostname: gpu-a2, example.com/rack: a}}
  status: {allocatable: {cpu: "96", memory: 768Gi, nvidia.com/gpu: "8", pods: "110"}}
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-b1, labels: {<<: *labels, kubernetes.io/hostname: gpu-b1, example.com/rack: b}}
  status: {allocatable: {cpu: "96", memory: 768Gi, nvidia.com/gpu: "8", pods: "110"}}
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-b2, labels: {<<: *labels, kubernetes.io/hostname: gpu-b2, example.com/rack: b}}
  status: {allocatable: {cpu: "96", memory: 768Gi, nvidia.com/gpu: "8", pods: "110"}}
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-c1, labels: {<<: *labels, kubernetes.io/hostname: gpu-c1, example.com/rack: c}}
  status: {allocatable: {cpu: "96", memory: 768Gi, nvidia.com/gpu: "8", pods: "110"}}
- apiVersion: v1
  kind: Node
  metadata: {name: gpu-c2, labels: {<<: *labels, kubernetes.io/hostname: gpu-c2, example.com/rack: c}}
  status: {allocatable: {cpu: "96", memory: 768Gi, nvidia.com/gpu: "8", pods: "110"}}
- apiVersion: v1
  kind: Pod
  metadata: {name: notebook, namespace: default}
  spec:
    nodeName: gpu-c1
    containers:
    - {name: notebook, resources: {limits: {cpu: "4", nvidia.com/gpu: "1"}}}
  status: {phase: Running}
