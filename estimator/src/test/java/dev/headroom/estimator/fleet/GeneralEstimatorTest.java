package dev.headroom.estimator.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.core.Workload;
import dev.headroom.estimator.fleet.ResourceSummary.Grade;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GeneralEstimatorTest {
  private static final Duration TIME = Duration.ofMinutes(1);
  private static final Resources ALLOCATABLE =
      Resources.of("cpu", "20", "memory", "64Gi", "pods", "30", "nvidia.com/gpu", "3");

  private static final GeneralEstimator PLAIN =
      new GeneralEstimator(
          new ResourceSummary(
              ALLOCATABLE,
              Resources.of("cpu", "6", "pods", "4"),
              Resources.of("cpu", "2", "pods", "1"),
              List.of()));

  private static final GeneralEstimator GRADED =
      new GeneralEstimator(
          new ResourceSummary(
              ALLOCATABLE,
              Resources.NONE,
              Resources.NONE,
              List.of(
                  new Grade(Resources.of("cpu", "2", "memory", "16Gi"), 3),
                  new Grade(Resources.of("cpu", "4", "memory", "32Gi"), 2))));

  private static Pod pod(String... requests) {
    return Pod.builder("p")
        .requests(requests)
        .editSpec(spec -> spec.onNodesWith("ignored", "yes"))
        .build();
  }

  private static Workload copies(int replicas, String... requests) {
    return Workload.of(pod(requests), replicas);
  }

  @Test
  void dividesWhatIsAvailableByTheRequests() {
    assertThat(PLAIN.maxReplicas(pod("cpu", "2500m"), List.of(), TIME)).isEqualTo(4);
    assertThat(PLAIN.maxReplicas(pod("cpu", "1m"), List.of(), TIME)).isEqualTo(25);
    assertThat(PLAIN.maxReplicas(pod(), List.of(), TIME)).isEqualTo(25);
    assertThat(PLAIN.maxReplicas(pod("example.com/fpga", "1"), List.of(), TIME)).isZero();
    assertThat(PLAIN.maxReplicas(pod("cpu", "1"), List.of(copies(3, "cpu", "3")), TIME))
        .isEqualTo(3);
  }

  @Test
  void decimalAndBinaryUnitsMix() {
    List<Workload> set = List.of(copies(2, "memory", "4G"), copies(1, "memory", "8Gi"));
    assertThat(PLAIN.maxSets(set, List.of(), TIME)).isEqualTo(4);
  }

  @Test
  void hugeDemandsGiveZero() {
    Workload huge = copies(Integer.MAX_VALUE, "memory", "7Ei");
    assertThat(PLAIN.maxSets(List.of(huge, huge), List.of(), TIME)).isZero();
    assertThat(GRADED.maxReplicas(pod("memory", "1"), List.of(huge), TIME)).isZero();
  }

  @Test
  void gradesSeeFragmentation() {
    assertThat(GRADED.maxReplicas(pod("cpu", "3"), List.of(), TIME)).isEqualTo(2);
    assertThat(GRADED.maxReplicas(pod("cpu", "5"), List.of(), TIME)).isZero();
    assertThat(GRADED.maxReplicas(pod("cpu", "3"), List.of(copies(4, "cpu", "2")), TIME))
        .isEqualTo(1);
    assertThat(
            GRADED.maxSets(List.of(copies(1, "cpu", "3"), copies(1, "cpu", "1")), List.of(), TIME))
        .isEqualTo(2);
  }

  @Test
  void theSummaryBoundsWhatTheGradesDoNotModel() {
    assertThat(GRADED.maxReplicas(pod("cpu", "1", "nvidia.com/gpu", "1"), List.of(), TIME))
        .isEqualTo(3);
  }

  @Test
  void gradingGoesOnPastAFullNode() {
    Node full = Node.builder("a").allocatable("cpu", "8", "memory", "64Gi", "pods", "1").build();
    Node lean = Node.builder("b").allocatable("cpu", "8", "memory", "20Gi").build();
    Pod running = Pod.builder("r").requests("cpu", "1").nodeName("a").build();
    Cluster cluster = Cluster.of(List.of(full, lean), List.of(running));
    ResourceSummary summary =
        ResourceSummary.of(
            DeltaClusterSnapshot.of(cluster),
            List.of(pod("cpu", "2")),
            ResourceSummary.DEFAULT_MODELS);
    assertThat(summary.grades())
        .extracting(Grade::nodes)
        .containsExactly(0, 0, 1, 0, 0, 0, 0, 0, 0);
    assertThat(summary.available())
        .isEqualTo(Resources.of("cpu", "13", "memory", "84Gi", "pods", "109"));
  }

  @Test
  void eachGradeCountsExactlyItsNodes() {
    // Three nodes take one pod each, and two take two.
    assertThat(GRADED.maxReplicas(pod("cpu", "2"), List.of(), TIME)).isEqualTo(7);
  }

  @ParameterizedTest
  @CsvSource({"500m, 64Gi, 0", "1, 4Gi, 1", "2, 15Gi, 1", "2, 16Gi, 2", "200, 2Ti, 8"})
  void aNodeIsInTheHighestGradeWhoseMinimumsItMeets(String cpu, String memory, int grade) {
    Node node = Node.builder("n").allocatable("cpu", cpu, "memory", memory).build();

    ResourceSummary summary =
        ResourceSummary.of(
            DeltaClusterSnapshot.of(Cluster.of(List.of(node), List.of())),
            List.of(),
            ResourceSummary.DEFAULT_MODELS);

    assertThat(summary.grades())
        .filteredOn(each -> each.nodes() > 0)
        .containsExactly(new Grade(ResourceSummary.DEFAULT_MODELS.get(grade), 1));
  }

  @Test
  void aNodeBelowTheLowestGradeIsInNone() {
    Node node = Node.builder("n").allocatable("cpu", "1").build();
    Resources twoCpus = Resources.of("cpu", "2");

    ResourceSummary summary =
        ResourceSummary.of(
            DeltaClusterSnapshot.of(Cluster.of(List.of(node), List.of())),
            List.of(),
            List.of(twoCpus));

    assertThat(summary.grades()).containsExactly(new Grade(twoCpus, 0));
  }
}
