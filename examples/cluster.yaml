# A small shop's cluster, as `kubectl get nodes,pods,daemonsets,pdb -A -o yaml` would give it,
# less the fields that scheduling does not read. YAML anchors keep it short.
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
  status:
    allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}
    conditions: [{type: Ready, status: "True"}]
- apiVersion: v1
  kind: Node
  metadata:
    name: general-a-2
    labels:
      kubernetes.io/hostname: general-a-2
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
      node.kubernetes.io/instance-type: m5.2xlarge
      topology.kubernetes.io/region: region-1
      topology.kubernetes.io/zone: zone-a
      pool: general-a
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
  status:
    allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}
    conditions: [{type: Ready, status: "True"}]
- apiVersion: v1
  kind: Node
  metadata:
    name: general-b-2
    labels:
      kubernetes.io/hostname: general-b-2
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
      node.kubernetes.io/instance-type: m5.2xlarge
      topology.kubernetes.io/region: region-1
      topology.kubernetes.io/zone: zone-b
      pool: general-b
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
  status:
    allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}
    conditions: [{type: Ready, status: "True"}]
- apiVersion: v1
  kind: Node
  metadata:
    name: general-c-2
    labels:
      kubernetes.io/hostname: general-c-2
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
      node.kubernetes.io/instance-type: m5.2xlarge
      topology.kubernetes.io/region: region-1
      topology.kubernetes.io/zone: zone-c
      pool: general-c
  status:
    allocatable: {cpu: 7910m, memory: 30Gi, pods: "58"}
    conditions: [{type: Ready, status: "True"}]
- apiVersion: v1
  kind: Node
  metadata:
    name: memory-a-1
    labels:
      kubernetes.io/hostname: memory-a-1
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
      node.kubernetes.io/instance-type: r5.2xlarge
      topology.kubernetes.io/region: region-1
      topology.kubernetes.io/zone: zone-a
      pool: memory-a
  status:
    allocatable: {cpu: 7910m, memory: 61Gi, pods: "58"}
    conditions: [{type: Ready, status: "True"}]
- apiVersion: v1
  kind: Node
  metadata:
    name: memory-a-2
    labels:
      kubernetes.io/hostname: memory-a-2
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
      node.kubernetes.io/instance-type: r5.2xlarge
      topology.kubernetes.io/region: region-1
      topology.kubernetes.io/zone: zone-a
      pool: memory-a
  status:
    allocatable: {cpu: 7910m, memory: 61Gi, pods: "58"}
    conditions: [{type: Ready, status: "True"}]
- apiVersion: v1
  kind: Node
  metadata:
    name: gpu-a-1
    labels:
      kubernetes.io/hostname: gpu-a-1
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
      node.kubernetes.io/instance-type: g4dn.2xlarge
      topology.kubernetes.io/region: region-1
      topology.kubernetes.io/zone: zone-a
      pool: gpu-a
  spec: {taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]}
  status:
    allocatable: {cpu: 7910m, memory: 30Gi, pods: "29", nvidia.com/gpu: "1"}
    conditions: [{type: Ready, status: "True"}]

- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: node-agent, namespace: kube-system}
  spec:
    selector: {matchLabels: {app: node-agent}}
    template:
      metadata: {labels: {app: node-agent}}
      spec:
        tolerations: [{operator: Exists}]
        containers:
        - name: node-agent
          image: registry.example/node-agent
          resources: {requests: {cpu: 200m, memory: 256Mi}}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: coredns, namespace: kube-system}
  spec: {maxUnavailable: 1, selector: {matchLabels: {app: coredns}}}
  status: {disruptionsAllowed: 1}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: api, namespace: shop}
  spec: {maxUnavailable: 2, selector: {matchLabels: {app: api}}}
  status: {disruptionsAllowed: 2}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: postgres, namespace: shop}
  spec: {maxUnavailable: 0, selector: {matchLabels: {app: postgres}}}
  status: {disruptionsAllowed: 0}

- &node_agent
  apiVersion: v1
  kind: Pod
  metadata: &node_agent_metadata
    name: node-agent-0
    namespace: kube-system
    labels: {app: node-agent}
    ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: node-agent, controller: true}]
  spec: &node_agent_spec
    nodeName: general-a-1
    tolerations: [{operator: Exists}]
    containers:
    - name: node-agent
      image: registry.example/node-agent
      resources: {requests: {cpu: 200m, memory: 256Mi}}
  status: {phase: Running}
- {<<: *node_agent, metadata: {<<: *node_agent_metadata, name: node-agent-1}, spec: {<<: *node_agent_spec, nodeName: general-a-2}}
- {<<: *node_agent, metadata: {<<: *node_agent_metadata, name: node-agent-2}, spec: {<<: *node_agent_spec, nodeName: general-b-1}}
- {<<: *node_agent, metadata: {<<: *node_agent_metadata, name: node-agent-3}, spec: {<<: *node_agent_spec, nodeName: general-b-2}}
- {<<: *node_agent, metadata: {<<: *node_agent_metadata, name: node-agent-4}, spec: {<<: *node_agent_spec, nodeName: general-c-1}}
- {<<: *node_agent, metadata: {<<: *node_agent_metadata, name: node-agent-5}, spec: {<<: *node_agent_spec, nodeName: general-c-2}}
- {<<: *node_agent, metadata: {<<: *node_agent_metadata, name: node-agent-6}, spec: {<<: *node_agent_spec, nodeName: memory-a-1}}
- {<<: *node_agent, metadata: {<<: *node_agent_metadata, name: node-agent-7}, spec: {<<: *node_agent_spec, nodeName: memory-a-2}}
- {<<: *node_agent, metadata: {<<: *node_agent_metadata, name: node-agent-8}, spec: {<<: *node_agent_spec, nodeName: gpu-a-1}}

