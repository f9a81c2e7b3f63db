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

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SCORING")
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
  }

  /**
   * On a busy machine the scheduler can judge a pod while one of its caches lags, so a disagreement
   * counts only if a second recording of the same cluster has one too.
   */
  private static Recording requireAgreement(long seed, Topic topic, ObjectNode profile)
      throws IOException {
    Recording first = RECORDER.record(seed, topic, profile);
    List<String> doubts = Comparison.disagreements(first);
    if (doubts.isEmpty()) {
      return first;
    }
    System.out.println("Recording " + first + " again, after " + doubts);
    Recording second = RECORDER.record(seed, topic, profile);
    Path file = Path.of("target", topic + "-" + seed + ".jsonl.gz").toAbsolutePath();
    second.save(file);
    assertThat(Comparison.disagreements(second))
        .as(
            "repeat with -Dseed=%d, or in RecordedVerdictsTest with -Drecordings=%s",
            Seed.OF_THIS_RUN, file)
        .isEmpty();
    return second;
  }
}
