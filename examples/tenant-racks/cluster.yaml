# Rack a runs a pod of the tenant bank, rack b is reserved for it, and rack c is free.
apiVersion: v1
kind: Node
metadata: {name: a1, labels: {example.com/rack: a}}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: a2, labels: {example.com/rack: a}}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: b1, labels: {example.com/rack: b}}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: c1, labels: {example.com/rack: c}}
status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}
---
apiVersion: v1
kind: Pod
metadata: {name: ledger, namespace: default, annotations: {example.com/tenant: bank}}
spec:
  nodeName: a1
  containers: [{name: main, image: ledger, resources: {requests: {cpu: 1}}}]
---
apiVersion: example.com/v1
kind: RackReservation
metadata: {name: b}
spec: {tenant: bank}
