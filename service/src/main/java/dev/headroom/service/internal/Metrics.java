package dev.headroom.service.internal;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.core.metrics.Info;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** One server's Prometheus metrics, under Karmada's names so that its dashboards keep working. */
public final class Metrics extends ServerMetrics {
  private static final String TOTAL = "Total";
  private static final String PREFIX = "karmada_scheduler_estimator_estimating_";
  private static final String POINT = "estimating_plugin_extension_point";

  /** What Karmada's own builds say when they are not stamped. */
  private static final String UNKNOWN = "unknown";

  private final Counter requests =
      Counter.builder()
          .name(PREFIX + "request_total")
          .help("Requests, by outcome and method.")
          .labelNames("result", "type")
          .withoutExemplars()
          .register(registry);

  /** Karmada's buckets, from 1 ms to 512 ms, and four below them, where most answers fall. */
  private final Histogram steps =
      histogram("algorithm", "The time taken by a step of a request.", "result", "type", "step")
          .classicExponentialUpperBounds(0.001 / 16, 2, 14)
          .register(registry);

  private final Histogram points =
      histogram("plugin_extension_point", "The time taken to admit pods and count them.", POINT)
          .classicExponentialUpperBounds(0.0001, 2, 12)
          .register(registry);

  private final Histogram plugins =
      histogram("plugin_execution", "The time taken by one of those.", "estimating_plugin", POINT)
          .classicExponentialUpperBounds(0.00001, 1.5, 20)
          .register(registry);

  public Metrics() {
    String version = Metrics.class.getPackage().getImplementationVersion();
    String platform = System.getProperty("os.name") + "/" + System.getProperty("os.arch");
    Info.builder()
        .name("karmada_build_info")
        .help("The estimator's version, and its Java's in place of Go's.")
        .labelNames(
            "git_version",
            "go_version",
            "compiler",
            "platform",
            "git_commit",
            "git_short_commit",
            "git_tree_state",
            "build_date")
        .register(registry)
        .setLabelValues(
            version == null ? "headroom" : "headroom-" + version,
            "java" + System.getProperty("java.version"),
            System.getProperty("java.vm.name"),
            platform.toLowerCase(Locale.ROOT),
            UNKNOWN,
            UNKNOWN,
            UNKNOWN,
            UNKNOWN);
  }

  private static Histogram.Builder histogram(String name, String help, String... labels) {
    return Histogram.builder()
        .name(PREFIX + name + "_duration_seconds")
        .help(help)
        .labelNames(labels)
        .classicOnly()
        .withoutExemplars();
  }

  /** Starts a method's series at zero, so that a rate sees its first request. */
  void declare(String method) {
    for (String result : List.of(result(true), result(false))) {
      requests.initLabelValues(result, method);
      steps.initLabelValues(result, method, TOTAL);
    }
  }

  <T> T request(String method, Supplier<T> work) {
    boolean succeeded = false;
    try {
      T answer = step(method, TOTAL, work);
      succeeded = true;
      return answer;
    } finally {
      requests.labelValues(result(succeeded), method).inc();
    }
  }

  <T> T step(String method, String step, Supplier<T> work) {
    long start = System.nanoTime();
    boolean succeeded = false;
    try {
      T answer = work.get();
      succeeded = true;
      return answer;
    } finally {
      steps.labelValues(result(succeeded), method, step).observe((System.nanoTime() - start) / 1e9);
    }
  }

  /** Times the two stages of a count. The second includes quotas, which bound it as it goes. */
  <T> int estimate(String point, Supplier<T> admit, ToIntFunction<T> count) {
    return points
        .labelValues(point)
        .time(
            () -> {
              T admitted = plugins.labelValues("Admission", point).time(admit);
              return plugins
                  .labelValues("NodeResourceEstimator", point)
                  .time(() -> count.applyAsInt(admitted));
            });
  }

  private static String result(boolean succeeded) {
    return succeeded ? "success" : "error";
  }
}
