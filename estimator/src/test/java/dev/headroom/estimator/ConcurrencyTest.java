package dev.headroom.estimator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.Workload;
import dev.headroom.estimator.binpacking.BinpackingEstimator;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaledown.ScaleDownPlanner;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.FilterPlugin;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConcurrencyTest {
  private static final int VERSIONS = 150;
  private static final int READERS = 6;

  private record Published(int version, ClusterSnapshot branch) {}

  private record Answer(int version, int question, ReplicaEstimate estimate) {}

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void readersOnBranchesAgreeWithASerialReplayOfTheWriter(long seed) throws Exception {
    RandomCluster random = new RandomCluster(seed);
    Cluster cluster = random.cluster(12);
    List<Pod> questions = Stream.generate(random::pod).limit(5).toList();
    List<Consumer<ClusterSnapshot>> changes =
        Stream.generate(() -> change(random)).limit(VERSIONS).toList();
    ReplicaEstimator estimator = new ReplicaEstimator(PredicateChecker.standard());
    ClusterSnapshot live = DeltaClusterSnapshot.of(cluster);
    AtomicReference<Published> published = new AtomicReference<>(new Published(0, live.branch()));
    Semaphore answered = new Semaphore(0);
    Callable<List<Answer>> reader =
        () -> {
          List<Answer> answers = new ArrayList<>();
          for (int question = 0;
              published.get().version() < VERSIONS;
              question = (question + 1) % questions.size()) {
            Published seen = published.get();
            answers.add(
                new Answer(
                    seen.version(),
                    question,
                    estimator.estimate(seen.branch().branch(), questions.get(question))));
            answered.release();
            Thread.yield();
          }
          return answers;
        };

    ExecutorService threads = Executors.newFixedThreadPool(READERS);
    List<Future<List<Answer>>> readers =
        Stream.generate(() -> threads.submit(reader)).limit(READERS).toList();
    try {
      for (int version = 1; version <= VERSIONS; version++) {
        answered.drainPermits();
        assertThat(answered.tryAcquire(READERS, 1, TimeUnit.MINUTES)).isTrue();
        changes.get(version - 1).accept(live);
        published.set(new Published(version, live.branch()));
      }
    } finally {
      published.set(new Published(VERSIONS, live.branch()));
      threads.shutdown();
    }

    ClusterSnapshot serial = DeltaClusterSnapshot.of(cluster);
    List<List<ReplicaEstimate>> expected = new ArrayList<>();
    for (int version = 0; version <= VERSIONS; version++) {
      expected.add(questions.stream().map(pod -> estimator.estimate(serial, pod)).toList());
      if (version < VERSIONS) {
        changes.get(version).accept(serial);
      }
    }
    for (Future<List<Answer>> answers : readers) {
      assertThat(answers.get())
          .allSatisfy(
              answer ->
                  assertThat(answer.estimate())
                      .isEqualTo(expected.get(answer.version()).get(answer.question())));
    }
  }

  private static Consumer<ClusterSnapshot> change(RandomCluster random) {
    int kind = random.between(0, 9);
    int index = random.between(0, 100);
    Pod pod = random.pod();
    Node node = random.node();
    return snapshot -> {
      NodeInfo some = snapshot.nodes().get(index % snapshot.nodeCount());
      if (kind == 0) {
        snapshot.removeNode(some.name());
        snapshot.addNode(node);
      } else if (kind < 5 && some.podCount() > 0) {
        snapshot.removePod(some.pods().get(0).namespace(), some.pods().get(0).name());
      } else {
        snapshot.forceAddPod(pod, some.name());
      }
    };
  }

  static Stream<Named<BiConsumer<PredicateChecker, ClusterSnapshot>>> questions() {
    Pod pod = Pod.builder("probe").build();
    return Stream.of(
        Named.of(
            "replicas",
            (checker, snapshot) -> new ReplicaEstimator(checker).estimate(snapshot, pod)),
        Named.of(
            "binpacking",
            (checker, snapshot) ->
                new BinpackingEstimator(checker)
                    .estimate(
                        snapshot,
                        Workload.of(pod, 500).pods(),
                        NodeTemplate.of(Node.builder("new").build()))),
        Named.of(
            "scale-down",
            (checker, snapshot) ->
                new ScaleDownPlanner(checker).plan(snapshot, ScaleDownRequest.builder().build())),
        Named.of(
            "outage",
            (checker, snapshot) -> new OutageSimulator(checker).each(snapshot, Labels.HOSTNAME)));
  }

  @ParameterizedTest
  @MethodSource("questions")
  void anInterruptEndsAQuestionAndLeavesTheSnapshotAsItWas(
      BiConsumer<PredicateChecker, ClusterSnapshot> question) {
    ClusterSnapshot snapshot = new DeltaClusterSnapshot();
    Pod running = Pod.builder("web").controller(new Owner("ReplicaSet", "web")).build();
    IntStream.range(0, 50)
        .forEach(
            i ->
                snapshot.addNode(
                    Node.builder("n" + i).build(), List.of(running.named("web-" + i))));
    List<Object> before = Questions.stateOf(snapshot, running);
    AtomicInteger calls = new AtomicInteger();
    FilterPlugin interrupting =
        TestCheckers.plugin(
            "Interrupting",
            (pod, node) -> {
              if (calls.incrementAndGet() == 10) {
                Thread.currentThread().interrupt();
              }
              return Verdict.FITS;
            });

    assertThatThrownBy(
            () ->
                question.accept(PredicateChecker.builder().plugin(interrupting).build(), snapshot))
        .isInstanceOf(CancellationException.class);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(Questions.stateOf(snapshot, running)).isEqualTo(before);
  }
}
