package dev.headroom.service.internal;

import dev.headroom.kubernetes.ClusterWatch;
import dev.headroom.service.internal.HttpPages.Page;
import dev.headroom.service.internal.pb.EstimatorGrpc;
import io.grpc.BindableService;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.protobuf.services.HealthStatusManager;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Tells {@code /readyz} and gRPC's health service whether answers can be trusted. Thread-safe. */
public final class Readiness implements AutoCloseable {
  private static final long POLL_MILLIS = 200;

  private final Supplier<ClusterWatch.Status> state;
  private final HealthStatusManager health = new HealthStatusManager();

  /** gRPC's health service has no way to ask, so it is told. */
  private final ScheduledExecutorService poller =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "headroom-health"));

  private volatile boolean open;

  public Readiness(Supplier<ClusterWatch.Status> state) {
    this.state = state;
  }

  public BindableService grpcService() {
    return health.getHealthService();
  }

  /** Notes that calls are taken. */
  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the poller.
  public void open() {
    tellGrpc();
    poller.scheduleWithFixedDelay(this::tellGrpc, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    open = true;
  }

  private void tellGrpc() {
    ServingStatus status =
        state.get().current() ? ServingStatus.SERVING : ServingStatus.NOT_SERVING;
    health.setStatus(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, status);
    health.setStatus(EstimatorGrpc.SERVICE_NAME, status);
  }

  /** A state that is only partial passes, or one broken API group would stop every replica. */
  public Page page() {
    if (!open) {
      return Page.text(503, "not ready");
    }
    ClusterWatch.Status now = state.get();
    StringBuilder text =
        new StringBuilder(
            now.current() ? "ok" : "stale: the state is " + now.age().toSeconds() + " s old");
    if (!now.refusedKinds().isEmpty()) {
      text.append("\npartial: cannot watch ").append(String.join(", ", now.refusedKinds()));
    }
    if (now.undecodableObjects() > 0) {
      text.append("\npartial: objects not fully decoded: ").append(now.undecodableObjects());
    }
    return Page.text(now.current() ? 200 : 503, text.toString());
  }

  @Override
  public void close() {
    open = false;
    poller.shutdownNow();
    health.enterTerminalState();
  }
}
