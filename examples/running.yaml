# Three nodes that are nearly full, with the controllers of what runs on them.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: general-a-1
    labels:
      kubernetes.io/hostname: general-a-1
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
      node.kubernetes.io/instance-type: m5.2xlarge
      topology.kubernetes.io/region: region-1
      topology.kubernetes.io/zone: zone-a
      pool: general-a
      tier: general
  status:
    allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}
    conditions: [{type: Ready, status: "True"}]
- apiVersion: v1
  kind: Node
  metadata:
    name: general-b-1
    labels:
      kubernetes.io/hostname: general-b-1
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
      node.kubernetes.io/instance-type: m5.2xlarge
      topology.kubernetes.io/region: region-1
      topology.kubernetes.io/zone: zone-b
      pool: general-b
      tier: general
  status:
    allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}
    conditions: [{type: Ready, status: "True"}]
- apiVersion: v1
  kind: Node
  metadata:
    name: general-c-1
    labels:
      kubernetes.io/hostname: general-c-1
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
      node.kubernetes.io/instance-type: m5.2xlarge
      topology.kubernetes.io/region: region-1
      topology.kubernetes.io/zone: zone-c
      pool: general-c
      tier: general
  status:
    allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}
    conditions: [{type: Ready, status: "True"}]

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: api, namespace: shop}
  spec:
    replicas: 6
    selector: {matchLabels: {app: api}}
    template:
      metadata: {labels: {app: api}}
      spec:
        containers: &api_containers
        - {name: api, image: "registry.example/api:1", resources: {requests: {cpu: "3", memory: 4Gi}}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: cache, namespace: shop}
  spec:
    replicas: 3
    selector: {matchLabels: {app: cache}}
    template:
      metadata: {labels: {app: cache}}
      spec:
        volumes: &cache_volumes [{name: spill, emptyDir: {}}]
        containers: &cache_containers
        - {name: cache, image: "registry.example/cache:7", resources: {requests: {cpu: "1", memory: 8Gi}}}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: api, namespace: shop}
  spec: {maxUnavailable: 1, selector: {matchLabels: {app: api}}}

- &api
  apiVersion: v1
  kind: Pod
  metadata: &api_metadata
    name: api-7d4b9-a
    namespace: shop
    labels: {app: api, pod-template-hash: 7d4b9}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-7d4b9, controller: true}]
  spec: &api_spec {nodeName: general-a-1, containers: *api_containers}
  status: {phase: Running}
- {<<: *api, metadata: {<<: *api_metadata, name: api-7d4b9-b}, spec: {<<: *api_spec, nodeName: general-a-1}}
- {<<: *api, metadata: {<<: *api_metadata, name: api-7d4b9-c}, spec: {<<: *api_spec, nodeName: general-b-1}}
- {<<: *api, metadata: {<<: *api_metadata, name: api-7d4b9-d}, spec: {<<: *api_spec, nodeName: general-b-1}}
- {<<: *api, metadata: {<<: *api_metadata, name: api-7d4b9-e}, spec: {<<: *api_spec, nodeName: general-c-1}}
- {<<: *api, metadata: {<<: *api_metadata, name: api-7d4b9-f}, spec: {<<: *api_spec, nodeName: general-c-1}}

- &cache
  apiVersion: v1
  kind: Pod
  metadata: &cache_metadata
    name: cache-0
    namespace: shop
    labels: {app: cache}
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: cache, controller: true}]
  spec: &cache_spec {nodeName: general-a-1, volumes: *cache_volumes, containers: *cache_containers}
  status: {phase: Running}
- {<<: *cache, metadata: {<<: *cache_metadata, name: cache-1}, spec: {<<: *cache_spec, nodeName: general-b-1}}
- {<<: *cache, metadata: {<<: *cache_metadata, name: cache-2}, spec: {<<: *cache_spec, nodeName: general-c-1}}
