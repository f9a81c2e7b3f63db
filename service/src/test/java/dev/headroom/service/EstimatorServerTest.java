package dev.headroom.service;

import static dev.headroom.service.Loopback.ANY_PORT;
import static dev.headroom.service.Loopback.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.headroom.core.Cluster;
import dev.headroom.core.Features;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.CapacityEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.ClusterWatch;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.service.internal.EstimatorService;
import dev.headroom.service.internal.Recordings;
import dev.headroom.service.internal.Shop;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EstimatorServerTest {
  private static final String SERVICE =
      "github.com.karmada_io.karmada.pkg.estimator.service.Estimator";
  private static final String REPLICAS = "MaxAvailableReplicas";

  @AutoClose private final Loopback loopback = new Loopback();

  private int open(CapacityEstimator estimator) throws IOException {
    return loopback.start(EstimatorServer.builder("m1", estimator)).open();
  }

  /** Sends bytes to Karmada's path for a method, and returns the reply in hex. */
  private static String call(ManagedChannel channel, String method, ByteString request) {
    MethodDescriptor<ByteString, ByteString> raw =
        MethodDescriptor.newBuilder(EstimatorService.RAW, EstimatorService.RAW)
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName(SERVICE + "/" + method)
            .build();
    return HexFormat.of()
        .formatHex(
            ClientCalls.blockingUnaryCall(channel, raw, CallOptions.DEFAULT, request)
                .toByteArray());
  }

  private static HttpResponse<String> get(OptionalInt port, String path) throws Exception {
    URI uri = URI.create("http://127.0.0.1:" + port.orElseThrow() + path);
    return HttpClient.newHttpClient()
        .send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
  }

  @Test
  void answersOldAndNewClients() throws IOException {
    ManagedChannel channel = loopback.channel(open(Loopback.shop()));
    assertThat(call(channel, REPLICAS, Recordings.INLINE_REPLICAS)).isEqualTo("080c");
    assertThat(call(channel, REPLICAS, Recordings.BYTES_REPLICAS)).isEqualTo("080a");
    assertThat(call(channel, "MaxAvailableComponentSets", Recordings.INLINE_SETS))
        .isEqualTo("0805");
    assertThat(call(channel, "MaxAvailableComponentSets", Recordings.BYTES_SETS)).isEqualTo("0805");
    assertThat(call(channel, "GetUnschedulableReplicas", Recordings.UNSCHEDULABLE))
        .isEqualTo("0801");
  }

  @Test
  void refusesBadRequestsClearlyAndGoesOn() throws IOException {
    int port = open(Loopback.shop());
    ManagedChannel channel = loopback.channel(port);
    assertThatThrownBy(() -> call(channel, REPLICAS, Recordings.hex("0a026d32")))
        .hasMessage("INVALID_ARGUMENT: cluster name does not match, got: m2, desire: m1");
    assertThatThrownBy(() -> call(channel, REPLICAS, Recordings.hex("ffffff")))
        .hasMessageStartingWith("INVALID_ARGUMENT: request: undecodable bytes");
    assertThatThrownBy(() -> call(channel, REPLICAS, ByteString.copyFrom(new byte[(4 << 20) + 1])))
        .hasMessageStartingWith("RESOURCE_EXHAUSTED")
        .hasMessageContaining("4194304");
    assertThatThrownBy(
            () -> call(channel, "GetUnschedulableReplicas", Recordings.BYTES_NO_REQUIREMENTS))
        .hasMessage("INVALID_ARGUMENT: resource is missing");
    assertThatThrownBy(
            () ->
                loopback
                    .client("x".repeat(100_000), port)
                    .maxReplicas(Recordings.DB, List.of(), PATIENCE))
        .hasMessageContaining("INVALID_ARGUMENT: cluster name does not match");
    assertThatThrownBy(
            () ->
                loopback
                    .client("m1", port)
                    .unschedulableReplicas(
                        "shop", new Owner("Deployment", "nope"), Duration.ZERO, PATIENCE))
        .isInstanceOf(NoSuchElementException.class)
        .hasMessageEndingWith("NOT_FOUND: Deployment shop/nope not found");
    assertThat(call(channel, REPLICAS, Recordings.INLINE_REPLICAS)).isEqualTo("080c");
  }

  @Test
  void comparesTolerationsOnlyWhereTheMemberHasTheGate() throws IOException {
    Node node =
        Node.builder("n").allocatable("cpu", "8").taint(Taint.noSchedule("sla", "950")).build();
    Pod pod =
        Pod.builder("p")
            .requests("cpu", "1")
            .editSpec(
                spec -> spec.tolerate(new Toleration("sla", "900", null, Toleration.Comparison.GT)))
            .build();
    for (boolean on : new boolean[] {true, false}) {
      Features features = new Features(35, Map.of("TaintTolerationComparisonOperators", on));
      ClusterMirror mirror = ClusterMirror.of(Cluster.of(List.of(node), List.of(), features));
      EstimatorServer.Builder server =
          EstimatorServer.builder("m1", AccurateEstimator.of(mirror)).admittingBy(mirror::objects);
      RemoteEstimator client = loopback.client("m1", loopback.start(server).open());
      assertThat(client.maxReplicas(pod, List.of(), PATIENCE)).isEqualTo(on ? 8 : 0);
    }
  }

  @Test
  void appliesTheClustersDefaultsAndChargesLimitQuotasWithTheRequests() throws IOException {
    String policies =
        """
        kind: LimitRange
        metadata: {name: defaults, namespace: shop}
        spec: {limits: [{type: Container, default: {cpu: 9, memory: 4Gi}}]}
        ---
        kind: ResourceQuota
        metadata: {name: team, namespace: capped}
        spec: {hard: {limits.cpu: 3, requests.memory: 1Gi}}
        """;
    ClusterMirror mirror = ClusterMirror.of(Shop.CLUSTER);
    mirror.setObjects(
        KubernetesReader.readCluster(List.of(Input.ofText("policies", policies))).objects());
    mirror.publish();
    EstimatorServer.Builder server =
        EstimatorServer.builder("m1", AccurateEstimator.of(mirror)).admittingBy(mirror::objects);
    RemoteEstimator client = loopback.client("m1", loopback.start(server).open());
    assertThat(client.maxReplicas(Recordings.DB, List.of(), PATIENCE)).isEqualTo(3);
    assertThat(
            client.maxReplicas(
                Recordings.DB.toBuilder().namespace("capped").build(), List.of(), PATIENCE))
        .isEqualTo(1);
    assertThat(
            client.maxReplicas(
                Recordings.DB.toBuilder().namespace("").build(), List.of(), PATIENCE))
        .isEqualTo(6);
  }

  @Test
  void passesTheDeadlineOn() throws IOException {
    RemoteEstimator client =
        loopback.client("m1", open((pod, assumed, left) -> (int) left.toSeconds()));
    assertThat(client.maxReplicas(Recordings.DB, List.of(), Duration.ofSeconds(25)))
        .isBetween(1, 24);
  }

  @Test
  void isAliveAtOnceButReadyOnlyOnceOpen() throws Exception {
    EstimatorServer server =
        loopback.start(EstimatorServer.builder("m1", Loopback.shop()).healthAddress(ANY_PORT));
    assertThat(get(server.healthPort(), "/healthz").body()).isEqualTo("ok");
    assertThat(get(server.healthPort(), "/readyz").statusCode()).isEqualTo(503);
    assertThat(get(server.healthPort(), "/metrics").statusCode()).isEqualTo(404);
    ManagedChannel channel = loopback.channel(server.open());
    assertThat(get(server.healthPort(), "/readyz").statusCode()).isEqualTo(200);
    for (String service : List.of("", SERVICE)) {
      HealthCheckRequest check = HealthCheckRequest.newBuilder().setService(service).build();
      assertThat(HealthGrpc.newBlockingStub(channel).check(check).getStatus())
          .isEqualTo(ServingStatus.SERVING);
    }
  }

  @Test
  void countsRequestsUnderKarmadasNames() throws Exception {
    EstimatorServer server =
        loopback.start(EstimatorServer.builder("m1", Loopback.shop()).metricsAddress(ANY_PORT));
    ManagedChannel channel = loopback.channel(server.open());
    call(channel, REPLICAS, Recordings.INLINE_REPLICAS);
    call(channel, REPLICAS, Recordings.BYTES_REPLICAS);
    assertThatThrownBy(() -> call(channel, REPLICAS, ByteString.EMPTY))
        .isInstanceOf(StatusRuntimeException.class);
    assertThat(get(server.metricsPort(), "/metrics").body())
        .contains(
            "karmada_scheduler_estimator_estimating_request_total{result=\"success\",type=\"MaxAvailableReplicas\"} 2.0",
            "karmada_scheduler_estimator_estimating_request_total{result=\"error\",type=\"MaxAvailableReplicas\"} 1.0",
            "karmada_scheduler_estimator_estimating_algorithm_duration_seconds_count{result=\"success\",step=\"Total\",type=\"MaxAvailableReplicas\"} 2",
            "karmada_build_info{");
    call(channel, "MaxAvailableComponentSets", Recordings.BYTES_SETS);
    call(channel, "GetUnschedulableReplicas", Recordings.UNSCHEDULABLE);
    assertThat(get(server.metricsPort(), "/metrics").body())
        .contains(
            "_extension_point_duration_seconds_count{estimating_plugin_extension_point=\"estimate_replicas\"} 2",
            "_execution_duration_seconds_count{estimating_plugin=\"NodeResourceEstimator\",estimating_plugin_extension_point=\"estimate_components\"} 1",
            "_count{result=\"success\",step=\"GetWorkloadUnschedulablePods\",type=\"GetUnschedulableReplicas\"} 1",
            "go_version=\"java" + System.getProperty("java.version"))
        .doesNotContain("headroom_cluster_state");
  }

  @Test
  void showsAStateThatIsPartialOrStale() throws Exception {
    var state =
        new AtomicReference<>(new ClusterWatch.Status(true, Duration.ZERO, List.of("services"), 2));
    EstimatorServer server =
        loopback.start(
            EstimatorServer.builder("m1", Loopback.shop())
                .healthAddress(ANY_PORT)
                .metricsAddress(ANY_PORT)
                .reportingOn(state::get));
    ManagedChannel channel = loopback.channel(server.open());
    HttpResponse<String> partial = get(server.healthPort(), "/readyz");
    assertThat(partial.statusCode()).isEqualTo(200);
    assertThat(partial.body().lines())
        .containsExactly(
            "ok", "partial: cannot watch services", "partial: objects not fully decoded: 2");
    assertThat(get(server.metricsPort(), "/metrics").body())
        .contains("state_stale 0.0", "state_refused_kinds 1.0", "state_undecodable_objects 2.0");

    var verdicts =
        HealthGrpc.newBlockingStub(channel).watch(HealthCheckRequest.getDefaultInstance());
    assertThat(verdicts.next().getStatus()).isEqualTo(ServingStatus.SERVING);
    state.set(new ClusterWatch.Status(false, Duration.ofSeconds(140), List.of(), 0));
    assertThat(verdicts.next().getStatus()).isEqualTo(ServingStatus.NOT_SERVING);
    HttpResponse<String> stale = get(server.healthPort(), "/readyz");
    assertThat(stale.statusCode()).isEqualTo(503);
    assertThat(stale.body()).isEqualTo("stale: the state is 140 s old");
    assertThat(get(server.healthPort(), "/healthz").statusCode()).isEqualTo(200);
    assertThat(get(server.metricsPort(), "/metrics").body())
        .contains("headroom_cluster_state_stale 1.0", "headroom_cluster_state_age_seconds 140.0");
    assertThat(call(channel, REPLICAS, Recordings.INLINE_REPLICAS)).isEqualTo("080c");
    channel.shutdownNow();
  }

  @Test
  void describesItselfByReflection() throws Exception {
    var call =
        ServerReflectionGrpc.newBlockingV2Stub(loopback.channel(open(Loopback.shop())))
            .serverReflectionInfo();
    call.write(ServerReflectionRequest.newBuilder().setFileContainingSymbol(SERVICE).build());
    assertThat(call.read().getFileDescriptorResponse().getFileDescriptorProtoCount()).isEqualTo(3);
    call.halfClose();
  }

  @Test
  void finishesTheCallsUnderWayWhenItCloses() throws Exception {
    CompletableFuture<Void> started = new CompletableFuture<>();
    CompletableFuture<Integer> answer = new CompletableFuture<>();
    CapacityEstimator slow = (pod, assumed, left) -> started.complete(null) ? answer.join() : 0;
    EstimatorServer server =
        loopback.start(EstimatorServer.builder("m1", slow).healthAddress(ANY_PORT));
    ManagedChannel channel = loopback.channel(server.open());
    Executor fresh = task -> new Thread(task).start();
    Future<String> reply =
        CompletableFuture.supplyAsync(
            () -> call(channel, REPLICAS, Recordings.INLINE_REPLICAS), fresh);
    started.join();
    Future<Void> closed = CompletableFuture.runAsync(server::close, fresh);
    while (get(server.healthPort(), "/readyz").statusCode() == 200) {
      Thread.onSpinWait();
    }
    answer.complete(7);
    assertThat(reply.get()).isEqualTo("0807");
    closed.get();
    assertThatThrownBy(() -> call(channel, REPLICAS, Recordings.INLINE_REPLICAS))
        .extracting(failure -> Status.fromThrowable(failure).getCode())
        .isEqualTo(Status.Code.UNAVAILABLE);
  }

  @Test
  void namesAnAddressThatIsTaken() throws IOException {
    InetSocketAddress taken = new InetSocketAddress("127.0.0.1", open(Loopback.shop()));
    try (EstimatorServer second =
        EstimatorServer.builder("m1", Loopback.shop()).address(taken).start()) {
      assertThatThrownBy(second::open)
          .hasMessageStartingWith("cannot listen on 127.0.0.1:" + taken.getPort());
    }
  }
}
