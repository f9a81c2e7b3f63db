package dev.headroom.service.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.prometheus.metrics.core.datapoints.CounterDataPoint;
import io.prometheus.metrics.core.datapoints.DistributionDataPoint;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.core.metrics.Info;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** One server's Prometheus metrics, under Karmada's names so that its dashboards keep working. */
public final class Metrics {
  private static final String PREFIX = "karmada_scheduler_estimator_estimating_";

  private final PrometheusRegistry registry = new PrometheusRegistry();

  private final Counter requests =
      Counter.builder()
          .name(PREFIX + "request_total")
          .help("Requests, by outcome and method.")
          .labelNames("result", "type")
          .withoutExemplars()
          .register(registry);

  /** Karmada's buckets, from 1 ms to 512 ms, and four below them, where most answers fall. */
  private final Histogram durations =
      Histogram.builder()
          .name(PREFIX + "algorithm_duration_seconds")
          .help("The time taken to answer a request.")
          .labelNames("result", "type", "step")
          .classicOnly()
          .classicExponentialUpperBounds(0.001 / 16, 2, 14)
          .withoutExemplars()
          .register(registry);

  record Outcome(CounterDataPoint count, DistributionDataPoint seconds) {}

  record Method(Outcome success, Outcome error) {
    void record(boolean succeeded, long nanos) {
      Outcome outcome = succeeded ? success : error;
      outcome.count().inc();
      outcome.seconds().observe(nanos / 1e9);
    }
  }

  public Metrics() {
    String version = Metrics.class.getPackage().getImplementationVersion();
    Info.builder()
        .name("karmada_build_info")
        .help("The estimator's version.")
        .labelNames("git_version")
        .register(registry)
        .setLabelValues(version == null ? "headroom" : "headroom-" + version);
    JvmMemoryMetrics.builder().register(registry);
    ProcessMetrics.builder().register(registry);
  }

  Method method(String name) {
    return new Method(outcome("success", name), outcome("error", name));
  }

  private Outcome outcome(String result, String method) {
    return new Outcome(
        requests.labelValues(result, method), durations.labelValues(result, method, "Total"));
  }

  public HttpPages.Page scrape() {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, registry.scrape());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new HttpPages.Page(200, PrometheusTextFormatWriter.CONTENT_TYPE, text.toString(UTF_8));
  }
}
