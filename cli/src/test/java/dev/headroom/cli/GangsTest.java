package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Gangs as each project spells them, on racks a, b and c of two nodes with 4 CPUs each. */
class GangsTest {
  private static final String CONTAINERS =
      "containers: [{name: c, resources: {requests: {cpu: 1}}}]";
  private static final String TEMPLATE = "{spec: {" + CONTAINERS + "}}";
  private static final String KUEUE = "{apiVersion: kueue.x-k8s.io/v1beta2, kind: ";

  /** Rack a has a quota of 6 CPUs, of which 2 are taken, and rack b one of 5. */
  private static final String QUEUES =
      String.join(
          "\n---\n",
          KUEUE + "LocalQueue, metadata: {name: q}, spec: {clusterQueue: all}}",
          KUEUE + "ResourceFlavor, metadata: {name: a}, spec: {nodeLabels: {rack: a}}}",
          KUEUE + "ResourceFlavor, metadata: {name: b}, spec: {nodeLabels: {rack: b}}}",
          KUEUE
              + """
              ClusterQueue, metadata: {name: all}, spec: {namespaceSelector: {}, resourceGroups: [
                {coveredResources: [cpu], flavors: [{name: a, resources: [{name: cpu, nominalQuota: 6}]},
                                                    {name: b, resources: [{name: cpu, nominalQuota: 5}]}]}]},
               status: {flavorsReservation: [{name: a, resources: [{name: cpu, total: 2}]}]}}""");

  @TempDir private Path folder;

  /** A pod's metadata and spec fields, and the object that gives its group a minimum of MIN. */
  private record Spelling(String metadata, String spec, String group) {
    String declared(int minimum) {
      return group.replace("MIN", "" + minimum);
    }

    String job(int pods) {
      return GangsTest.job("j", "", pods, "metadata: {" + metadata + "}, ", spec);
    }

    String pod(int number, String node) {
      return "{apiVersion: v1, kind: Pod, metadata: {name: p%s, %s}, spec: {nodeName: '%s', %s, %s}}"
          .formatted(number, metadata, node, CONTAINERS, spec);
    }
  }

  private static Spelling kubernetes(String version, String more) {
    return new Spelling(
        "",
        "schedulingGroup: {podGroupName: g}",
        "{apiVersion: scheduling.k8s.io/%s, kind: PodGroup, metadata: {name: g}, spec: {schedulingPolicy: {gang: {minCount: MIN}}, %s}}"
            .formatted(version, more));
  }

  static Stream<Spelling> spellings() {
    String plugin = "{apiVersion: %s, kind: PodGroup, metadata: {name: g}, spec: {minMember: MIN}}";
    return Stream.of(
        new Spelling(
            "",
            "workloadRef: {name: w, podGroup: g, podGroupReplicaKey: '0'}",
            "{apiVersion: scheduling.k8s.io/v1alpha1, kind: Workload, metadata: {name: w}, spec: {podGroups: [{name: g, policy: {gang: {minCount: MIN}}}]}}"),
        kubernetes("v1alpha2", ""),
        kubernetes("v1beta1", ""),
        new Spelling(
            "labels: {scheduling.x-k8s.io/pod-group: g}",
            "",
            plugin.formatted("scheduling.x-k8s.io/v1alpha1")),
        new Spelling(
            "annotations: {scheduling.k8s.io/group-name: g}",
            "",
            plugin.formatted("scheduling.volcano.sh/v1beta1")));
  }

  private static String job(String name, String labels, int pods, String metadata, String spec) {
    return "{apiVersion: batch/v1, kind: Job, metadata: {name: %s, labels: {%s}}, spec: {parallelism: %s, template: {%s spec: {%s, %s}}}}"
        .formatted(name, labels, pods, metadata, CONTAINERS, spec);
  }

  private static String queued(String name, int pods) {
    return job(name, "kueue.x-k8s.io/queue-name: q", pods, "", "");
  }

  private static String jobSet(String name, String metadata, int jobs, int pods) {
    return "{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: %s, %s}, spec: {replicatedJobs: [{name: w, replicas: %s, template: {spec: {parallelism: %s, template: %s}}}]}}"
        .formatted(name, metadata, jobs, pods, TEMPLATE);
  }

  private String file(String... documents) throws IOException {
    return Files.writeString(
            Files.createTempFile(folder, "in", ".yaml"), String.join("\n---\n", documents))
        .toString();
  }

