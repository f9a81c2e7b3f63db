package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pods that share a claim whose volume is attached to one node at a time. */
class SharedVolumesTest extends SmallCluster {
  private static final String MOUNT =
      "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}],";
  private static final String DISK =
      "accessModes: [ReadWriteOnce], csi: {driver: disk, volumeHandle: h}";
  private static final String WAITS =
      "waits for the ReadWriteOnce volume of claim data, which is in use on a";

  private void volume(String spec) {
    state.add("{kind: PersistentVolume, metadata: {name: pv}, spec: {%s}}".formatted(spec));
    state.add(
        "{kind: PersistentVolumeClaim, metadata: {name: data}, spec: {volumeName: pv}, status: {phase: Bound}}");
  }

  /** The new pod has room on the other node alone. */
  private Run rollOntoAnotherNode(String strategy) throws IOException {
    node("a", 1, "x: y");
    node("b", 2, "x: z");
    runs("Deployment", "web", MOUNT, "a");
    return rollout(workload("Deployment", "web", strategy, MOUNT, 2, 1));
  }

  @Test
  void aSurgeWaitsForTheVolumeThatTheOldPodKeeps() throws IOException {
    volume(DISK);
    Run run = rollOntoAnotherNode("");
    assertThat(run.status()).isEqualTo(1);
    assertHas(run.json().at("/workloads/0"), "{completes: false, available: 1}");
    assertHas(
        run.json().at("/workloads/0/stall"),
        "{cause: volume, description: 'pod web-new-0 on b %s',".formatted(WAITS)
            + " cures: ['set maxSurge to 0 and maxUnavailable to 1, which keeps 0 of 1 available']}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ONE_BY_ONE,
        "strategy: {type: Recreate},",
        "strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 1}},"
      })
  void theVolumeFollowsOnceTheOldPodIsGone(String strategy) throws IOException {
    volume(DISK);
    assertThat(rollOntoAnotherNode(strategy).status()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "accessModes: [ReadWriteMany], csi: {driver: disk, volumeHandle: h}",
        "accessModes: [ReadWriteOnce], csi: {driver: files, volumeHandle: h}",
        "accessModes: [ReadWriteOnce], nfs: {server: s, path: /}"
      })
  void otherVolumesServeTwoNodes(String spec) throws IOException {
    volume(spec);
    state.add("{kind: CSIDriver, metadata: {name: files}, spec: {attachRequired: false}}");
    assertThat(rollOntoAnotherNode("").status()).isZero();
  }

  @Test
  void twoPodsOnOneNodeShareTheVolume() throws IOException {
    volume(DISK);
    node("a", 2, "x: y");
    runs("Deployment", "web", MOUNT, "a");
    assertThat(rollout(workload("Deployment", "web", "", MOUNT, 2, 1)).status()).isZero();
  }

  @Test
  void runningPodsOnTwoNodesShowThatTheVolumeServesBoth() throws IOException {
    volume(DISK);
    node("c", 1, "x: w");
    pod("reader", "reader", "", "c", MOUNT, 1);
    assertThat(rollOntoAnotherNode("").status()).isZero();
  }

  @Test
  void aPodThatWaitsAlreadyStartsWhenTheOtherHasMoved() throws IOException {
    volume(DISK);
    node("a", 1, "x: y");
    node("b", 2, "x: z");
    runs("Deployment", "web", MOUNT, "a");
    runs("Deployment", "backup", MOUNT, "b");
    String waiting = state.remove(state.size() - 1);
    state.add(waiting.replaceFirst("}$", ", status: {phase: Pending}}"));
    String backup = workload("Deployment", "backup", "replicas: 1,", MOUNT, 1, 1);
    assertThat(rollout(backup).json().at("/workloads/0/stall/description").asText())
        .isEqualTo("pod backup-0 on b " + WAITS);
    String moved = workload("Deployment", "web", ONE_BY_ONE, MOUNT + "nodeSelector: {x: z},", 2, 1);
    assertThat(rollout(backup, moved).status()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"ReadWriteOnce, true", "ReadWriteMany, false"})
  void theReportNamesARolloutThatWouldWait(String mode, boolean named) throws IOException {
    volume(DISK.replace("ReadWriteOnce", mode));
    rollOntoAnotherNode("");
    String risks = run("", "report").json().get("risks").toString();
    assertThat(risks.contains("no-surge")).as(risks).isEqualTo(named);
    assertThat(risks.contains(WAITS)).isEqualTo(named);
  }

  @Test
  void aCrashingPodKeepsItsVolume() throws IOException {
    volume(DISK);
    node("a", 1, "x: y");
    node("b", 1, "x: z");
    runs("Deployment", "web", MOUNT, "b", "a");
    String crashing = state.remove(state.size() - 1);
    String waiting = state.remove(state.size() - 1);
    state.add(waiting.replaceFirst("}$", ", status: {phase: Pending}}"));
    state.add(
        crashing.replaceFirst(
            "}$", ", status: {phase: Running, conditions: [{type: Ready, status: 'False'}]}}"));
    Run run = rollout(workload("Deployment", "web", "replicas: 2,", MOUNT, 1, 1));
    assertThat(run.json().at("/workloads/0/stall/description").asText())
        .isEqualTo("pod web-0 on b " + WAITS);
  }

  @Test
  void aDrainThatPartsTwoPodsLeavesOnePending() throws IOException {
    volume(DISK);
    node("a", 2, "x: y");
    node("b", 1, "x: z");
    node("c", 1, "x: z");
    runs("Deployment", "web", MOUNT, "a", "a");
    Run run = run("", "drain -l x=y");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().get("pending")).hasSize(1);
    assertThat(run.json().at("/pending/0/reasons").toString()).contains("could not attach");
  }

  private JsonNode unsimulated(int replicas, String podSpec) throws IOException {
    node("a", 9, "x: y");
    String web =
        workload("Deployment", "web", "replicas: " + replicas + ",", MOUNT + podSpec, 1, 1);
    return run(web, "fit -f -").json().path("unsimulated");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2 | 1 | ''",
        "1 | 0 | ''",
        "2 | 0 | nodeSelector: {kubernetes.io/hostname: a},",
        "2 | 0 | affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
            + " [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}},"
      })
  void replicasThatMayBePartedFailACheck(int replicas, int warnings, String podSpec)
      throws IOException {
    volume(DISK);
    assertThat(unsimulated(replicas, podSpec))
        .hasSize(warnings)
        .allMatch(each -> each.asText().contains("share the ReadWriteOnce claim data"));
  }

  @Test
  void aVolumeOnOneHostKeepsItsReplicasTogether() throws IOException {
    volume(
        DISK
            + ", nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions:"
            + " [{key: kubernetes.io/hostname, operator: In, values: [a]}]}]}}");
    assertThat(unsimulated(2, "")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"ebs.csi.aws.com, 1", "kubernetes.io/aws-ebs, 1", "rancher.io/local-path, 0"})
  void aClaimWithoutAVolumeIsJudgedByItsClass(String provisioner, int warnings) throws IOException {
    state.add(
        "{kind: StorageClass, metadata: {name: s}, provisioner: %s, volumeBindingMode: WaitForFirstConsumer}"
            .formatted(provisioner));
    state.add(
        "{kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: s, accessModes: [ReadWriteOnce]}}");
    assertThat(unsimulated(2, "")).hasSize(warnings);
  }
}
