apiVersion: v1
kind: Pod
metadata:
  annotations:
    prometheus.io/port: "9090"
    prometheus.io/scrape: "true"
  creationTimestamp: "$TIME"
  generateName: $APP-6d4b75cb6d-
  generation: 1
  labels:
    app: $APP
    pod-template-hash: 6d4b75cb6d
  name: $APP-6d4b75cb6d-$SERIAL
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: $APP-6d4b75cb6d
    uid: $APP
  resourceVersion: "$SERIAL"
  uid: $UID
spec:
  containers:
  - env:
    - name: SERVICE
      value: $APP
    - name: POD_NAME
      valueFrom:
        fieldRef:
          apiVersion: v1
          fieldPath: metadata.name
    image: example/app:1
    imagePullPolicy: IfNotPresent
    name: main
    ports:
    - containerPort: 8080
      name: http
      protocol: TCP
    readinessProbe:
      failureThreshold: 3
      httpGet:
        path: /readyz
        port: http
        scheme: HTTP
      periodSeconds: 10
      successThreshold: 1
      timeoutSeconds: 1
    resources:
      requests:
        cpu: $CPU
        memory: $MEMORY
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-$SERIAL
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: $NODE
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: kube-api-access-$SERIAL
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "$TIME"
    observedGeneration: 1
    status: "True"
    type: PodReadyToStartContainers
  - lastProbeTime: null
    lastTransitionTime: "$TIME"
    observedGeneration: 1
    status: "True"
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: "$TIME"
    observedGeneration: 1
    status: "True"
    type: Ready
  - lastProbeTime: null
    lastTransitionTime: "$TIME"
    observedGeneration: 1
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "$TIME"
    observedGeneration: 1
    status: "True"
    type: PodScheduled
  containerStatuses:
  - allocatedResources:
      cpu: $CPU
      memory: $MEMORY
    containerID: containerd://$UID
    image: example/app:1
    imageID: example/app@sha256:$UID
    lastState: {}
    name: main
    ready: true
    resources:
      requests:
        cpu: $CPU
        memory: $MEMORY
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "$TIME"
    volumeMounts:
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-$SERIAL
      readOnly: true
      recursiveReadOnly: Disabled
  hostIP: 198.51.100.7
  hostIPs:
  - ip: 198.51.100.7
  observedGeneration: 1
  phase: Running
  podIP: 192.0.2.9
  podIPs:
  - ip: 192.0.2.9
  qosClass: Burstable
  startTime: "$TIME"
