package dev.headroom.service;

import dev.headroom.estimator.capacity.CapacityReport;
import dev.headroom.kubernetes.ClusterWatch;
import dev.headroom.service.internal.CapacityGauges;
import dev.headroom.service.internal.HttpPages;
import dev.headroom.service.internal.HttpPages.Page;
import dev.headroom.service.internal.MonitorMetrics;
import dev.headroom.service.internal.ServerMetrics;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a {@link CapacityReport} again and again, and serves the latest as Prometheus gauges on
 * {@code /metrics}, with {@code /healthz} and {@code /readyz}. While the cluster is not being
 * followed, or the last report has failed or is overdue, the gauges are absent and {@code
 * headroom_report_up} is 0.
 *
 * <p>Thread-safe. Reports are made on one thread of its own; a scrape never waits for one.
 */
public final class CapacityMonitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CapacityMonitor.class);
  private static final long POLL_MILLIS = 200;

  private final Supplier<CapacityReport> survey;
  private final Supplier<ClusterWatch.Status> state;
  private final Duration interval;
  private final InstantSource clock;
  private final MonitorMetrics metrics;
  private final HttpPages pages;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "headroom-monitor"));
  private Instant due = Instant.MIN;

  private CapacityMonitor(
      InetSocketAddress address,
      Supplier<CapacityReport> survey,
      Supplier<ClusterWatch.Status> state,
      Duration interval,
      InstantSource clock)
      throws IOException {
    this.survey = survey;
    this.state = state;
    this.interval = interval;
    this.clock = clock;
    MonitorMetrics own = new MonitorMetrics(state, clock);
    this.metrics = own;
    this.pages =
        new HttpPages(
            address,
            Map.of(
                "/metrics", own::scrape,
                "/healthz", () -> Page.text(200, "ok"),
                "/readyz",
                    () ->
                        own.isUp()
                            ? Page.text(200, "ok")
                            : Page.text(503, "there is no current report")));
  }

  /**
   * Starts to listen and to report, and returns at once.
   *
   * @param survey reports on the cluster as it is at the time of the call
   * @param state says whether the cluster is being followed, as {@link ClusterWatch#status} does
   * @param interval the pause between the end of one report and the start of the next
   * @throws IOException if the address cannot be listened on
   * @throws IllegalArgumentException if the interval is not positive
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  public static CapacityMonitor start(
      InetSocketAddress address,
      Supplier<CapacityReport> survey,
      Supplier<ClusterWatch.Status> state,
      Duration interval,
      InstantSource clock)
      throws IOException {
    if (interval.isNegative() || interval.isZero()) {
      throw new IllegalArgumentException("the interval must be more than 0");
    }
    CapacityMonitor monitor = new CapacityMonitor(address, survey, state, interval, clock);
    monitor.thread.scheduleWithFixedDelay(
        monitor::reportIfDue, 0, POLL_MILLIS, TimeUnit.MILLISECONDS);
    return monitor;
  }

  /** Returns one report's gauges in Prometheus' text format. O(its size). */
  public static String gauges(CapacityReport report, Instant time) {
    return ServerMetrics.text(CapacityGauges.of(report, time));
  }

  private void reportIfDue() {
    Instant start = clock.instant();
    if (!state.get().current()) {
      due = Instant.MIN;
    } else if (!start.isBefore(due)) {
      try {
        CapacityReport report = survey.get();
        due = clock.instant().plus(interval);
        metrics.succeeded(report, start, interval);
      } catch (RuntimeException | Error failure) {
        due = clock.instant().plus(interval);
        metrics.failed();
        if (!thread.isShutdown()) {
          LOG.warn("cannot make a report: {}", failure.toString());
        }
      }
    }
  }

  /** Returns the port that it listens on. */
  public int port() {
    return pages.port();
  }

  /** Stops listening, and interrupts a report that is under way. */
  @Override
  public void close() {
    thread.shutdownNow();
    pages.close();
  }
}
