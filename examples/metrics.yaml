# Made-up metrics-server samples for cluster.yaml. The api pods use twice the CPU that they request.
apiVersion: metrics.k8s.io/v1beta1
kind: NodeMetricsList
items:
- {metadata: {name: general-a-1}, timestamp: "2025-01-31T12:00:00Z", window: 20s, usage: {cpu: 4580m, memory: 11760Mi}}
- {metadata: {name: general-a-2}, timestamp: "2025-01-31T12:00:00Z", window: 20s, usage: {cpu: 3960m, memory: 7620Mi}}
- {metadata: {name: general-b-1}, timestamp: "2025-01-31T12:00:00Z", window: 20s, usage: {cpu: 4580m, memory: 11760Mi}}
- {metadata: {name: general-b-2}, timestamp: "2025-01-31T12:00:00Z", window: 20s, usage: {cpu: 3360m, memory: 3520Mi}}
- {metadata: {name: general-c-1}, timestamp: "2025-01-31T12:00:00Z", window: 20s, usage: {cpu: 4560m, memory: 11720Mi}}
- {metadata: {name: general-c-2}, timestamp: "2025-01-31T12:00:00Z", window: 20s, usage: {cpu: 3360m, memory: 3520Mi}}
- {metadata: {name: memory-a-1}, timestamp: "2025-01-31T12:00:00Z", window: 20s, usage: {cpu: 3060m, memory: 42020Mi}}
- {metadata: {name: memory-a-2}, timestamp: "2025-01-31T12:00:00Z", window: 20s, usage: {cpu: 3060m, memory: 42020Mi}}
- {metadata: {name: gpu-a-1}, timestamp: "2025-01-31T12:00:00Z", window: 20s, usage: {cpu: 2460m, memory: 13020Mi}}
---
apiVersion: metrics.k8s.io/v1beta1
kind: PodMetricsList
items:
- {metadata: {namespace: kube-system, name: node-agent-0}, containers: [{usage: {cpu: 60m, memory: 120Mi}}]}
- {metadata: {namespace: kube-system, name: coredns-0}, containers: [{usage: {cpu: 20m, memory: 40Mi}}]}
- {metadata: {namespace: shop, name: api-0}, containers: [{usage: {cpu: 3100m, memory: 2500Mi}}]}
- {metadata: {namespace: shop, name: worker-0}, containers: [{usage: {cpu: 600m, memory: 4100Mi}}]}
- {metadata: {namespace: shop, name: worker-1}, containers: [{usage: {cpu: 600m, memory: 4100Mi}}]}
- {metadata: {namespace: kube-system, name: node-agent-1}, containers: [{usage: {cpu: 60m, memory: 120Mi}}]}
- {metadata: {namespace: shop, name: api-1}, containers: [{usage: {cpu: 3100m, memory: 2500Mi}}]}
- {metadata: {namespace: shop, name: worker-2}, containers: [{usage: {cpu: 600m, memory: 4100Mi}}]}
- {metadata: {namespace: kube-system, name: node-agent-2}, containers: [{usage: {cpu: 60m, memory: 120Mi}}]}
- {metadata: {namespace: kube-system, name: coredns-1}, containers: [{usage: {cpu: 20m, memory: 40Mi}}]}
- {metadata: {namespace: shop, name: api-2}, containers: [{usage: {cpu: 3100m, memory: 2500Mi}}]}
- {metadata: {namespace: shop, name: worker-3}, containers: [{usage: {cpu: 600m, memory: 4100Mi}}]}
- {metadata: {namespace: shop, name: worker-4}, containers: [{usage: {cpu: 600m, memory: 4100Mi}}]}
- {metadata: {namespace: kube-system, name: node-agent-3}, containers: [{usage: {cpu: 60m, memory: 120Mi}}]}
- {metadata: {namespace: shop, name: api-3}, containers: [{usage: {cpu: 3100m, memory: 2500Mi}}]}
- {metadata: {namespace: kube-system, name: node-agent-4}, containers: [{usage: {cpu: 60m, memory: 120Mi}}]}
- {metadata: {namespace: shop, name: api-4}, containers: [{usage: {cpu: 3100m, memory: 2500Mi}}]}
- {metadata: {namespace: shop, name: worker-5}, containers: [{usage: {cpu: 600m, memory: 4100Mi}}]}
- {metadata: {namespace: shop, name: worker-6}, containers: [{usage: {cpu: 600m, memory: 4100Mi}}]}
- {metadata: {namespace: kube-system, name: node-agent-5}, containers: [{usage: {cpu: 60m, memory: 120Mi}}]}
- {metadata: {namespace: shop, name: api-5}, containers: [{usage: {cpu: 3100m, memory: 2500Mi}}]}
- {metadata: {namespace: kube-system, name: node-agent-6}, containers: [{usage: {cpu: 60m, memory: 120Mi}}]}
- {metadata: {namespace: shop, name: postgres-0}, containers: [{usage: {cpu: 2800m, memory: 41000Mi}}]}
- {metadata: {namespace: kube-system, name: node-agent-7}, containers: [{usage: {cpu: 60m, memory: 120Mi}}]}
- {metadata: {namespace: shop, name: postgres-1}, containers: [{usage: {cpu: 2800m, memory: 41000Mi}}]}
- {metadata: {namespace: kube-system, name: node-agent-8}, containers: [{usage: {cpu: 60m, memory: 120Mi}}]}
- {metadata: {namespace: shop, name: recommender-0}, containers: [{usage: {cpu: 2200m, memory: 12000Mi}}]}
