# One member's estimator, for the cluster that hosts Karmada. Replace "member1" with the member's
# name throughout. The names and Secrets are those that Karmada's plain manifests and karmadactl
# make. To take over an estimator that exists, or one of the chart's, use estimator-patch.yaml.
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
        - name: karmada-scheduler-estimator
          image: headroom:0.2.0
          command:
            - /bin/karmada-scheduler-estimator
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
            # gRPC unpacks its native transport here.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: member
          secret: {secretName: member1-kubeconfig}
        - name: tls
          projected:
            sources:
              # karmadactl makes the first Secret, and the plain manifests the second.
              - secret:
                  name: karmada-cert
                  optional: true
                  items:
                    - {key: karmada.crt, path: tls.crt}
                    - {key: karmada.key, path: tls.key}
                    - {key: ca.crt, path: ca.crt}
              - secret: {name: karmada-scheduler-estimator-cert, optional: true}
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
