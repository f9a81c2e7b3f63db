package dev.headroom.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.fleet.Availability;
import dev.headroom.estimator.fleet.CapacityEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.estimator.fleet.Demand;
import dev.headroom.estimator.fleet.Fleet;
import dev.headroom.estimator.fleet.Member;
import dev.headroom.estimator.fleet.ResourceSummary;
import dev.headroom.service.internal.Recordings;
import dev.headroom.service.internal.Shop;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A fleet of three real servers, of which one is dead and one hangs. */
class FallbackTest {
  private static final Duration DEADLINE = Duration.ofSeconds(2);
  private static final Workload WEB = Workload.of(Recordings.WEB, 2);

  @AutoClose private final Loopback loopback = new Loopback();

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private final CompletableFuture<Integer> never = new CompletableFuture<>();
  private final List<Member> members = new ArrayList<>();

  @BeforeEach
  void startServers() throws IOException {
    CapacityEstimator hanging =
        new CapacityEstimator() {
          @Override
          public int maxReplicas(Pod pod, List<Workload> assumed, Duration timeLeft) {
            return never.join();
          }

          @Override
          public int maxSets(List<Workload> components, List<Workload> assumed, Duration timeLeft) {
            return never.join();
          }
        };
    ResourceSummary summary = ClusterMirror.of(Shop.CLUSTER).summary();
    for (String name : List.of("hanging", "dead", "well")) {
      EstimatorServer server =
          loopback.start(
              EstimatorServer.builder(name, name.equals("hanging") ? hanging : Loopback.shop()));
      RemoteEstimator client = loopback.client(name, server.open());
      if (!name.equals("hanging")) {
        // This loads the classes and connects, so that the deadline is spent on the calls alone.
        client.maxSets(List.of(WEB), List.of(), Loopback.PATIENCE);
      }
      if (name.equals("dead")) {
        server.close();
      }
      members.add(Member.of(name, summary).withAccurate(client));
    }
  }

  @AfterEach
  void letGo() {
    never.complete(0);
  }

  @Test
  void onlyTheFailedClustersFallBackForReplicas() {
    check(Demand.replicasOf(WEB), 24, 12);
  }

  @Test
  void onlyTheFailedClustersFallBackForSets() {
    check(Demand.setsOf(List.of(WEB)), 12, 6);
  }

  /** The hanging server answers only after the test, so returning at all shows the deadline. */
  private void check(Demand demand, int general, int accurate) {
    List<Availability> all = Fleet.of(members, threads, DEADLINE).available(demand);
    assertThat(all).extracting(Availability::count).containsExactly(general, general, accurate);
    assertThat(all)
        .extracting(Availability::source)
        .containsExactly("summary", "summary", "accurate");
    assertThat(all.get(0).errors().get("accurate")).contains("no answer");
    assertThat(all.get(1).errors().get("accurate")).contains("UNAVAILABLE");
    assertThat(all.get(2).errors()).isEmpty();
  }

  @Test
  void aTotalFailureLogsOneLine() {
    Fleet fleet = Fleet.of(members.subList(0, 2), threads, Duration.ofMillis(100));
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    PrintStream original = System.err;
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      fleet.available(Demand.replicasOf(WEB));
    } finally {
      System.setErr(original);
    }
    assertThat(log.toString(UTF_8).lines().filter(line -> line.contains("Fleet")))
        .singleElement()
        .asString()
        .contains("2 of 2 estimators failed");
  }
}
