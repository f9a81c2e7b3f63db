# Fills nodes before it spreads, and keeps measured CPU usage under 70%.
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
- schedulerName: default-scheduler
  plugins:
    multiPoint:
      enabled:
      - name: LoadAwareScheduling
    score:
      enabled:
      - {name: NodeResourcesFit, weight: 5}
  pluginConfig:
  - name: NodeResourcesFit
    args:
      scoringStrategy: {type: MostAllocated}
  - name: LoadAwareScheduling
    args:
      usageThresholds: {cpu: 70, memory: 95}
