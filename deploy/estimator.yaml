# One member's estimator, for the cluster that hosts Karmada. Replace "member1" with the member's
# name throughout. The names and Secrets are those of Karmada's own estimator, which this replaces.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: karmada-scheduler-estimator-member1
  namespace: karmada-system
  labels: {cluster: member1}
spec:
  replicas: 2
  selector:
    matchLabels: {app: karmada-scheduler-estimator-member1}
  template:
    metadata:
      labels: {app: karmada-scheduler-estimator-member1}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: karmada-scheduler-estimator-member1}
      containers:
        - name: estimator
          image: headroom:0.1.0
          args:
            - serve
            - --cluster-name=member1
            - --kubeconfig=/etc/headroom/member/member1-kubeconfig
            - --grpc-auth-cert-file=/etc/headroom/tls/tls.crt
            - --grpc-auth-key-file=/etc/headroom/tls/tls.key
            - --grpc-client-ca-file=/etc/headroom/tls/ca.crt
          ports:
            - {name: grpc, containerPort: 10352}
            - {name: health, containerPort: 10351}
            - {name: metrics, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 2
            failureThreshold: 30
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: member, mountPath: /etc/headroom/member, readOnly: true}
            - {name: tls, mountPath: /etc/headroom/tls, readOnly: true}
            # gRPC unpacks its native libraries here.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: member
          secret: {secretName: member1-kubeconfig}
        - name: tls
          secret: {secretName: karmada-scheduler-estimator-cert}
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: karmada-scheduler-estimator-member1
  namespace: karmada-system
  labels: {cluster: member1}
spec:
  selector: {app: karmada-scheduler-estimator-member1}
  ports:
    - {name: grpc, port: 10352, targetPort: 10352}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: karmada-scheduler-estimator-member1
  namespace: karmada-system
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: karmada-scheduler-estimator-member1}
