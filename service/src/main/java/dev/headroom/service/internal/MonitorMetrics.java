package dev.headroom.service.internal;

import dev.headroom.estimator.capacity.CapacityReport;
import dev.headroom.kubernetes.ClusterWatch;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A monitor's latest report, which is shown only while it can be believed. Thread-safe. */
public final class MonitorMetrics extends ServerMetrics {
  /** How much longer than the one before a report may take, before that one counts as stale. */
  private static final Duration GRACE = Duration.ofMinutes(2);

  private record Latest(MetricSnapshots gauges, Instant expiry) {}

  private final Supplier<ClusterWatch.Status> state;
  private final InstantSource clock;
  private final Counter failures =
      Counter.builder()
          .name("headroom_report_failures_total")
          .help("The reports that ended in an error.")
          .withoutExemplars()
          .register(registry);
  private final Gauge duration =
      Gauge.builder()
          .name("headroom_report_duration_seconds")
          .help("The time that the last report took.")
          .withoutExemplars()
          .register(registry);
  private volatile @Nullable Latest latest;

  public MonitorMetrics(Supplier<ClusterWatch.Status> state, InstantSource clock) {
    this.state = state;
    this.clock = clock;
    report(state);
    MultiCollector reports = this::collect;
    registry.register(reports);
  }

  /** Shows a report of the cluster as it was at some time, until the next is overdue. */
  public void succeeded(CapacityReport report, Instant asOf, Duration interval) {
    Duration took = Duration.between(asOf, clock.instant());
    duration.set(took.toMillis() / 1e3);
    latest =
        new Latest(
            CapacityGauges.of(report, asOf),
            asOf.plus(took.multipliedBy(2)).plus(interval).plus(GRACE));
  }

  public void failed() {
    latest = null;
    failures.inc();
  }

  public boolean isUp() {
    return believed() != null;
  }

  private @Nullable Latest believed() {
    Latest last = latest;
    return last != null && state.get().current() && clock.instant().isBefore(last.expiry())
        ? last
        : null;
  }

  private MetricSnapshots collect() {
    Latest shown = believed();
    MetricSnapshots.Builder all =
        MetricSnapshots.builder()
            .metricSnapshot(
                GaugeSnapshot.builder()
                    .name("headroom_report_up")
                    .help("1 while there is a current report. At 0, its gauges are absent.")
                    .dataPoint(
                        GaugeDataPointSnapshot.builder().value(shown == null ? 0 : 1).build())
                    .build());
    if (shown != null) {
      shown.gauges().forEach(all::metricSnapshot);
    }
    return all.build();
  }
}
