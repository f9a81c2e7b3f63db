# Two GPU nodes whose driver publishes ResourceSlices, and one pod that has two of the GPUs.
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu.example.com}
spec:
  selectors:
    - cel: {expression: 'device.driver == "gpu.example.com"'}
---
apiVersion: v1
kind: Node
metadata:
  name: a100-1
  labels:
    kubernetes.io/hostname: a100-1
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    node.kubernetes.io/instance-type: a100-4gpu
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-a
    pool: a100
status:
  allocatable: {cpu: 48, memory: 384Gi, pods: 110}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: a100-1-gpus}
spec:
  driver: gpu.example.com
  nodeName: a100-1
  pool: {name: a100-1, generation: 1, resourceSliceCount: 1}
  devices:
    - {name: gpu-0, attributes: {model: {string: a100}}, capacity: {memory: {value: 80Gi}}}
    - {name: gpu-1, attributes: {model: {string: a100}}, capacity: {memory: {value: 80Gi}}}
    - {name: gpu-2, attributes: {model: {string: a100}}, capacity: {memory: {value: 80Gi}}}
    - {name: gpu-3, attributes: {model: {string: a100}}, capacity: {memory: {value: 80Gi}}}
---
apiVersion: v1
kind: Node
metadata:
  name: l4-1
  labels:
    kubernetes.io/hostname: l4-1
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    node.kubernetes.io/instance-type: l4-4gpu
    topology.kubernetes.io/region: region-1
    topology.kubernetes.io/zone: zone-a
    pool: l4
status:
  allocatable: {cpu: 48, memory: 384Gi, pods: 110}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: l4-1-gpus}
spec:
  driver: gpu.example.com
  nodeName: l4-1
  pool: {name: l4-1, generation: 1, resourceSliceCount: 1}
  devices:
    - {name: gpu-0, attributes: {model: {string: l4}}, capacity: {memory: {value: 24Gi}}}
    - {name: gpu-1, attributes: {model: {string: l4}}, capacity: {memory: {value: 24Gi}}}
    - {name: gpu-2, attributes: {model: {string: l4}}, capacity: {memory: {value: 24Gi}}}
    - {name: gpu-3, attributes: {model: {string: l4}}, capacity: {memory: {value: 24Gi}}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: two-gpus, namespace: default}
spec:
  spec:
    devices:
      requests:
        - {name: gpus, exactly: {deviceClassName: gpu.example.com, count: 2}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: tuner-0-gpus-x7k2p, namespace: default}
spec:
  devices:
    requests:
      - {name: gpus, exactly: {deviceClassName: gpu.example.com, count: 2}}
status:
  reservedFor: [{resource: pods, name: tuner-0}]
  allocation:
    devices:
      results:
        - {request: gpus, driver: gpu.example.com, pool: a100-1, device: gpu-0}
        - {request: gpus, driver: gpu.example.com, pool: a100-1, device: gpu-1}
    nodeSelector:
      nodeSelectorTerms:
        - matchFields: [{key: metadata.name, operator: In, values: [a100-1]}]
---
apiVersion: v1
kind: Pod
metadata:
  name: tuner-0
  namespace: default
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: tuner, controller: true}]
spec:
  nodeName: a100-1
  resourceClaims: [{name: gpus, resourceClaimTemplateName: two-gpus}]
  containers:
    - name: tuner
      resources: {requests: {cpu: 8, memory: 64Gi}, claims: [{name: gpus}]}
status:
  phase: Running
  resourceClaimStatuses: [{name: gpus, resourceClaimName: tuner-0-gpus-x7k2p}]
