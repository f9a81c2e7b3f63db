package dev.headroom.service;

import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.CapacityEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.service.internal.Shop;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** Servers and clients on free loopback ports, which are all closed together. */
final class Loopback implements AutoCloseable {
  static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);
  static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Deque<Runnable> closers = new ArrayDeque<>();

  static CapacityEstimator shop() {
    return AccurateEstimator.of(ClusterMirror.of(Shop.CLUSTER));
  }

  EstimatorServer start(EstimatorServer.Builder builder) throws IOException {
    EstimatorServer server = builder.address(ANY_PORT).start();
    closers.push(server::close);
    return server;
  }

  RemoteEstimator client(String cluster, int port) {
    return keep(RemoteEstimator.plaintext(cluster, "127.0.0.1", port));
  }

  RemoteEstimator keep(RemoteEstimator client) {
    closers.push(client::close);
    return client;
  }

  ManagedChannel channel(int port) {
    ManagedChannel channel =
        ManagedChannelBuilder.forAddress("127.0.0.1", port).usePlaintext().build();
    closers.push(channel::shutdownNow);
    return channel;
  }

  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }
}
