package dev.headroom.service;

import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Workload;
import dev.headroom.estimator.fleet.CapacityEstimator;
import dev.headroom.estimator.fleet.EstimateException;
import dev.headroom.service.internal.WireWriter;
import dev.headroom.service.internal.pb.EstimatorGrpc;
import dev.headroom.service.internal.pb.MaxAvailableComponentSetsRequest;
import dev.headroom.service.internal.pb.MaxAvailableReplicasRequest;
import dev.headroom.service.internal.pb.UnschedulableReplicasRequest;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/**
 * A client of one cluster's estimator server, Headroom's or Karmada's of any release. Thread-safe.
 * It connects on first use and again after a failure; a failed call throws {@link
 * EstimateException}.
 */
public final class RemoteEstimator implements CapacityEstimator, AutoCloseable {
  private final String cluster;
  private final String address;
  private final ManagedChannel channel;

  private RemoteEstimator(
      String cluster, String host, int port, UnaryOperator<NettyChannelBuilder> security) {
    this.cluster = cluster;
    this.address = host + ":" + port;
    this.channel = security.apply(NettyChannelBuilder.forAddress(host, port)).build();
  }

  /** Returns a client that speaks in plain text. */
  public static RemoteEstimator plaintext(String cluster, String host, int port) {
    return new RemoteEstimator(cluster, host, port, NettyChannelBuilder::usePlaintext);
  }

  /** Returns a client that speaks TLS. */
  public static RemoteEstimator secure(String cluster, String host, int port, Tls tls) {
    return new RemoteEstimator(cluster, host, port, channel -> channel.sslContext(tls.forClient()));
  }

  /** Names a pod's rules that the protocol has no field for, and that a server cannot count. */
  public static List<String> unsentRules(Pod pod) {
    PodSpec spec = pod.spec();
    List<String> rules = new ArrayList<>();
    if (!spec.podAffinity().isEmpty() || !spec.podAntiAffinity().isEmpty()) {
      rules.add("pod affinity");
    }
    if (spec.spreadConstraints().stream().anyMatch(SpreadConstraint::required)) {
      rules.add("topology spread");
    }
    if (!spec.hostPorts().isEmpty()) {
      rules.add("host ports");
    }
    if (!spec.volumes().isEmpty()) {
      rules.add("volumes");
    }
    if (!pod.nodeName().isEmpty()) {
      rules.add("nodeName");
    }
    return List.copyOf(rules);
  }

  @Override
  public int maxReplicas(Pod pod, List<Workload> assumed, Duration timeLeft) {
    MaxAvailableReplicasRequest request = WireWriter.replicas(cluster, pod, assumed);
    return call(timeLeft, stub -> stub.maxAvailableReplicas(request).getMaxReplicas());
  }

  @Override
  public int maxSets(List<Workload> components, List<Workload> assumed, Duration timeLeft) {
    MaxAvailableComponentSetsRequest request = WireWriter.sets(cluster, components, assumed);
    return call(timeLeft, stub -> stub.maxAvailableComponentSets(request).getMaxSets());
  }

  @Override
  public int unschedulableReplicas(
      String namespace, Owner workload, Duration threshold, Duration timeLeft) {
    UnschedulableReplicasRequest request =
        WireWriter.unschedulable(cluster, namespace, workload, threshold);
    return call(
        timeLeft, stub -> stub.getUnschedulableReplicas(request).getUnschedulableReplicas());
  }

  private int call(Duration timeLeft, ToIntFunction<EstimatorGrpc.EstimatorBlockingStub> method) {
    try {
      return method.applyAsInt(EstimatorGrpc.newBlockingStub(channel).withDeadlineAfter(timeLeft));
    } catch (StatusRuntimeException e) {
      Status status = e.getStatus();
      String message = address + ": " + status.getCode() + ": " + describe(status);
      if (status.getCode() == Status.Code.NOT_FOUND) {
        throw new NoSuchElementException(message, e);
      }
      throw new EstimateException(message, e);
    }
  }

  /** For a transport's failure, gRPC's own description is only "io exception". */
  private static String describe(Status status) {
    if (status.getCode() == Status.Code.DEADLINE_EXCEEDED) {
      return "no answer in time";
    }
    Throwable cause = status.getCause();
    return cause != null && cause.getMessage() != null
        ? cause.getMessage()
        : String.valueOf(status.getDescription());
  }

  /** Closes the connection, and fails the calls that are under way. */
  @Override
  public void close() {
    channel.shutdownNow();
  }
}
