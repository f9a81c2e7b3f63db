package dev.headroom.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Labels;
import dev.headroom.core.Namespace;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Resources;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What both snapshots must do. */
abstract class SnapshotContract {
  private final Node one = Node.builder("one").allocatable("cpu", "4").build();
  private final Node two = Node.builder("two").allocatable("cpu", "8").build();
  private final Pod web = Pod.builder("web").requests("cpu", "1").build();
  private final Pod db = Pod.builder("db").requests("cpu", "2").build();
  private ClusterSnapshot snapshot;

  abstract ClusterSnapshot empty();

  @BeforeEach
  void addOneNodeWithOnePod() {
    snapshot = empty();
    snapshot.addNode(one, List.of(web));
  }

  private static String contents(ClusterSnapshot snapshot) {
    return snapshot.nodes().stream()
        .map(node -> node.name() + node.pods().stream().map(Pod::name).toList())
        .collect(Collectors.joining(" "));
  }

  @Test
  void listsAndFindsWhatWasAdded() {
    snapshot.addNode(two);
    snapshot.forceAddPod(db, "one");

    assertThat(contents(snapshot)).isEqualTo("one[web, db] two[]");
    assertThat(snapshot.nodeCount()).isEqualTo(2);
    assertThat(snapshot.node("one").orElseThrow().requested()).isEqualTo(Resources.of("cpu", "3"));
    assertThat(snapshot.pod("default", "db")).contains(db);
    assertThat(snapshot.nodeOf("default", "db").map(NodeInfo::name)).contains("one");
    assertThat(snapshot.pod("other", "db")).isEmpty();
    assertThat(snapshot.node("three")).isEmpty();
  }

  @Test
  void aNodeTakesItsPodsWithItButKeepsThemWhenUpdated() {
    snapshot.addNode(two);
    snapshot.updateNode(one.toBuilder().unschedulable(true).build());
    assertThat(contents(snapshot)).isEqualTo("one[web] two[]");
    assertThat(snapshot.node("one").orElseThrow().node().unschedulable()).isTrue();

    assertThat(snapshot.removeNode("one").pods()).containsExactly(web);
    assertThat(snapshot.pod("default", "web")).isEmpty();
  }

  @Test
  void aFinishedPodHoldsNothing() {
    snapshot.forceAddPod(
        db.toBuilder().status(PodStatus.of(PodStatus.Phase.FAILED)).build(), "one");

    assertThat(contents(snapshot)).isEqualTo("one[web]");
  }

  @Test
  void anOuterRevertUndoesAnInnerCommit() {
    snapshot.fork();
    snapshot.fork();
    snapshot.addNode(two, List.of(db));
    snapshot.removeNode("one");
    snapshot.commit();
    assertThat(contents(snapshot)).isEqualTo("two[db]");

    snapshot.revert();
    assertThat(contents(snapshot)).isEqualTo("one[web]");
  }

  @Test
  void clearCanBeReverted() {
    ClusterObjects objects = ClusterObjects.of(new Namespace("ops", Labels.NONE));
    snapshot.setObjects(objects);
    snapshot.nominate(db.toBuilder().status(PodStatus.PENDING.nominatedTo("one")).build());
    try (Fork unused = snapshot.openFork()) {
      snapshot.clear();
      assertThat(snapshot.nodes()).isEmpty();
      assertThat(snapshot.nominatedPods()).isEmpty();
      assertThat(snapshot.objects().list(Namespace.class)).isEmpty();
    }
    assertThat(contents(snapshot)).isEqualTo("one[web]");
    assertThat(snapshot.nominatedPods()).hasSize(1);
    assertThat(snapshot.objects()).isSameAs(objects);
  }

  @Test
  void placingAPodEndsItsNomination() {
    snapshot.nominate(db.toBuilder().status(PodStatus.PENDING.nominatedTo("one")).build());
    snapshot.forceAddPod(db, "one");

    assertThat(snapshot.nominatedPods()).isEmpty();
  }

  @Test
  void aForkRevertsUnlessCommittedAndClosesThoseInsideIt() {
    try (Fork fork = snapshot.openFork()) {
      snapshot.addNode(two);
      snapshot.fork();
      assertThatThrownBy(fork::commit).hasMessageContaining("one inside it is open");
    }
    assertThat(contents(snapshot)).isEqualTo("one[web]");

    try (Fork fork = snapshot.openFork()) {
      snapshot.addNode(two);
      fork.commit();
      assertThatThrownBy(fork::commit).hasMessageContaining("already closed");
    }
    assertThat(contents(snapshot)).isEqualTo("one[web] two[]");
    assertThat(snapshot.forkDepth()).isZero();
  }

  @Test
  void aBranchKeepsTheStateItWasTakenIn() {
    snapshot.fork();
    snapshot.forceAddPod(db, "one");
    ClusterSnapshot branch = snapshot.branch();
    snapshot.revert();
    branch.removePod("default", "web");
    branch.addNode(two);

    assertThat(contents(snapshot)).isEqualTo("one[web]");
    assertThat(contents(branch)).isEqualTo("one[db] two[]");
    assertThat(branch.forkDepth()).isZero();
  }

  @Test
  void misuseIsNamedAndChangesNothing() {
    Pod huge = Pod.builder("huge").requests("memory", "7Ei").build();
    Map<String, Runnable> misuses =
        Map.of(
            "node one is already in the snapshot", () -> snapshot.addNode(one),
            "node two is not in the snapshot", () -> snapshot.forceAddPod(db, "two"),
            "node three is not", () -> snapshot.removeNode("three"),
            "node two is not", () -> snapshot.updateNode(two),
            "pod default/web is already on node one", () -> snapshot.addNode(two, List.of(db, web)),
            "pod default/db is not in the snapshot", () -> snapshot.removePod("default", "db"),
            "pod default/db has no nominated node", () -> snapshot.nominate(db),
            "requests on node two add up to more than",
                () -> snapshot.addNode(two, List.of(huge, huge.named("twin"))),
            "cannot revert: no fork is open", snapshot::revert,
            "cannot commit: no fork is open", snapshot::commit);

    misuses.forEach(
        (message, misuse) -> {
          assertThatThrownBy(misuse::run)
              .isInstanceOfAny(IllegalArgumentException.class, IllegalStateException.class)
              .hasMessageContaining(message);
          assertThat(contents(snapshot)).isEqualTo("one[web]");
          assertThat(snapshot.forkDepth()).isZero();
        });
  }

  @Test
  void nodesKeepTheirOrderThroughLongChurn() {
    for (int i = 0; i < 500; i++) {
      snapshot.addNode(two.named("n" + i), List.of(db.named("p" + i)));
      if (i % 200 != 0) {
        snapshot.removeNode("n" + i);
      }
    }
    assertThat(contents(snapshot)).isEqualTo("one[web] n0[p0] n200[p200] n400[p400]");
    assertThat(snapshot.removePod("default", "p400").name()).isEqualTo("p400");
  }
}
