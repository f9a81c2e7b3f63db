package dev.headroom.service.internal;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.fleet.CapacityEstimator;
import dev.headroom.estimator.fleet.EstimateException;
import dev.headroom.service.internal.pb.AssumedWorkload;
import dev.headroom.service.internal.pb.EstimatorGrpc;
import dev.headroom.service.internal.pb.MaxAvailableComponentSetsRequest;
import dev.headroom.service.internal.pb.MaxAvailableComponentSetsResponse;
import dev.headroom.service.internal.pb.MaxAvailableReplicasRequest;
import dev.headroom.service.internal.pb.MaxAvailableReplicasResponse;
import dev.headroom.service.internal.pb.ObjectReference;
import dev.headroom.service.internal.pb.UnschedulableReplicasRequest;
import dev.headroom.service.internal.pb.UnschedulableReplicasResponse;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.MethodDescriptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The three RPCs, answered by one estimator. Every failure becomes a status with its cause. */
public final class EstimatorService {
  private static final Logger LOG = LoggerFactory.getLogger(EstimatorService.class);

  /** A call without a deadline must not hold a thread for ever. */
  private static final Duration LONGEST_CALL = Duration.ofSeconds(30);

  /** Descriptions quote the request and travel in a header, whose size clients limit. */
  private static final int LONGEST_DESCRIPTION = 500;

  /** Requests arrive raw, since gRPC's own parser would answer bad bytes with a bare UNKNOWN. */
  public static final MethodDescriptor.Marshaller<ByteString> RAW =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(ByteString value) {
          return value.newInput();
        }

