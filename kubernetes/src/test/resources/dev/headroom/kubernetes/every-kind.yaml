# One of each kind. No value that says SECRET may reach a dump.
apiVersion: v1
kind: Node
metadata:
  name: n1
  creationTimestamp: "2025-01-02T03:04:05Z"
  labels: {zone: a}
  annotations: {cluster-autoscaler.kubernetes.io/scale-down-disabled: "true", note: SECRET}
spec:
  unschedulable: true
  providerID: SECRET
  taints: [{key: spot, effect: PreferNoSchedule, timeAdded: null}]
status:
  capacity: {cpu: 8, pods: 20}
  allocatable: {cpu: 7500m, pods: 20}
  conditions: [{type: Ready, status: Unknown, message: SECRET}]
---
apiVersion: v1
kind: Pod
metadata:
  name: resized
  namespace: shop
  creationTimestamp: "2025-01-02T04:04:05+01:00"
  labels: {app: web}
  annotations:
    karpenter.sh/do-not-disrupt: "true"
    kubectl.kubernetes.io/last-applied-configuration: SECRET
  ownerReferences:
  - {kind: Other, name: bystander}
  - {kind: ReplicaSet, name: web-abc, controller: true, uid: SECRET}
spec:
  nodeName: n1
  enviroment: SECRET
  tolerashions: SECRET
  containers:
  - name: main
    image: SECRET
    args: [SECRET]
    env: [{name: PASSWORD, value: SECRET}]
    resources: {requests: {cpu: 1}}
  - name: steady
    resources: {requests: {cpu: 100m, ephemeral-storage: 1Gi}}
  volumes:
  - {name: token, secret: {secretName: SECRET}}
  - {name: scratch, emptyDir: {}}
  - {name: shared-memory, emptyDir: {medium: Memory}}
  - {name: logs, hostPath: {path: SECRET}}
  - {name: data, persistentVolumeClaim: {claimName: data}}
  - {name: old, rbd: {image: disk, monitors: [m1], keyring: SECRET, readOnly: true}}
status:
  phase: Running
  conditions:
  - {type: PodScheduled, status: "True", lastTransitionTime: "2025-01-02T03:04:06Z"}
  - {type: Initialized, status: "True", lastTransitionTime: "2025-01-02T03:04:07Z"}
  containerStatuses:
  - {name: steady, resources: {requests: {cpu: 100m}}}
  - {name: main, allocatedResources: {cpu: 2}, resources: {requests: {cpu: 3}}}
---
apiVersion: v1
kind: Pod
metadata: {name: infeasible, namespace: shop, labels: {app: web}, deletionTimestamp: "2025-01-02T03:04:05Z"}
spec:
  nodeName: n1
  containers: [{name: main, resources: {requests: {cpu: 64}}}]
status:
  phase: Running
  conditions: [{type: PodResizePending, status: "True", reason: Infeasible}]
  containerStatuses: [{name: main, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: waiting, namespace: shop, labels: {app: web}}
spec:
  containers: [{name: main}]
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 5, preference: {matchExpressions: [{key: zone, operator: Exists}]}}
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 7, podAffinityTerm: {topologyKey: zone, labelSelector: {}}}
  topologySpreadConstraints:
  - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, nodeTaintsPolicy: Honor, matchLabelKeys: [app]}
status:
  phase: Pending
  nominatedNodeName: n1
  conditions:
  - {type: PodScheduled, status: "False", reason: Unschedulable, lastTransitionTime: "2025-01-02T03:04:08Z"}
---
{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: SECRET}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {tier: product}}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: q, namespace: shop}
spec:
  hard: {requests.cpu: 1500m, pods: 5}
  scopes: [NotTerminating]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
status: {used: {requests.cpu: 1}}
---
{apiVersion: v1, kind: LimitRange, metadata: {name: lr, namespace: shop}, spec: {limits: [{type: Container, defaultRequest: {cpu: 30m}}]}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 100}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: kata}, handler: SECRET, overhead: {podFixed: {cpu: 5m}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: reported, namespace: shop}
spec: {minAvailable: 9, selector: {}}
status: {disruptionsAllowed: 4, observedGeneration: 1}
---
{apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {selector: {app: web}, clusterIP: SECRET}}
---
{apiVersion: v1, kind: Service, metadata: {name: external, namespace: shop}, spec: {}}
---
{apiVersion: v1, kind: ReplicationController, metadata: {name: old, namespace: shop}, spec: {selector: {app: web}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: shop}, spec: {selector: {matchLabels: {app: web}}}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-abc
  namespace: shop
  annotations: {deployment.kubernetes.io/revision: "3"}
  ownerReferences: [{kind: Deployment, name: web, controller: true}]
spec: {selector: {matchLabels: {app: web}}, template: {spec: {containers: [{image: SECRET}]}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: shop}
spec:
  template:
    spec:
      hostNetwork: true
      priorityClassName: high
      runtimeClassName: kata
      containers: [{name: main, command: [SECRET]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: shop, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
spec: {storageClassName: ebs, accessModes: [ReadWriteOnce], volumeName: pv-1, resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-1}
spec:
  storageClassName: ebs
  accessModes: [ReadWriteOnce]
  capacity: {storage: 2Gi}
  claimRef: {namespace: shop, name: data}
  awsElasticBlockStore: {volumeID: "aws://a/vol-1"}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv-2}
spec:
  storageClassName: ebs
  accessModes: [ReadWriteOnce]
  capacity: {storage: 2Gi}
  claimRef: {namespace: shop, name: gone}
  csi: {driver: d, volumeHandle: h, volumeAttributes: {password: SECRET}}
status: {phase: Released}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: ebs}
provisioner: kubernetes.io/aws-ebs
parameters: {key: SECRET}
volumeBindingMode: WaitForFirstConsumer
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
---
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}, spec: {storageCapacity: true}}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: room, namespace: shop}
storageClassName: ebs
capacity: 9Gi
maximumVolumeSize: 3Gi
nodeTopology: {matchLabels: {zone: a}}
---
{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n1}, spec: {drivers: [{name: d, allocatable: {count: 2}}, {name: unlimited}]}}
---
{apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: va}, spec: {attacher: d, nodeName: n1, source: {persistentVolumeName: pv-2}}}