- &coredns
  apiVersion: v1
  kind: Pod
  metadata: &coredns_metadata
    name: coredns-0
    namespace: kube-system
    labels: {app: coredns}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: coredns, controller: true}]
  spec: &coredns_spec
    nodeName: general-a-1
    containers:
    - name: coredns
      image: registry.example/coredns
      resources: {requests: {cpu: 100m, memory: 128Mi}}
  status: {phase: Running}
- {<<: *coredns, metadata: {<<: *coredns_metadata, name: coredns-1}, spec: {<<: *coredns_spec, nodeName: general-b-1}}

- &api
  apiVersion: v1
  kind: Pod
  metadata: &api_metadata
    name: api-0
    namespace: shop
    labels: {app: api}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api, controller: true}]
  spec: &api_spec
    nodeName: general-a-1
    containers:
    - name: api
      image: registry.example/api
      resources: {requests: {cpu: 1500m, memory: 3Gi}}
  status: {phase: Running}
- {<<: *api, metadata: {<<: *api_metadata, name: api-1}, spec: {<<: *api_spec, nodeName: general-a-2}}
- {<<: *api, metadata: {<<: *api_metadata, name: api-2}, spec: {<<: *api_spec, nodeName: general-b-1}}
- {<<: *api, metadata: {<<: *api_metadata, name: api-3}, spec: {<<: *api_spec, nodeName: general-b-2}}
- {<<: *api, metadata: {<<: *api_metadata, name: api-4}, spec: {<<: *api_spec, nodeName: general-c-1}}
- {<<: *api, metadata: {<<: *api_metadata, name: api-5}, spec: {<<: *api_spec, nodeName: general-c-2}}

- &worker
  apiVersion: v1
  kind: Pod
  metadata: &worker_metadata
    name: worker-0
    namespace: shop
    labels: {app: worker}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: worker, controller: true}]
  spec: &worker_spec
    nodeName: general-a-1
    containers:
    - name: worker
      image: registry.example/worker
      resources: {requests: {cpu: "2", memory: 6Gi}}
  status: {phase: Running}
- {<<: *worker, metadata: {<<: *worker_metadata, name: worker-1}, spec: {<<: *worker_spec, nodeName: general-a-1}}
- {<<: *worker, metadata: {<<: *worker_metadata, name: worker-2}, spec: {<<: *worker_spec, nodeName: general-a-2}}
- {<<: *worker, metadata: {<<: *worker_metadata, name: worker-3}, spec: {<<: *worker_spec, nodeName: general-b-1}}
- {<<: *worker, metadata: {<<: *worker_metadata, name: worker-4}, spec: {<<: *worker_spec, nodeName: general-b-1}}
- {<<: *worker, metadata: {<<: *worker_metadata, name: worker-5}, spec: {<<: *worker_spec, nodeName: general-c-1}}
- {<<: *worker, metadata: {<<: *worker_metadata, name: worker-6}, spec: {<<: *worker_spec, nodeName: general-c-1}}

- &postgres
  apiVersion: v1
  kind: Pod
  metadata: &postgres_metadata
    name: postgres-0
    namespace: shop
    labels: {app: postgres}
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: postgres, controller: true}]
  spec: &postgres_spec
    nodeName: memory-a-1
    nodeSelector: {pool: memory-a}
    containers:
    - name: postgres
      image: registry.example/postgres
      resources: {requests: {cpu: "4", memory: 48Gi}}
  status: {phase: Running}
- {<<: *postgres, metadata: {<<: *postgres_metadata, name: postgres-1}, spec: {<<: *postgres_spec, nodeName: memory-a-2}}

- &recommender
  apiVersion: v1
  kind: Pod
  metadata: &recommender_metadata
    name: recommender-0
    namespace: shop
    labels: {app: recommender}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: recommender, controller: true}]
  spec: &recommender_spec
    nodeName: gpu-a-1
    tolerations: [{key: nvidia.com/gpu, operator: Exists}]
    containers:
    - name: recommender
      image: registry.example/recommender
      resources: {requests: {cpu: "4", memory: 16Gi, nvidia.com/gpu: "1"}, limits: {nvidia.com/gpu: "1"}}
  status: {phase: Running}

- &reindex
  apiVersion: v1
  kind: Pod
  metadata: &reindex_metadata
    name: reindex-0
    namespace: shop
    labels: {app: reindex}
    ownerReferences: [{apiVersion: batch/v1, kind: Job, name: reindex, controller: true}]
  spec: &reindex_spec
    containers:
    - name: reindex
      image: registry.example/reindex
      resources: {requests: {cpu: "3", memory: 40Gi}}
  status: {phase: Pending}
