package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code rollout} and {@code drain} commands, on clusters whose pods ask for whole CPUs. */
class ChangesTest extends SmallCluster {
  private static final String EXAMPLE = " --cluster examples/running.yaml ";

  @ParameterizedTest
  @ValueSource(strings = {"text", "json", "yaml", "html"})
  void everyFormatTellsOfAStall(String format) {
    Run rollout = Run.of("rollout -f examples/release.yaml --check -o " + format + EXAMPLE);
    assertThat(rollout.status()).isEqualTo(1);
    assertThat(rollout.out())
        .contains("shop/api", "Insufficient cpu", "set maxSurge to 0 and maxUnavailable to 1");
    Run drain = Run.of("drain -l pool=general-a --check -o " + format + EXAMPLE);
    assertThat(drain.status()).isEqualTo(1);
    assertThat(drain.out()).contains("budget shop/api", "Insufficient cpu", "emptyDir spill");
  }

  @Test
  void growingCuresAStall() {
    Run run =
        Run.of(
            "rollout -f examples/release.yaml --grow --node-groups examples/node-groups.yaml --check -o json"
                + EXAMPLE);
    assertThat(run.status()).isZero();
    assertHas(run.json(), "{newNodes: 1, pending: []}");
    assertHas(
        run.json().at("/workloads/0"),
        "{name: shop/api, completes: true, replicas: 6, updated: 6, peak: 7, fewestAvailable: 6}");
    assertThat(
            Run.of("rollout -f examples/release.yaml --grow --max-nodes-total 3 --check" + EXAMPLE)
                .status())
        .isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Deployment", "StatefulSet", "DaemonSet"})
  void anUnchangedWorkloadRollsOnlyIfRestarted(String kind) throws IOException {
    node("a", 1, "x: y");
    runs(kind, "web", "", "a");
    String same = workload(kind, "web", kind.equals("Deployment") ? ONE_BY_ONE : "", "", 1, 1);
    assertHas(
        rollout(same).json().at("/workloads/0"),
        "{change: unchanged, completes: true, updated: 1, steps: 0, fewestAvailable: 1}");
    assertHas(
        run(same, "rollout --restart -f -").json().at("/workloads/0"),
        "{change: updated, completes: true, fewestAvailable: 0}");
  }

  @Test
  void aRollbackKeepsThePodsThatHaveItsTemplate() throws IOException {
    node("a", 2, "x: y");
    state.add(workload("Deployment", "web", "replicas: 2,", "", 2, 9));
    for (String set : List.of("old", "huge")) {
      boolean old = set.equals("old");
      state.add(
          workload(
                  "ReplicaSet",
                  "web",
                  old ? "replicas: 2," : "replicas: 1,",
                  "",
                  old ? 1 : 2,
                  old ? 1 : 9)
              .replace(
                  "{name: web}",
                  "{name: web-"
                      + set
                      + ", ownerReferences: [{kind: Deployment, name: web, controller: true}]}"));
    }
    pod("one", "web", "kind: ReplicaSet, name: web-old", "a", "", 1);
    pod("two", "web", "kind: ReplicaSet, name: web-old", "a", "", 1);
    pod("stuck", "web", "kind: ReplicaSet, name: web-huge", "", "", 9);
    Run run = rollout(workload("Deployment", "web", NO_DIP, "", 1, 1));
    assertThat(run.status()).isZero();
    assertHas(run.json().at("/workloads/0"), "{updated: 2, fewestAvailable: 2}");
    assertHas(run.json(), "{alreadyPending: []}");
  }

  @Test
  void workloadsRollTogetherAndOthersAreAdded() throws IOException {
    node("a", 3, "x: y");
    runs("Deployment", "web", "", "a", "a");
    String added = workload("Deployment", "extra", "replicas: 2,", "", 1, 1);
    assertThat(rollout(added).status()).isEqualTo(1);
    Run both = rollout(added, workload("Deployment", "web", "replicas: 1,", "", 1, 1));
    assertThat(both.status()).isZero();
    assertHas(both.json().at("/workloads/0"), "{change: added, available: 2, fewestAvailable: 0}");
  }

  @Test
  void aQuotaStallsASurgeAndSaysWhatWouldDo() throws IOException {
    node("a", 9, "x: y");
    runs("Deployment", "web", "", "a");
    state.add("{kind: ResourceQuota, metadata: {name: team}, spec: {hard: {requests.cpu: 2}}}");
    JsonNode answer = rollout(workload("Deployment", "web", NO_DIP, "", 2, 2)).json();
    assertHas(
        answer.at("/workloads/0/stall"),
        "{cause: quota, cures: ['set maxSurge to 0 and maxUnavailable to 1, which keeps 0 of 1 available', 'raise quota default/team to requests.cpu=3']}");
    assertHas(answer, "{pending: []}");
  }

  @ParameterizedTest
  @CsvSource({"StatefulSet, keep its requests at", "DaemonSet, system-node-critical"})
  void withNoNodeToAddTheCureIsInTheTemplate(String kind, String cure) throws IOException {
    node("a", 2, "x: y");
    runs(kind, "web", "", "a");
    runs("Deployment", "other", "", "a");
    assertThat(rollout(workload(kind, "web", "", "", 2, 2)).json().at("/workloads/0/stall/cures"))
        .singleElement()
        .asString()
        .contains(cure);
  }

  @Test
  void aVictimThatFindsNoPlaceFailsTheCheck() throws IOException {
    node("a", 2, "x: y");
    runs("Deployment", "web", "priority: 10,", "a");
    runs("Deployment", "batch", "", "a");
    Run run =
        rollout(
            workload("Deployment", "web", "strategy: {type: Recreate},", "priority: 10,", 2, 2));
    assertThat(run.status()).isEqualTo(1);
    assertHas(run.json(), "{completes: true}");
    assertHas(run.json().at("/preemptions/0"), "{node: a, victims: [default/batch-0]}");
    assertHas(
        run.json().at("/pending/0"), "{pod: default/batch-0, reasons: {Insufficient cpu: 1}}");
  }

  @Test
  void whichOldPodGoesFirstIsATieUnlessACostDecides() throws IOException {
    node("a", 2, "x: y");
    node("b", 1, "x: y");
    runs("Deployment", "web", "", "a", "b");
    // Only the pod on a leaves room for a new one.
    String larger = workload("Deployment", "web", ONE_BY_ONE, "", 2, 2);
    assertHas(rollout(larger).json(), "{hangsOnTie: true, completes: false}");

    String cost = "annotations: {controller.kubernetes.io/pod-deletion-cost: '-1'},";
    state.replaceAll(each -> each.replace("name: web-0,", "name: web-0, " + cost));
    JsonNode decided = rollout(larger).json();
    assertHas(decided, "{hangsOnTie: false}");
    assertHas(decided.at("/workloads/0"), "{updated: 1}");
  }

  @Test
  void aDrainThatPassesInSomeOrdersOnlyDoesNotPass() throws IOException {
    node("a", 3, "x: y");
    node("b", 2, "x: z");
    node("c", 1, "x: z");
    // The large pod needs b, which scores best for the small one too.
    pod("small", "small", "kind: ReplicaSet, name: small", "a", "", 1);
    pod("large", "large", "kind: ReplicaSet, name: large", "a", "", 2);
    Run run = run("", "drain -l x=y");
    assertThat(run.status()).isEqualTo(1);
    assertHas(run.json(), "{hangsOnTie: true, completes: true}");
    assertHas(run.json().at("/pending/0"), "{pod: default/large}");
    assertThat(run.json().at("/orders/passed").asInt()).isPositive();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"Deployment | paused: true,", "StatefulSet | updateStrategy: {type: OnDelete},"})
  void aWorkloadThatReplacesNothingDoesNotComplete(String kind, String spec) throws IOException {
    node("a", 9, "x: y");
    runs(kind, "web", "", "a");
    JsonNode workload = rollout(workload(kind, "web", spec, "", 2, 1)).json().at("/workloads/0");
    assertHas(workload, "{completes: false, updated: 0, available: 1}");
    assertHas(workload.get("stall"), "{cause: strategy}");
  }

