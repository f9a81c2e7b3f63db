# Turns an estimator that Karmada's manifests, its chart or karmadactl installed into Headroom's. Its
# selector, Secrets and flags stay as they are. Put in your image, and then:
#   kubectl -n karmada-system patch deployment karmada-scheduler-estimator-member1 \
#     --patch-file deploy/estimator-patch.yaml
spec:
  template:
    spec:
      containers:
        - name: karmada-scheduler-estimator
          image: headroom:0.2.0
          # Karmada's estimator has none, so its Service would send calls to a stale replica.
          readinessProbe:
            httpGet: {path: /readyz, port: 10351}
            periodSeconds: 5
