# Each situation has `nodes` nodes (n0, n1...) of `cpu` CPUs, some other `objects`, and a workload
# whose pods have `spec`, applied with any objects `beside` it. Exactly `replicas` of them fit.
name: a native sidecar adds to its pod's request
nodes: 1
cpu: 7
spec:
  initContainers: [{name: proxy, image: app, restartPolicy: Always, resources: {requests: {cpu: 1}}}]
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
replicas: 3
---
name: a pod holds its largest init container's request, 7 of 8 CPUs
nodes: 1
cpu: 8
objects:
- apiVersion: v1
  kind: Pod
  metadata: {name: migrated, namespace: default}
  spec:
    nodeName: n0
    initContainers: [{name: migrate, image: app, resources: {requests: {cpu: 7}}}]
    containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
  status: {phase: Running}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 250m}}}]}
replicas: 4
---
name: a LimitRange's default requests count
nodes: 1
cpu: 2
objects:
- apiVersion: v1
  kind: LimitRange
  metadata: {name: defaults, namespace: default}
  spec: {limits: [{type: Container, defaultRequest: {cpu: 600m}}]}
spec: {containers: [{name: main, image: app}]}
replicas: 3
---
name: a LimitRange's default limit stands in for a missing request, but not for a pod's own limit
nodes: 1
cpu: 4
objects:
- apiVersion: v1
  kind: LimitRange
  metadata: {name: defaults, namespace: default}
  spec: {limits: [{type: Container, default: {cpu: 1}}]}
spec:
  containers: [{name: main, image: app}, {name: log, image: app, resources: {limits: {cpu: 300m}}}]
replicas: 3
---
name: a pod being resized holds the larger of spec and status
nodes: 2
cpu: 4
objects:
- apiVersion: v1
  kind: Pod
  metadata: {name: shrinking, namespace: default}
  spec: {nodeName: n0, containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
  status:
    phase: Running
    containerStatuses: [{name: main, allocatedResources: {cpu: 1}, resources: {requests: {cpu: 3}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: growing, namespace: default}
  spec: {nodeName: n1, containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}
  status:
    phase: Running
    containerStatuses: [{name: main, allocatedResources: {cpu: 1}, resources: {requests: {cpu: 1}}}]
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
replicas: 3
---
name: free CPUs on different nodes do not add up
nodes: 10
cpu: 8
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 12}}}]}
replicas: 0
---
name: one replica per host, on two eligible nodes of three
nodes: 3
cpu: 8
spec:
  containers: [{name: main, image: app}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [n1]}]}]
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: probe}}}
replicas: 2
---
name: pod-template-hash keeps an older revision out of matchLabelKeys
nodes: 2
cpu: 8
objects:
- apiVersion: v1
  kind: Pod
  metadata: {name: old, namespace: default, labels: {app: probe, pod-template-hash: old}}
  spec: {nodeName: n0, containers: [{name: main, image: app}]}
spec:
  containers: [{name: main, image: app}]
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
        labelSelector: {matchLabels: {app: probe}}
        matchLabelKeys: [pod-template-hash]
replicas: 2
---
name: nominated pods hold their room against equal or lower priority only
nodes: 2
cpu: 3
objects:
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 1}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 5, globalDefault: true}
- apiVersion: v1
  kind: Pod
  metadata: {name: equal, namespace: default}
  spec: {priorityClassName: usual, priority: 5, containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}
  status: {nominatedNodeName: n0}
- apiVersion: v1
  kind: Pod
  metadata: {name: lower, namespace: default}
  spec: {priorityClassName: low, priority: 1, containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}
  status: {nominatedNodeName: n1}
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
replicas: 4
---
name: each static volume serves one claim, which has the default class
nodes: 3
cpu: 2
objects:
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: local, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
  provisioner: kubernetes.io/no-provisioner
  volumeBindingMode: WaitForFirstConsumer
localVolumes: {n0: [5Gi, 5Gi, 9Gi], n1: [1Gi, 6Gi]}
claimTemplates: [{accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}]
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
replicas: 3
---
name: two claims of one pod need two static volumes on one node
nodes: 2
cpu: 8
objects:
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local},
   provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