  @ParameterizedTest
  @CsvSource({
    "web, 1, 9, 1, 3",
    "web, 4, 9, 1, 4",
    "web, 1, 2, 1, 2",
    "web, 1, 9, 5, 5",
    "web, 1, 9, 0, 0",
    "api, 1, 9, 1, 1"
  })
  void anAutoscalerUndoesALowerCount(String target, int min, int max, int written, int replicas)
      throws IOException {
    node("a", 9, "x: y");
    runs("Deployment", "web", "", "a", "a", "a");
    state.add(
        ("{kind: HorizontalPodAutoscaler, metadata: {name: h}, spec: {minReplicas: %d,"
                + " maxReplicas: %d, scaleTargetRef: {kind: Deployment, name: %s}}}")
            .formatted(min, max, target));
    Run run = rollout(workload("Deployment", "web", "replicas: " + written + ",", "", 2, 1));
    assertHas(run.json().at("/workloads/0"), "{replicas: %d, updated: %1$d}".formatted(replicas));
    assertThat(run.out().contains("will scale it")).isEqualTo(replicas != written);
  }

  @ParameterizedTest
  @CsvSource({"OnDelete, db-2, 1", "OnDelete, db-1, 0", "OnDelete, , 0", "RollingUpdate, db-1, 0"})
  void anEvictionBringsOnAnUpdateThatWaitsForDeletion(String type, String revision, int pending)
      throws IOException {
    node("a", 4, "x: y");
    node("b", 4, "x: z");
    String set = workload("StatefulSet", "db", "updateStrategy: {type: " + type + "},", "", 2, 6);
    state.add(
        revision == null
            ? set
            : set.replaceFirst("}$", ", status: {updateRevision: " + revision + "}}"));
    pod("db-0", "db, controller-revision-hash: db-1", "kind: StatefulSet, name: db", "a", "", 1);
    Run run = run("", "drain -l x=y");
    assertThat(run.json().get("pending")).hasSize(pending);
    assertThat(run.out().contains("updates on delete")).isEqualTo(pending > 0);
  }

