# Example Prometheus rules for the gauges of monitor.yaml. Scrape with honor_labels, so that a
# workload's namespace is not replaced by the monitor's.
groups:
  - name: headroom
    rules:
      - alert: HeadroomReportMissing
        expr: headroom_report_up == 0 or absent(headroom_report_up)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: There is no current capacity report, so no other Headroom alert can fire.
      - alert: HeadroomReportPartial
        expr: headroom_report_unsimulated > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: The capacity report leaves something out; the monitor's log says what.
      - alert: HeadroomPoolNearlyFull
        expr: |
          sum without (zone) (headroom_free{resource=~"cpu|memory"})
            / sum without (zone) (headroom_allocatable) < 0.1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: 'Pool {{ $labels.pool }} has {{ $value | humanizePercentage }} of its {{ $labels.resource }} free.'
      - alert: HeadroomPodsFitNowhere
        expr: headroom_risk_pods{risk="pending"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} pods of {{ $labels.namespace }}/{{ $labels.name }} fit on no node. Run headroom explain.'
      - alert: HeadroomDrainBlocked
        expr: headroom_risk_pods{risk="blocked-drain", severe="true"} > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: 'The budget {{ $labels.namespace }}/{{ $labels.name }} blocks any drain.'
      - alert: HeadroomAutoscalerCannotReachMaximum
        expr: headroom_risk_pods{risk="hpa-max"} > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: '{{ $labels.namespace }}/{{ $labels.name }} lacks room for {{ $value }} replicas of its maximum.'
      - alert: HeadroomZoneLossStrandsPods
        expr: headroom_zone_loss_unschedulable_pods > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: 'Losing {{ $labels.zone }} would leave {{ $value }} pods without a node.'