localVolumes: {n0: [9Gi, 1Gi, 5Gi, 5Gi, 1Gi], n1: [9Gi]}
claimTemplates:
- {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
- {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
spec: {containers: [{name: main, image: app}]}
replicas: 2
---
name: replicas that share an unbound claim follow the first to its volume
nodes: 2
cpu: 3
objects:
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local},
   provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: shared, namespace: default}
  spec: {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
localVolumes: {n0: [1Gi], n1: [1Gi]}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: shared}}]
replicas: 3
---
name: a ReadWriteOncePod claim serves one replica
nodes: 2
cpu: 8
objects:
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk},
   provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: shared, namespace: default}
  spec: {storageClassName: disk, accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}}
spec:
  containers: [{name: main, image: app}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: shared}}]
replicas: 1
---
name: claim templates and leftover attachments count against a driver's limit
nodes: 2
cpu: 8
objects:
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk},
   provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}
- {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n0},
   spec: {drivers: [{name: disk.example.com, nodeID: n0, allocatable: {count: 2}}]}}
- {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n1},
   spec: {drivers: [{name: disk.example.com, nodeID: n1, allocatable: {count: 2}}]}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: left-over}
  spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: old}}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: left-over},
   spec: {attacher: disk.example.com, nodeName: n0, source: {persistentVolumeName: left-over}}}
claimTemplates: [{storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}]
spec: {containers: [{name: main, image: app}]}
replicas: 3
---
name: each replica has its own ephemeral volume, where the driver reports room
nodes: 2
cpu: 8
objects:
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: disk, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
  provisioner: disk.example.com
  volumeBindingMode: WaitForFirstConsumer
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk.example.com}, spec: {storageCapacity: true}}
- {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: n0, namespace: default},
   storageClassName: disk, capacity: 100Gi, nodeTopology: {matchLabels: {kubernetes.io/hostname: n0}}}
- {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: n1, namespace: default},
   storageClassName: disk, capacity: 1Gi, nodeTopology: {matchLabels: {kubernetes.io/hostname: n1}}}
- {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n0},
   spec: {drivers: [{name: disk.example.com, nodeID: n0, allocatable: {count: 3}}]}}
spec:
  containers: [{name: main, image: app}]
  volumes:
  - name: scratch
    ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}}
replicas: 3
---
name: the leftover attachment of a migrated volume is not counted
nodes: 1
cpu: 8
objects:
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk},
   provisioner: ebs.csi.aws.com, volumeBindingMode: WaitForFirstConsumer}
- {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n0},
   spec: {drivers: [{name: ebs.csi.aws.com, nodeID: n0, allocatable: {count: 2}}]}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: left-over}
  spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, awsElasticBlockStore: {volumeID: vol-1}}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: left-over},
   spec: {attacher: ebs.csi.aws.com, nodeName: n0, source: {persistentVolumeName: left-over}}}
claimTemplates: [{storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}]
spec: {containers: [{name: main, image: app}]}
replicas: 2
---
name: an empty spread selector counts nominated pods, and no others
nodes: 2
cpu: 3
objects:
- apiVersion: v1
  kind: Pod
  metadata: {name: waiting, namespace: default}
  spec: {containers: [{name: main, image: app}]}
  status: {nominatedNodeName: n0}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
  topologySpreadConstraints:
  - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}
replicas: 3
---
name: claim templates of an Immediate class get their volumes before the pods are scheduled
nodes: 2
cpu: 2
objects:
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner: disk.example.com}
claimTemplates: [{storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}]
spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}
replicas: 4
---
name: a new ReadWriteMany claim of an Immediate class serves replicas on every node
nodes: 2
cpu: 2
objects:
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner: disk.example.com}
beside:
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: shared, namespace: default}
  spec: {storageClassName: disk, accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: shared}}]
replicas: 4
---
name: a nominated pod reserves neither a ReadWriteOncePod claim nor a static volume
nodes: 1
cpu: 8
objects:
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local},
   provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk},
   provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: exclusive, namespace: default}
  spec: {storageClassName: disk, accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: theirs, namespace: default}
  spec: {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: waiting, namespace: default}
  spec:
    containers: [{name: main, image: app}]
    volumes:
    - {name: one, persistentVolumeClaim: {claimName: exclusive}}
    - {name: two, persistentVolumeClaim: {claimName: theirs}}
  status: {nominatedNodeName: n0}
localVolumes: {n0: [1Gi]}
claimTemplates: [{storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}]
spec:
  containers: [{name: main, image: app}]
  volumes: [{name: one, persistentVolumeClaim: {claimName: exclusive}}]
replicas: 1