  @Test
  void aPodThatWasPendingBeforeIsNotHeldAgainstAChange() throws IOException {
    node("a", 2, "x: y");
    runs("Deployment", "web", "", "a");
    pod("huge", "huge", "", "", "", 9);
    Run run = rollout(workload("Deployment", "web", "", "", 2, 1));
    assertThat(run.status()).isZero();
    assertHas(run.json(), "{pending: [], alreadyPending: [default/huge]}");
  }

  @Test
  void aStateWithoutControllersSaysWhatItLacks() {
    String api = workload("Deployment", "api", "", "", 2, 1);
    Run rollout =
        Run.withInput(api, "rollout -n shop -f - -o json --cluster examples/cluster.yaml");
    assertThat(rollout.out()).contains("has only the pods of Deployment shop/api");
    assertHas(rollout.json().at("/workloads/0"), "{change: updated, completes: true}");
    assertThat(rollout.json().at("/workloads/0/replicas").asInt()).isGreaterThan(1);
    assertThat(
            Run.of(
                    "drain -l kubernetes.io/hostname --cluster "
                        + Path.of(Release.FOLDER, "dump.json"))
                .out())
        .contains("like a dump by Headroom 0.1.0");
  }

  @Test
  void aBarePodStaysUnlessForced() throws IOException {
    node("a", 1, "x: y");
    pod("lone", "lone", "", "a", "", 1);
    assertHas(
        run("", "drain -l x=y").json().at("/blockers/0"), "{pod: default/lone, forGood: true}");
    Run forced = run("", "drain -l x=y --force");
    assertThat(forced.status()).isZero();
    assertHas(forced.json().at("/lostData/0"), "{pod: default/lone, node: a}");
  }

  @ParameterizedTest
  @CsvSource({"'', emptyDir m", "--replace, emptyDir m;hostPath h"})
  void aHostsFilesAreLostOnlyWithTheHost(String flag, String lost) throws IOException {
    node("a", 1, "x: y");
    runs(
        "Deployment",
        "web",
        "volumes: [{name: m, emptyDir: {medium: Memory}}, {name: h, hostPath: {path: /d}}],",
        "a");
    assertThat(run("", "drain -l x=y " + flag).json().get("lostData").findValuesAsText("what"))
        .containsExactly(lost.split(";"));
  }

  @Test
  void aBudgetSetsTheWaves() throws IOException {
    node("a", 5, "x: y");
    node("b", 5, "x: z");
    runs("Deployment", "web", "", "a", "a", "a", "a", "a");
    budget("web", "maxUnavailable: 2");
    JsonNode waves = run("", "drain -l x=y").json().get("waves");
    assertThat(waves).map(wave -> wave.get("evicted").size()).containsExactly(2, 2, 1);
    assertHas(waves.get(2), "{nodes: [a]}");
  }

