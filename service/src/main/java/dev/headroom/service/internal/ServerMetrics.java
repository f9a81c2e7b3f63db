package dev.headroom.service.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.kubernetes.ClusterWatch;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** The metrics that every server has: its process's, and its watch's. */
public class ServerMetrics {
  final PrometheusRegistry registry = new PrometheusRegistry();

  ServerMetrics() {
    JvmMemoryMetrics.builder().register(registry);
    ProcessMetrics.builder().register(registry);
  }

  /** Adds the gauges of a live state. */
  public void report(Supplier<ClusterWatch.Status> state) {
    gauge(
        "age_seconds",
        "The time since the API server last vouched for the stalest kind.",
        () -> state.get().age().toMillis() / 1e3);
    gauge(
        "stale",
        "1 while the cluster is not being followed, and otherwise 0.",
        () -> state.get().current() ? 0 : 1);
    gauge(
        "refused_kinds",
        "The kinds that the API server forbids or fails to give.",
        () -> state.get().refusedKinds().size());
    gauge(
        "undecodable_objects",
        "The objects that could not be fully decoded.",
        () -> state.get().undecodableObjects());
  }

  private void gauge(String name, String help, DoubleSupplier value) {
    GaugeWithCallback.builder()
        .name("headroom_cluster_state_" + name)
        .help(help)
        .callback(gauge -> gauge.call(value.getAsDouble()))
        .register(registry);
  }

  public HttpPages.Page scrape() {
    return new HttpPages.Page(
        200, PrometheusTextFormatWriter.CONTENT_TYPE, text(registry.scrape()));
  }

  public static String text(MetricSnapshots metrics) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, metrics);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString(UTF_8);
  }
}
