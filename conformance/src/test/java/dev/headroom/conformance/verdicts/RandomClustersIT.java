package dev.headroom.conformance.verdicts;

import static dev.headroom.conformance.plane.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.ControlPlane;
import dev.headroom.conformance.random.Seed;
import dev.headroom.conformance.random.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Agreement with a real kube-scheduler on clusters that no earlier run has seen. */
class RandomClustersIT {
  @AutoClose private static final ControlPlane PLANE = ControlPlane.start();
  private static final Recorder RECORDER = new Recorder(PLANE);
  private static final int CLUSTERS_PER_TOPIC = Integer.getInteger("clusters", 2);
  private static final int SCORED_PODS = 300;
  private static final int PREEMPTING_PODS = 30;

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"SCORING", "PREEMPTION"})
  void filtersAndReplicaCountsAgree(Topic topic) throws IOException {
    for (int i = 0; i < CLUSTERS_PER_TOPIC; i++) {
      requireAgreement(Seed.OF_THIS_RUN + i, topic, yaml("{}"));
    }
  }

  @Test
  void theSchedulerPicksATopScoringNodeAndEveryScoreAgrees() throws IOException {
    List<ObjectNode> profiles = Profiles.all();
    List<Recording> recordings = new ArrayList<>();
    while (Recording.probesWith("chosen", recordings) < SCORED_PODS) {
      int i = recordings.size();
      assertThat(i).as("clusters needed for enough pods with a choice of nodes").isLessThan(100);
      recordings.add(
          requireAgreement(Seed.OF_THIS_RUN + i, Topic.SCORING, profiles.get(i % profiles.size())));
    }
    assertThat(
            recordings.stream()
                .flatMap(each -> each.probes().stream())
                .flatMap(probe -> probe.findValues("ImageLocality").stream()))
        .as("scores for images")
        .anyMatch(score -> score.asInt() > 0);
  }

  @Test
  void victimsAndTheChoiceOfNodeAgree() throws IOException {
    long preempting = 0;
    for (int i = 0; i < 2 * CLUSTERS_PER_TOPIC || preempting < PREEMPTING_PODS; i++) {
      assertThat(i)
          .as("clusters needed for enough pods that preempt")
          .isLessThan(50 * CLUSTERS_PER_TOPIC);
      long seed = Seed.OF_THIS_RUN + i;
      preempting +=
          requireAgreement(seed, Topic.PREEMPTION, RECORDER.recordPreemptions(seed))
              .probes()
              .stream()
              .filter(probe -> !probe.get("candidates").isEmpty())
              .count();
    }
  }

  private static Recording requireAgreement(long seed, Topic topic, ObjectNode profile)
      throws IOException {
    return requireAgreement(seed, topic, RECORDER.record(seed, topic, profile));
  }

  private static Recording requireAgreement(long seed, Topic topic, Recording recording)
      throws IOException {
    List<String> disagreements = Comparison.disagreements(recording);
    Path file = Path.of("target", topic + "-" + seed + ".jsonl.gz").toAbsolutePath();
    if (!disagreements.isEmpty()) {
      recording.save(file);
      PLANE.saveSchedulerLog(file.resolveSibling(topic + "-" + seed + ".log"));
    }
    assertThat(disagreements)
        .as(
            "repeat with -Dseed=%d, or in RecordedVerdictsTest with -Drecordings=%s;"
                + " the scheduler's log is beside that file",
            Seed.OF_THIS_RUN, file)
        .isEmpty();
    return recording;
  }
}