  @Test
  void aReplacementThatAQuotaRefusesFailsTheCheck() throws IOException {
    node("a", 2, "x: y");
    node("b", 2, "x: z");
    runs("Deployment", "web", "", "a", "a");
    state.add("{kind: ResourceQuota, metadata: {name: team}, spec: {hard: {pods: 1}}}");
    Run run = run("", "drain -l x=y");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().at("/uncreated/0/reason").asText()).startsWith("exceeded quota: team");
  }

  @ParameterizedTest
  @CsvSource({
    "--max-surge 1, 0, 4, 3",
    "--max-surge 50%, 0, 5, 2",
    "--max-surge 9, 0, 6, 1",
    "--max-surge 0, 1, 3, 3"
  })
  void anUpgradeOfAFullPoolNeedsASurge(String limits, int status, int peak, int waves) {
    Run run = Run.of("drain -l tier=general --replace --check -o json " + limits + EXAMPLE);
    assertThat(run.status()).isEqualTo(status);
    assertHas(run.json(), "{peakNodes: " + peak + ", leastSurge: 1}");
    assertThat(run.json().get("waves")).hasSize(waves);
  }

  @Test
  void anUpgradeOntoSmallerNodesLeavesPodsPending() throws IOException {
    node("a", 2, "pool: big");
    node("b", 2, "pool: big");
    runs("Deployment", "web", "", "a", "a", "b");
    assertHas(
        run("", "drain -l pool=big --replace --max-surge 0").json(),
        "{completes: true, pending: [], leastSurge: 0}");
    String small =
        "{kind: Node, metadata: {name: small, labels: {node.kubernetes.io/instance-type: t.small}}, status: {allocatable: {cpu: 1, pods: 9}}}";
    for (String name : List.of("small", "t.small")) {
      JsonNode answer =
          run(small, "drain -l pool=big --replace --node-groups - --onto " + name).json();
      assertThat(answer.get("pending")).hasSize(1);
      assertThat(answer.has("leastSurge")).isFalse();
    }
    assertHas(
        run(small, "drain -l pool=big --replace --node-groups - --onto small --grow").json(),
        "{pending: [], newNodes: 1}");
  }

  @Test
  void anUpgradeLosesALocalVolume() throws IOException {
    node("a", 2, "x: y");
    runs(
        "StatefulSet",
        "db",
        "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}],",
        "a");
    state.add(
        "{kind: PersistentVolumeClaim, metadata: {name: data, annotations: {pv.kubernetes.io/bind-completed: 'yes'}},"
            + " spec: {volumeName: disk}, status: {phase: Bound}}");
    state.add(
        "{kind: PersistentVolume, metadata: {name: disk}, spec: {capacity: {storage: 1Gi}, nodeAffinity: {required: {nodeSelectorTerms:"
            + " [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a]}]}]}}}}");
    Run run = run("", "drain -l x=y --replace");
    assertThat(run.status()).isEqualTo(1);
    assertHas(
        run.json().at("/lostData/0"), "{what: 'the volume of claim data, which is on the node'}");
    assertHas(run.json().at("/pending/0"), "{pod: default/db-0}");
  }

  @Test
  void aTimeLimitIsNoPass() {
    for (String line :
        List.of("rollout -f examples/release.yaml --grow", "drain -l tier=general --replace")) {
      Run run = Run.of(line + " --time-limit 1ms --check -o json" + EXAMPLE);
      assertThat(run.status()).isEqualTo(1);
      assertHas(run.json(), "{completes: false, stoppedBy: the time limit}");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "-l tier=none, no node matches tier=none",
    "-l tier --max-surge 2, need --replace",
    "-l tier --replace --max-surge 0 --max-unavailable 0, cannot both be 0",
    "-l tier --replace --max-surge=-1, --max-surge must be a whole number",
    "-l tier --replace --onto nothing, no node group or NodePool is named nothing"
  })
  void aWrongDrainIsRefused(String flags, String message) {
    Run.of("drain " + flags + EXAMPLE).assertRefused(message);
  }
}