  private String racks(String... more) throws IOException {
    Stream<String> nodes =
        Stream.of("a1", "a2", "b1", "b2", "c1", "c2")
            .map(
                name ->
                    "{apiVersion: v1, kind: Node, metadata: {name: %1$s, labels: {kubernetes.io/hostname: %1$s, rack: %2$s}}, status: {allocatable: {cpu: 4, pods: 99}}}"
                        .formatted(name, name.charAt(0)));
    return file(Stream.concat(nodes, Stream.of(more)).toArray(String[]::new));
  }

  private Run ask(String command, String cluster, String... manifests) throws IOException {
    String workloads = manifests.length == 0 ? "" : " -f " + file(manifests);
    return Run.of(command + " --check -o json --cluster " + cluster + workloads);
  }

  private Run scaleUp(String cluster, int maxSize, String... manifests) throws IOException {
    String group =
        "{apiVersion: headroom.dev/v1alpha1, kind: NodeGroup, metadata: {name: d}, spec: {maxSize: %s, template: {metadata: {labels: {rack: d}}, status: {allocatable: {cpu: 4, pods: 99}}}}}";
    return ask("scale-up --node-groups " + file(group.formatted(maxSize)), cluster, manifests);
  }

  private static int number(Run run, String path) {
    JsonNode found = run.json().at(path);
    assertThat(found.isMissingNode()).as(path + " in " + run.out() + run.err()).isFalse();
    return found.isContainerNode() ? found.size() : found.asInt();
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void noneIsBoundBelowTheMinimum(Spelling gang) throws IOException {
    Run tooMany = ask("fit", racks(), gang.declared(25), gang.job(25));
    assertThat(tooMany.status()).isEqualTo(1);
    assertThat(number(tooMany, "/workloads/0/replicas")).isZero();
    assertThat(tooMany.json().at("/gangs/0/limitedBy").asText())
        .startsWith("its gang needs 25 pods at once, and there is room for 24");

    Run fits = ask("fit", racks(gang.declared(10)), gang.job(10));
    assertThat(fits.status()).as(fits.out()).isZero();
    assertThat(number(fits, "/workloads/0/replicas")).isEqualTo(24);
    assertThat(number(fits, "/gangs/0/fit")).isEqualTo(2);
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void runningMembersCountInAFileAndInItsDump(Spelling gang) throws IOException {
    for (int minimum : new int[] {3, 4}) {
      String cluster =
          racks(gang.declared(minimum), gang.pod(0, "a1"), gang.pod(1, ""), gang.pod(2, ""));
      for (String input : List.of(cluster, file(Run.of("dump --cluster " + cluster).out()))) {
        assertThat(number(scaleUp(input, 9), "/unschedulable")).isEqualTo(minimum == 3 ? 0 : 2);
        assertThat(ask("explain", input).json().at("/pods/0/podReason").asText())
            .isEqualTo(minimum == 3 ? "" : "its gang has only 3 of the 4 pods that it needs");
      }
    }
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void aMissingGroupFailsTheCheck(Spelling gang) throws IOException {
    Run run = ask("fit", racks(), gang.job(2));
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().get("warnings").toString()).contains("a group that is not in the input");
  }

  @Test
  void aConfinedGangStaysWithItsRunningMembers() throws IOException {
    Spelling gang = kubernetes("v1beta1", "schedulingConstraints: {topology: [{key: rack}]}");
    String cluster = racks(gang.declared(4), gang.pod(0, "b2"));
    assertThat(
            ask("fit", cluster, gang.job(7)).json().at("/gangs/0/placements/0/domains/0").asText())
        .isEqualTo("rack=b");
    assertThat(ask("fit", cluster, gang.job(8)).status()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"first-fit", "tight", "scheduler"})
  void aGangBuysAllItsNodesOrNone(String packing) throws IOException {
    Spelling gang = kubernetes("v1beta1", "schedulingConstraints: {topology: [{key: rack}]}");
    String cluster = racks() + " --packing " + packing;
    String[] manifests = {gang.declared(12), gang.job(12), job("other", "", 24, "", "")};
    assertThat(number(scaleUp(cluster, 3, manifests), "/newNodes")).isEqualTo(3);

    Run capped = scaleUp(cluster, 2, manifests);
    assertThat(number(capped, "/newNodes")).isZero();
    assertThat(number(capped, "/unschedulable")).isEqualTo(12);
    assertThat(capped.out()).contains("node group d is at its maximum of 2");
  }

  @Test
  void exclusiveJobsShareNoRackWithEachOtherOrAnotherJobSet() throws IOException {
    String exclusive = "annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: rack}";
    assertThat(number(ask("fit", racks(), jobSet("x", "", 2, 2)), "/gangs/0/fit")).isEqualTo(12);
    assertThat(number(ask("fit", racks(), jobSet("x", exclusive, 2, 2)), "/gangs/0/fit"))
        .isEqualTo(3);
    Run both = scaleUp(racks(), 0, jobSet("x", exclusive, 2, 2), jobSet("y", exclusive, 2, 2));
    assertThat(number(both, "/unschedulable")).isEqualTo(2);

    String running =
        "{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: other, labels: {jobset.sigs.k8s.io/job-key: k, jobset.sigs.k8s.io/priority: '0'}}, spec: {nodeName: a1}}";
    assertThat(number(ask("fit", racks(running), jobSet("x", exclusive, 2, 2)), "/gangs/0/fit"))
        .isEqualTo(2);
  }

  @Test
  void aLeaderGoesWithItsWorkers() throws IOException {
    String set =
        "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, metadata: {name: x, annotations: {%s}}, spec: {replicas: 4, leaderWorkerTemplate: {size: %s, workerTemplate: %s}}}";
    assertThat(number(scaleUp(racks(), 0, set.formatted("", 7, TEMPLATE)), "/unschedulable"))
        .isEqualTo(7);
    Run run =
        ask(
            "fit",
            racks(),
            set.formatted("leaderworkerset.sigs.k8s.io/exclusive-topology: rack", 3, TEMPLATE));
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().at("/gangs/0/placements").findValues("domains"))
        .map(domains -> domains.get(0).asText())
        .containsExactly("rack=a", "rack=b", "rack=c");
  }

  @Test
  void theClustersOwnGroupsAreGangs() throws IOException {
    String pod =
        "{apiVersion: v1, kind: Pod, metadata: {name: p%s, labels: {leaderworkerset.sigs.k8s.io/group-key: k%s}}, spec: {containers: [{name: c, resources: {requests: {cpu: 4}}}]}}";
    String[] pods =
        IntStream.range(0, 8).mapToObj(i -> pod.formatted(i, i / 4)).toArray(String[]::new);
    assertThat(number(scaleUp(racks(pods), 1), "/unschedulable")).isEqualTo(4);
    assertThat(number(scaleUp(racks(pods), 2), "/unschedulable")).isZero();
  }

  @Test
  void aVolcanoJobNeedsItsMinimumAndEachTasks() throws IOException {
    String job =
        "{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: v}, spec: {%s tasks: [{name: w, replicas: 30, %s template: %s}, {name: ps, replicas: 1, template: {spec: {containers: [{name: c, resources: {requests: {cpu: %s}}}]}}}]}}";
    BiFunction<String, Integer, String> with =
        (own, cpu) -> job.formatted("minAvailable: 11,", own, TEMPLATE, cpu);
    assertThat(number(scaleUp(racks(), 0, job.formatted("", "", TEMPLATE, 4)), "/placements"))
        .isZero();
    assertThat(number(scaleUp(racks(), 0, with.apply("minAvailable: 10,", 4)), "/placements"))
        .isEqualTo(21);
    assertThat(number(scaleUp(racks(), 0, with.apply("minAvailable: 10,", 5)), "/placements"))
        .isZero();
    assertThat(number(scaleUp(racks(), 0, with.apply("", 5)), "/placements")).isEqualTo(24);
  }

  @Test
  void aJobMayAskForItsOwnGang() throws IOException {
    String job =
        job("j", "", 9, "", "")
            .replace(
                "parallelism",
                "scheduling: {schedulingPolicy: {gang: {}}, schedulingConstraints: {topology: [{key: rack}]}}, parallelism");
    assertThat(ask("explain", racks(), job).json().at("/pods/0/podReason").asText())
        .isEqualTo("its gang needs 9 pods in one rack, and there is room for 8");
  }

  @Test
  void aQueuedJobTakesTheFirstFlavorWithQuotaLeft() throws IOException {
    String cluster = file(Run.of("dump --cluster " + racks(QUEUES)).out());
    assertThat(
            ask("fit", cluster, queued("j", 4))
                .json()
                .at("/gangs/0/placements/0/nodes")
                .fieldNames())
        .toIterable()
        .containsExactly("a1");
    assertThat(
            ask("fit", cluster, queued("j", 5))
                .json()
                .at("/gangs/0/placements/0/nodes")
                .fieldNames())
        .toIterable()
        .containsExactly("b1", "b2");
    Run over = ask("fit", cluster, queued("j", 6));
    assertThat(over.status()).isEqualTo(1);
    assertThat(over.json().at("/gangs/0/limitedBy").asText())
        .isEqualTo(
            "exceeded nominal quota of ClusterQueue all: requested cpu=6, flavor b has 5 left");

    Run three = scaleUp(cluster, 9, queued("j", 4), queued("k", 4), queued("l", 4));
    assertThat(number(three, "/placements")).isEqualTo(8);
    assertThat(number(three, "/newNodes")).isZero();
  }

  @Test
  void kueueAdmitsAJobSetWholeAndConfinesAPodSet() throws IOException {
    String queues = QUEUES.replace("nodeLabels: {rack: a}", "").replace("Quota: 6", "Quota: 99");
    String label = "labels: {kueue.x-k8s.io/queue-name: q}";
    assertThat(number(scaleUp(racks(queues), 0, jobSet("x", label, 5, 5)), "/placements")).isZero();
    String confined = "metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}},";
    String job = job("j", "kueue.x-k8s.io/queue-name: q", 5, confined, "");
    assertThat(number(ask("fit", racks(queues), job), "/gangs/0/fit")).isEqualTo(3);
  }

  @Test
  void whatElseMayHoldAQueuedJobFailsTheCheck() throws IOException {
    Map.of(
            QUEUES.replace("name: q", "name: other"), "LocalQueue default/q is not in the input",
            QUEUES.replace("namespaceSelector: {},", ""), "does not select this namespace",
            QUEUES.replace("{clusterQueue", "{stopPolicy: Hold, clusterQueue"), "is stopped",
            QUEUES.replace("namespaceSelector", "admissionChecks: [x], namespaceSelector"),
                "admission checks",
            QUEUES.replace("name: cpu", "name: memory"), "no flavor that suits")
        .forEach(
            (queues, said) -> {
              Run run = assertDoesNotThrow(() -> ask("fit", racks(queues), queued("j", 1)));
              assertThat(run.status()).as(said).isEqualTo(1);
              assertThat(run.out()).contains(said);
            });
  }

  @Test
  void aGangPreemptsOnlyWhereNoDomainIsFree() throws IOException {
    String busy =
        "{apiVersion: v1, kind: Pod, metadata: {name: %1$s}, spec: {nodeName: %1$s, "
            + CONTAINERS
            + "}}";
    String cluster = racks(busy.formatted("a1"), busy.formatted("b1"));
    String urgent =
        jobSet("x", "annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: rack}", 2, 8)
            .replace("containers", "priority: 9, containers");
    assertThat(ask("fit", cluster, urgent).status()).isEqualTo(1);

    Run run = ask("fit --preempt", cluster, urgent);
    assertThat(run.status()).as(run.out()).isZero();
    assertThat(run.json().at("/gangs/0/placements/0/domains/0").asText()).isEqualTo("rack=c");
    assertThat(run.json().at("/gangs/0/placements/0").has("preemptions")).isFalse();
    assertThat(number(run, "/gangs/0/placements/1/preemptions")).isEqualTo(1);
  }

  @Test
  void aNamespacesDefaultQueueHoldsADeploymentPodByPod() throws IOException {
    String cluster = racks(QUEUES.replace("name: q", "name: default"));
    String web =
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 7, template: "
            + TEMPLATE
            + "}}";
    assertThat(number(ask("fit", cluster, web), "/workloads/0/replicas")).isEqualTo(5);
    assertThat(number(scaleUp(cluster, 9, web), "/unschedulable")).isEqualTo(2);
  }

  @Test
  void divideSaysThatItWouldSplitAGang() throws IOException {
    String divide = "divide --check --member a=" + racks() + " -f " + file(jobSet("x", "", 2, 2));
    assertThat(Run.of(divide).status()).isEqualTo(1);
    assertThat(Run.of(divide + " --together").status()).isZero();
  }

  @Test
  void aKubeflowJobIsAGangOnlyIfItAsks() throws IOException {
    String job =
        "{apiVersion: kubeflow.org/v1, kind: PyTorchJob, metadata: {name: t}, spec: {%s pytorchReplicaSpecs: {Master: {template: %2$s}, Worker: {replicas: 24, template: %2$s}}}}";
    String policy = "runPolicy: {schedulingPolicy: {queue: q}},";
    assertThat(number(scaleUp(racks(), 0, job.formatted("", TEMPLATE)), "/placements"))
        .isEqualTo(24);
    assertThat(number(scaleUp(racks(), 0, job.formatted(policy, TEMPLATE)), "/placements"))
        .isZero();
  }

  @Test
  void aWrongMinimumIsNamed() throws IOException {
    Spelling gang = kubernetes("v1beta1", "");
    Run run = ask("fit", racks(), gang.declared(0), gang.job(1));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("PodGroup", "spec.schedulingPolicy.gang.minCount");
  }
}
