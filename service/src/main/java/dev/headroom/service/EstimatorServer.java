package dev.headroom.service;

import dev.headroom.core.ClusterObjects;
import dev.headroom.estimator.fleet.CapacityEstimator;
import dev.headroom.kubernetes.ClusterWatch;
import dev.headroom.service.internal.EstimatorService;
import dev.headroom.service.internal.HttpPages;
import dev.headroom.service.internal.HttpPages.Page;
import dev.headroom.service.internal.Metrics;
import dev.headroom.service.internal.Readiness;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves one cluster's estimator to Karmada clients of any release. Thread-safe.
 *
 * <p>Probes and metrics are up once it has started. As in Karmada, the gRPC port opens only when
 * the cluster's state is complete, which the owner signals by calling {@link #open}.
 */
public final class EstimatorServer implements AutoCloseable {
  /** The port that Karmada dials. */
  public static final int DEFAULT_PORT = 10352;

  private static final int MAX_MESSAGE_BYTES = 4 << 20;
  private static final Duration SHUTDOWN_GRACE = Duration.ofSeconds(10);
  private static final ClusterWatch.Status UNCHANGING =
      new ClusterWatch.Status(true, Duration.ZERO, List.of(), 0);

  private final InetSocketAddress address;
  private final ExecutorService workers;
  private final Readiness readiness;
  private final Server grpc;
  private final @Nullable HttpPages probes;
  private final @Nullable HttpPages scrapes;

  @SuppressWarnings("deprecation") // Older tools speak only the first version of reflection.
  private EstimatorServer(Builder builder) throws IOException {
    Metrics metrics = new Metrics();
    if (builder.state != null) {
      metrics.report(builder.state);
    }
    readiness = new Readiness(Objects.requireNonNullElse(builder.state, () -> UNCHANGING));
    address = builder.address;
    workers = Executors.newFixedThreadPool(builder.parallelism);
    NettyServerBuilder server =
        NettyServerBuilder.forAddress(address)
            .executor(workers)
            .maxInboundMessageSize(MAX_MESSAGE_BYTES)
            .addService(
                new EstimatorService(builder.cluster, builder.estimator, builder.objects, metrics)
                    .definition())
            .addService(readiness.grpcService())
            .addService(ProtoReflectionServiceV1.newInstance())
            .addService(ProtoReflectionService.newInstance());
    grpc = (builder.tls == null ? server : server.sslContext(builder.tls.forServer())).build();
    Map<String, Supplier<Page>> pages = new HashMap<>();
    pages.put("/healthz", () -> Page.text(200, "ok"));
    pages.put("/readyz", readiness::page);
    Map<String, Supplier<Page>> scraped = Map.of("/metrics", metrics::scrape);
    InetSocketAddress forProbes = builder.healthAddress;
    boolean shared =
        forProbes != null && forProbes.getPort() != 0 && forProbes.equals(builder.metricsAddress);
    if (shared) {
      pages.putAll(scraped);
    }
    probes = listen(forProbes, pages);
    try {
      scrapes = shared ? probes : listen(builder.metricsAddress, scraped);
    } catch (IOException e) {
      stop(probes);
      throw e;
    }
  }

  /** Starts to describe a server, which refuses requests for any other cluster name. */
  public static Builder builder(String cluster, CapacityEstimator estimator) {
    return new Builder(cluster, estimator);
  }

  /**
   * Opens the gRPC port and reports the server ready. Call it once.
   *
   * @return the port
   * @throws IOException if the address cannot be bound
   */
  public int open() throws IOException {
    try {
      grpc.start();
    } catch (IOException e) {
      throw HttpPages.cannotListen(address, e);
    }
    readiness.open();
    return grpc.getPort();
  }

  /** Returns the port of {@code /healthz} and {@code /readyz}, if they are served. */
  public OptionalInt healthPort() {
    return probes == null ? OptionalInt.empty() : OptionalInt.of(probes.port());
  }

  /** Returns the port of {@code /metrics}, if it is served. */
  public OptionalInt metricsPort() {
    return scrapes == null ? OptionalInt.empty() : OptionalInt.of(scrapes.port());
  }

  /** Takes no more calls, gives those under way up to 10 seconds to finish, and stops. */
  @Override
  public void close() {
    readiness.close();
    try {
      grpc.shutdown().awaitTermination(SHUTDOWN_GRACE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      grpc.shutdownNow();
      workers.shutdownNow();
      stop(probes);
      stop(scrapes);
    }
  }

  private static @Nullable HttpPages listen(
      @Nullable InetSocketAddress address, Map<String, Supplier<Page>> pages) throws IOException {
    return address == null ? null : new HttpPages(address, pages);
  }

  private static void stop(@Nullable HttpPages pages) {
    if (pages != null) {
      pages.close();
    }
  }

  /** Describes an {@link EstimatorServer}. Not thread-safe. Port 0 stands for any free port. */
  public static final class Builder {
    private final String cluster;
    private final CapacityEstimator estimator;
    private InetSocketAddress address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), DEFAULT_PORT);
    private @Nullable InetSocketAddress healthAddress;
    private @Nullable InetSocketAddress metricsAddress;
    private @Nullable Tls tls;
    private Supplier<ClusterObjects> objects = () -> ClusterObjects.NONE;
    private @Nullable Supplier<ClusterWatch.Status> state;
    private int parallelism = 16;

    private Builder(String cluster, CapacityEstimator estimator) {
      this.cluster = cluster;
      this.estimator = estimator;
    }

    /** Sets where gRPC listens; by default on loopback, at {@link #DEFAULT_PORT}. */
    public Builder address(InetSocketAddress value) {
      address = value;
      return this;
    }

    /** Sets where {@code /healthz} and {@code /readyz} are served; by default nowhere. */
    public Builder healthAddress(@Nullable InetSocketAddress value) {
      healthAddress = value;
      return this;
    }

    /** Sets where {@code /metrics} is served; by default nowhere. It may be the probes' address. */
    public Builder metricsAddress(@Nullable InetSocketAddress value) {
      metricsAddress = value;
      return this;
    }

    /**
     * Applies the cluster's LimitRanges and PriorityClasses to each request, as its API server
     * will.
     *
     * @param current called for each request; usually {@code mirror::objects}
     */
    public Builder admittingBy(Supplier<ClusterObjects> current) {
      objects = current;
      return this;
    }

    /**
     * Shows a live state's age and gaps in {@code /readyz}, gRPC health and the metrics. The server
     * is not ready while the state is stale, but still answers those who ask.
     *
     * @param status called from any thread, several times a second; usually {@code watch::status}
     */
    public Builder reportingOn(Supplier<ClusterWatch.Status> status) {
      state = status;
      return this;
    }

    /** Makes gRPC require TLS 1.3; by default it is plain text. */
    public Builder tls(@Nullable Tls value) {
      tls = value;
      return this;
    }

    /**
     * Sets how many requests are worked on at once; by default 16.
     *
     * @throws IllegalArgumentException if it is below 1
     */
    public Builder parallelism(int value) {
      if (value < 1) {
        throw new IllegalArgumentException("parallelism must be 1 or more, but is " + value);
      }
      parallelism = value;
      return this;
    }

    /**
     * Starts the probes and the metrics.
     *
     * @throws IOException if an address cannot be bound
     */
    public EstimatorServer start() throws IOException {
      return new EstimatorServer(this);
    }
  }
}
