apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
  - plugins:
      multiPoint:
        enabled: [{name: TenantRacks}]
    pluginConfig:
      - name: TenantRacks
        args: {rackLabel: example.com/rack}