        @Override
        public ByteString parse(InputStream stream) {
          try {
            return ByteString.readFrom(stream);
          } catch (IOException e) {
            throw Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asRuntimeException();
          }
        }
      };

  private final String cluster;
  private final CapacityEstimator estimator;
  private final WireAdmission admission;
  private final Metrics metrics;

  public EstimatorService(
      String cluster,
      CapacityEstimator estimator,
      Supplier<ClusterObjects> objects,
      Metrics metrics) {
    this.cluster = cluster;
    this.estimator = estimator;
    this.admission = new WireAdmission(objects);
    this.metrics = metrics;
  }

  public ServerServiceDefinition definition() {
    List<ServerMethodDefinition<?, ?>> methods =
        List.of(
            unary(EstimatorGrpc.getMaxAvailableReplicasMethod(), this::maxReplicas),
            unary(EstimatorGrpc.getMaxAvailableComponentSetsMethod(), this::maxSets),
            unary(EstimatorGrpc.getGetUnschedulableReplicasMethod(), this::unschedulable));
    ServiceDescriptor.Builder descriptor =
        ServiceDescriptor.newBuilder(EstimatorGrpc.SERVICE_NAME)
            .setSchemaDescriptor(EstimatorGrpc.getServiceDescriptor().getSchemaDescriptor());
    methods.forEach(method -> descriptor.addMethod(method.getMethodDescriptor()));
    ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(descriptor.build());
    methods.forEach(service::addMethod);
    return ServerInterceptors.intercept(service.build(), new ObjectHeader());
  }

  MaxAvailableReplicasResponse maxReplicas(ByteString bytes) {
    MaxAvailableReplicasRequest request =
        WireReader.parse("request", MaxAvailableReplicasRequest.parser(), bytes);
    checkCluster(request.getCluster());
    Pod pod = WireReader.pod(request.getReplicaRequirements());
    int replicas =
        estimate(
            "estimate_replicas",
            List.of(Workload.of(pod, 1)),
            request.getAssumedWorkloadsList(),
            (asked, assumed) ->
                estimator.maxReplicas(asked.get(0).template(), assumed, timeLeft()));
    return MaxAvailableReplicasResponse.newBuilder().setMaxReplicas(replicas).build();
  }

  MaxAvailableComponentSetsResponse maxSets(ByteString bytes) {
    MaxAvailableComponentSetsRequest request =
        WireReader.parse("request", MaxAvailableComponentSetsRequest.parser(), bytes);
    checkCluster(request.getCluster());
    int sets =
        estimate(
            "estimate_components",
            WireReader.components(request.getNamespace(), request.getComponentsList()),
            request.getAssumedWorkloadsList(),
            (asked, assumed) -> estimator.maxSets(asked, assumed, timeLeft()));
    return MaxAvailableComponentSetsResponse.newBuilder().setMaxSets(sets).build();
  }

  UnschedulableReplicasResponse unschedulable(ByteString bytes) {
    UnschedulableReplicasRequest request =
        WireReader.parse("request", UnschedulableReplicasRequest.parser(), bytes);
    checkCluster(request.getCluster());
    if (!request.hasResource()) {
      throw new IllegalArgumentException("resource is missing");
    }
    ObjectReference workload = request.getResource();
    int replicas =
        metrics.step(
            "GetUnschedulableReplicas",
            "GetWorkloadUnschedulablePods",
            () ->
                estimator.unschedulableReplicas(
                    workload.getNamespace(),
                    new Owner(workload.getKind(), workload.getName()),
                    Duration.ofNanos(request.getUnschedulableThreshold()),
                    timeLeft()));
    LOG.debug("{} unschedulable replicas of {}", replicas, ObjectHeader.current());
    return UnschedulableReplicasResponse.newBuilder().setUnschedulableReplicas(replicas).build();
  }

  private int estimate(
      String point,
      List<Workload> asked,
      List<AssumedWorkload> sent,
      ToIntBiFunction<List<Workload>, List<Workload>> count) {
    record Admitted(List<Workload> asked, List<Workload> assumed) {}
    List<Workload> assumed = WireReader.assumed(sent);
    int answer =
        metrics.estimate(
            point,
            () -> new Admitted(admission.admit(asked), admission.admit(assumed)),
            admitted -> count.applyAsInt(admitted.asked(), admitted.assumed()));
    LOG.debug("room for {} of {}", answer, ObjectHeader.current());
    return answer;
  }

  private void checkCluster(String asked) {
    if (!asked.equals(cluster)) {
      throw new IllegalArgumentException(
          "cluster name does not match, got: " + asked + ", desire: " + cluster);
    }
  }

  private static Duration timeLeft() {
    Deadline deadline = Context.current().getDeadline();
    long longest = LONGEST_CALL.toNanos();
    return Duration.ofNanos(
        deadline == null
            ? longest
            : Math.min(longest, deadline.timeRemaining(TimeUnit.NANOSECONDS)));
  }

  private <R> ServerMethodDefinition<ByteString, R> unary(
      MethodDescriptor<?, R> method, Function<ByteString, R> handler) {
    String name = requireNonNull(method.getBareMethodName());
    metrics.declare(name);
    return ServerMethodDefinition.create(
        method.toBuilder(RAW, method.getResponseMarshaller()).build(),
        ServerCalls.asyncUnaryCall(
            (ByteString request, StreamObserver<R> reply) -> {
              R response;
              try {
                response = metrics.request(name, () -> handler.apply(request));
              } catch (RuntimeException e) {
                reply.onError(report(name, e).asRuntimeException());
                return;
              }
              reply.onNext(response);
              reply.onCompleted();
            }));
  }

  private static Status report(String method, RuntimeException failure) {
    String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    String description =
        message
            .substring(0, Math.min(message.length(), LONGEST_DESCRIPTION))
            .replaceAll("\\p{Cc}", " ");
    Status status = statusOf(failure).withDescription(description);
    if (status.getCode() == Status.Code.INTERNAL) {
      LOG.error("{} failed", method, failure);
    } else {
      LOG.info("{}: {}: {}", method, status.getCode(), description);
    }
    return status;
  }

  private static Status statusOf(RuntimeException failure) {
    if (failure instanceof IllegalArgumentException) {
      return Status.INVALID_ARGUMENT;
    }
    if (failure instanceof NoSuchElementException) {
      return Status.NOT_FOUND;
    }
    if (failure instanceof EstimateException || failure instanceof CancellationException) {
      return failure.getCause() instanceof TimeoutException
          ? Status.DEADLINE_EXCEEDED
          : Status.UNAVAILABLE;
    }
    return Status.INTERNAL;
  }
}
