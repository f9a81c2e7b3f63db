package dev.headroom.cli;

import static dev.headroom.cli.Samples.deployment;
import static dev.headroom.cli.Samples.file;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Cluster;
import dev.headroom.core.Pod;
import dev.headroom.core.ReplicaLabels;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.KubernetesReader;
import dev.headroom.kubernetes.Manifests;
import dev.headroom.kubernetes.SchedulerConfiguration;
import dev.headroom.kubernetes.VersionChoice;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Kubernetes 1.35 to 1.37 change. Each figure is worked out from their source. */
class VersionsTest {
  private static final String WEB = deployment("web", 1, "cpu: 1");
  private static final String AT_36 = "--kubernetes-version 1.36";
  private static final String AT_37 = "--kubernetes-version 1.37";
  private static final String COMPARES =
      "--kubernetes-version 1.35 --feature-gates TaintTolerationComparisonOperators=true";

  private static final String SHRINKING =
      running(
          "resources: {requests: {cpu: 2}}, containers: [{name: c}]",
          "resources: {requests: {cpu: 6}}, allocatedResources: {cpu: 6}");

  private static final String STORAGE =
      """
      ---
      {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: s}, provisioner: d.example,
       volumeBindingMode: WaitForFirstConsumer}
      ---
      {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: d.example}, spec: {%s}}
      """;

  private static final String WITH_VOLUME =
      deployment(
          "web",
          1,
          "cpu: 1",
          "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: s,"
              + " accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}}}}]");

  @TempDir Path folder;

  private static String node(String name, String spec, String status) {
    return """
        ---
        {apiVersion: v1, kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %<s}},
         spec: {%s}, status: {allocatable: {cpu: 8, memory: 16Gi, pods: 110}, %s}}
        """
        .formatted(name, spec, status);
  }

  private static String node(String name) {
    return node(name, "", "");
  }

  private static String kubelet(String name, String version) {
    return node(name, "", "nodeInfo: {kubeletVersion: " + version + "}");
  }

  private static String running(String spec, String status) {
    return "---\n{apiVersion: v1, kind: Pod, metadata: {name: old}, spec: {nodeName: a, %s}, status: {%s}}\n"
        .formatted(spec, status);
  }

  private static String bare(String spec) {
    return "---\n{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {" + spec + "}}\n";
  }

  private Run run(String command, String cluster, String workload, String flags) {
    return Run.of(
        command
            + " --cluster "
            + file(folder, cluster)
            + " -f "
            + file(folder, workload)
            + " -o json --check "
            + flags);
  }

  /** Returns a count that passes the check, unless it is 0. */
  private int fits(String cluster, String workload, String flags) {
    Run run = run("fit", cluster, workload, flags);
    int count = count(run);
    assertThat(run.status()).as(run.out()).isEqualTo(count > 0 ? 0 : 1);
    return count;
  }

  private static int count(Run run) {
    return run.json().at("/workloads/0/replicas").intValue();
  }

  private static void assertQualified(Run run, int count, String warning) {
    assertThat(count(run)).isEqualTo(count);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().get("warnings").toString()).contains(warning);
  }

  private static Manifests read(String cluster, String workload, String version) {
    Cluster present =
        KubernetesReader.readCluster(
            List.of(Input.ofText("cluster", cluster)), VersionChoice.of(version));
    return KubernetesReader.readWorkloads(
        present, List.of(Input.ofText("workload", workload)), "default");
  }

  private static List<String> scores(Manifests read, PredicateChecker checker, String plugin) {
    return checker
        .score(DeltaClusterSnapshot.of(read.cluster()), read.workloads().get(0).template())
        .stream()
        .map(
            each ->
                each.node()
                    + " "
                    + (plugin.isEmpty() ? (Long) each.total() : each.byPlugin().get(plugin)))
        .toList();
  }

  private static List<String> scores(
      String cluster, String workload, String version, String plugin) {
    return scores(read(cluster, workload, version), PredicateChecker.standard(), plugin);
  }

  private String dumped(String cluster) {
    return Run.of("dump --cluster " + file(folder, cluster)).out();
  }

  @Test
  void theVersionIsTheFlagsOrTheDumpsOrTheNewestKubelets() {
    String lagging = kubelet("a", "v1.35.1") + SHRINKING;
    String mixed = lagging + kubelet("b", "v1.36.2-eks-1");
    assertThat(fits(mixed, WEB, "")).isEqualTo(2 + 8);
    assertThat(fits(dumped(mixed), WEB, "")).isEqualTo(2 + 8);
    assertThat(count(run("fit", mixed, WEB, "--kubernetes-version v1.35.0"))).isEqualTo(6 + 8);
    assertThat(count(run("fit", lagging, WEB, ""))).isEqualTo(6);

    String stamped =
        dumped(lagging)
            .replace(
                "\"headroomDump\":1", "\"headroomDump\":1,\"headroomKubernetesVersion\":\"1.36\"");
    assertThat(fits(stamped, WEB, "")).isEqualTo(2);
    assertThat(fits(dumped(stamped), WEB, "")).isEqualTo(2);
  }

  @Test
  void aVersionOutOfRangeIsRefusedInAFlagAndSaidOfACluster() {
    run("fit", node("a"), WEB, "--kubernetes-version 1.38").assertRefused("1.34 to 1.37, not 1.38");
    run("fit", node("a"), WEB, "--kubernetes-version latest").assertRefused("--kubernetes-version");
    assertQualified(run("fit", kubelet("a", "v1.40.0"), WEB, ""), 8, "answers follow 1.37");
    assertThat(fits(kubelet("a", "v1.40.0"), WEB, AT_37)).isEqualTo(8);
    Run old = run("fit", kubelet("a", "v1.28.3"), WEB, "");
    assertThat(old.status()).isZero();
    assertThat(old.out()).contains("answers follow 1.34");
  }

  @Test
  void gatesAreTakenAsKubeSchedulerTakesThem() {
    String cluster = node("a") + SHRINKING;
    assertThat(fits(cluster, WEB, AT_36 + " --feature-gates MemoryQoS=true,")).isEqualTo(2);
    assertThat(
            fits(
                cluster, WEB, AT_36 + " --feature-gates InPlacePodLevelResourcesVerticalScaling=0"))
        .isEqualTo(6);
    assertThat(fits(cluster, WEB, "--kubernetes-version 1.35 --feature-gates AllAlpha=true"))
        .isEqualTo(2);
    run("fit", cluster, WEB, "--feature-gates VolumeLimitScalng=true")
        .assertRefused("did you mean VolumeLimitScaling?");
    run("fit", kubelet("a", "v1.37.0"), WEB, "--feature-gates NodeDeclaredFeatures=false")
        .assertRefused("locked to true in Kubernetes 1.37");
    assertQualified(
        run("fit", node("a"), WEB, "--feature-gates PodLevelResources=false"),
        8,
        "does not simulate the feature gate PodLevelResources=false");
  }

  @Test
  void anUnknownValueStopsOnlyTheReadingOfAClusterThatIsNotNewer() {
    String odd = "tolerations: [{key: v, operator: SemverGt, value: 1.2.3}]";
    String pod = running("containers: [{name: c, resources: {requests: {cpu: 3}}}], " + odd, "");
    run("fit", node("a") + pod, WEB, "").assertRefused("operator: must be one of");
    run("fit", node("a"), deployment("web", 1, "cpu: 1", odd), "").assertRefused("SemverGt");
    String newer = kubelet("a", "v1.38.0");
    assertQualified(run("fit", newer + pod, WEB, AT_37), 5, "may be from a newer Kubernetes");
    assertQualified(run("fit", newer, deployment("web", 1, "cpu: 1", odd), AT_37), 8, "SemverGt");
  }

  @Test
  void anUnknownFieldAmongTheRulesOfARunningPodFailsTheCheck() {
    String pod = running("containers: [{name: c}], affinity: {workloadAntiAffinity: {}}", "");
    assertQualified(run("fit", node("a") + pod, WEB, ""), 8, "workloadAntiAffinity");
  }

  @Test
  void balanceIsScoredByItsChange() {
    String cluster =
        node("a")
            + node("b")
            + Samples.pod("x", "a", "cpu: 1, memory: 10Gi")
            + Samples.pod("y", "b", "cpu: 3, memory: 6Gi");
    String pod = deployment("web", 1, "cpu: 1, memory: 512Mi");
    String plugin = "NodeResourcesBalancedAllocation";
    assertThat(scores(cluster, pod, "1.35", plugin)).containsExactly("b 95", "a 79");
    assertThat(scores(cluster, pod, "1.36", plugin)).containsExactly("a 77", "b 72");
    String alone = bare("containers: [{name: c, resources: {requests: {cpu: 1, memory: 512Mi}}}]");
    assertThat(scores(cluster, alone, "1.34", "")).containsExactly("b 449", "a 433");
    assertThat(scores(cluster, alone, "1.36", "")).containsExactly("a 431", "b 426");
  }

  @Test
  void aPodLevelResizeHoldsTheLargestAmount() {
    assertThat(fits(node("a") + SHRINKING, WEB, AT_36)).isEqualTo(2);
    assertThat(fits(node("a") + SHRINKING, WEB, AT_37)).isEqualTo(2);
    assertQualified(run("fit", node("a") + SHRINKING, WEB, ""), 6, "status.resources is ignored");
    String refused =
        running(
            "resources: {requests: {cpu: 20}}, overhead: {cpu: 1}, containers: [{name: c}]",
            "resources: {requests: {cpu: 3}}, conditions: [{type: PodResizePending, reason: Infeasible}]");
    assertThat(fits(node("a") + refused, WEB, AT_36)).isEqualTo(4);
    Pod old = read(node("a") + SHRINKING, WEB, "1.36").cluster().pods().get(0);
    assertThat(old.replacement().spec().heldRequests()).isEqualTo(Resources.of("cpu", "2"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1.36|RestartAllContainersOnContainerExits||restartPolicyRules: [{action: RestartAllContainers}]",
        "1.36|UserNamespacesHostNetworkSupport|hostNetwork: true, hostUsers: false|name: c",
        "1.37|VolumeBindMountOptions||volumeMounts: [{name: v, bindMountOptions: [noexec]}]"
      })
  void aNodeMustDeclareWhatAPodNeeds(
      String version, String feature, String spec, String container) {
    String pod =
        bare(
            "containers: [{resources: {requests: {cpu: 1}}, "
                + container
                + "}], "
                + Objects.toString(spec, ""));
    String flags = "--kubernetes-version " + version;
    assertThat(fits(node("a"), pod, flags)).isZero();
    assertThat(run("fit", node("a"), pod, flags).out())
        .contains("node(s) didn't match Pod's required features");
    String declaring = node("a", "", "declaredFeatures: [Other, " + feature + "]");
    assertThat(fits(declaring, pod, flags)).isEqualTo(8);
    assertThat(fits(dumped(declaring), pod, flags)).isEqualTo(8);
    assertQualified(run("fit", node("a"), pod, ""), 8, feature);

    Path profile =
        file(
            folder,
            "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration,"
                + " profiles: [{plugins: {filter: {disabled: [{name: NodeDeclaredFeatures}]}}}]}");
    assertThat(fits(node("a"), pod, flags + " --scheduler-config " + profile)).isEqualTo(8);
  }

  @ParameterizedTest
  @CsvSource({
    "Gt,900,950,8",
    "Gt,900,900,0",
    "Gt,900,0950,0",
    "Gt,900,+950,0",
    "Gt,-1,0,8",
    "Gt,-1,-0,0",
    "Gt,1,9223372036854775807,8",
    "Gt,1,9223372036854775808,0",
    "Gt,x,1,0",
    "Lt,900,899,8",
    "Lt,900,900,0"
  })
  void tolerationsCompareIntegers(String operator, String own, String taint, int count) {
    String node = node("a", "taints: [{key: sla, value: '" + taint + "', effect: NoSchedule}]", "");
    String pod =
        deployment(
            "web",
            1,
            "cpu: 1",
            "tolerations: [{key: sla, operator: " + operator + ", value: '" + own + "'}]");
    assertThat(fits(node, pod, COMPARES)).isEqualTo(count);
    assertQualified(run("fit", node, pod, AT_37), 0, "tolerates nothing");
  }

  @Test
  void aRunningPodThatComparesHoldsItsRoom() {
    String pod =
        running(
            "containers: [{name: c, resources: {requests: {cpu: 6}}}], tolerations: [{key: sla, operator: Gt, value: '9'}]",
            "");
    assertThat(fits(node("a") + pod, WEB, "")).isEqualTo(2);
  }

  @Test
  void aDriverMayInsistOnBeingInstalled() {
    String cluster = node("a") + STORAGE.formatted("preventPodSchedulingIfMissing: true");
    assertThat(fits(cluster, WITH_VOLUME, AT_37)).isZero();
    assertThat(
            run("fit", cluster, WITH_VOLUME, AT_36 + " --feature-gates VolumeLimitScaling=true")
                .out())
        .contains("d.example CSI driver is not installed on the node");
    assertQualified(run("fit", cluster, WITH_VOLUME, AT_36), 8, "preventPodSchedulingIfMissing");
    assertThat(fits(cluster, WEB, AT_37)).isEqualTo(8);
    assertThat(fits(node("a") + STORAGE.formatted(""), WITH_VOLUME, AT_37)).isEqualTo(8);
    String installed =
        cluster
            + "---\n{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a}, spec: {drivers: [{name: d.example}]}}";
    assertThat(fits(installed, WITH_VOLUME, AT_37)).isEqualTo(8);

    // A new node is expected to get what the others have.
    String flags =
        AT_37 + " --node-groups " + file(folder, Samples.group("g", "cpu: 8, pods: 110", ""));
    String nine = WITH_VOLUME.replace("replicas: 1", "replicas: 9");
    assertThat(run("scale-up", installed, nine, flags).status()).isZero();
    assertThat(run("scale-up", cluster, nine, flags).status()).isEqualTo(1);
  }

  @Test
  void resizesAreSummedBeforeTheyAreCompared() {
    String swapping =
        node("a")
            + running(
                "containers: [{name: a, resources: {requests: {cpu: 1}}}, {name: b, resources: {requests: {cpu: 3}}}]",
                "containerStatuses: [{name: a, allocatedResources: {cpu: 3}, resources: {requests: {cpu: 3}}},"
                    + " {name: b, allocatedResources: {cpu: 1}, resources: {requests: {cpu: 1}}}]");
    assertThat(fits(swapping, WEB, AT_36)).isEqualTo(2);
    assertThat(fits(swapping, WEB, AT_37)).isEqualTo(4);
    assertThat(fits(swapping, WEB, "--feature-gates InPlacePodVerticalScaling=false")).isEqualTo(4);
    String starting =
        node("a")
            + running(
                "initContainers: [{name: i, resources: {requests: {cpu: 1}}}], containers: [{name: c}]",
                "initContainerStatuses: [{name: i, allocatedResources: {cpu: 5}, resources: {requests: {cpu: 5}}}]");
    assertThat(fits(starting, WEB, AT_36)).isEqualTo(7);
    assertThat(fits(starting, WEB, AT_37)).isEqualTo(3);
  }

  @Test
  void storageCapacityIsScored() {
    String room =
        "---\n{apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: %s}, storageClassName: s,"
            + " nodeTopology: {matchLabels: {kubernetes.io/hostname: %<s}}, capacity: %s, maximumVolumeSize: 15Gi}\n";
    String cluster =
        node("a")
            + node("b")
            + STORAGE.formatted("storageCapacity: true")
            + room.formatted("a", "20Gi")
            + room.formatted("b", "100Gi");
    assertThat(scores(cluster, WITH_VOLUME, "1.37", "VolumeBinding"))
        .containsExactly("b 90", "a 50");
    assertThat(scores(cluster, WITH_VOLUME, "1.36", "VolumeBinding"))
        .containsExactly("a null", "b null");

    SchedulerConfiguration packing =
        SchedulerConfiguration.read(
            Input.ofText(
                "profile",
                """
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: KubeSchedulerConfiguration
        profiles:
        - plugins:
            multiPoint: {enabled: [{name: NodeDeclaredFeatures}, {name: ImageLocality, weight: 3}]}
            score: {enabled: [{name: VolumeBinding, weight: 2}]}
            permit: {enabled: [{name: GangScheduling}]}
            placementScore: {enabled: [{name: PodGroupPodsCount}]}
          pluginConfig:
          - {name: VolumeBinding, args: {shape: [{utilization: 0, score: 0}, {utilization: 100, score: 10}]}}
        """),
            InstantSource.fixed(Instant.EPOCH));
    assertThat(packing.warnings()).isEmpty();
    assertThat(scores(read(cluster, WITH_VOLUME, "1.37"), packing.checker(), "VolumeBinding"))
        .containsExactly("a 100", "b 20");

    String volume =
        "---\n{apiVersion: v1, kind: PersistentVolume, metadata: {name: v}, status: {phase: Available},"
            + " spec: {storageClassName: s, accessModes: [ReadWriteOnce], capacity: {storage: 40Gi}}}";
    assertThat(scores(cluster + volume, WITH_VOLUME, "1.37", "VolumeBinding"))
        .containsExactly("a 75", "b 75");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1.36|resources: {cpu: 4}",
        "1.37|containers: [c, d], mapping: [{name: cpu, quantity: 1}], overhead: [{name: cpu, perPod: 1, perContainer: 1}]"
      })
  void aClaimMayTakeCpu(String version, String claim) {
    String cluster =
        node("a")
            + running(
                "containers: [{name: c, resources: {requests: {cpu: 1}}}]",
                "nodeAllocatableResourceClaimStatuses: [{" + claim + "}]");
    String flags = "--kubernetes-version " + version;
    assertThat(fits(cluster, WEB, flags + " --feature-gates DRANodeAllocatableResources=true"))
        .isEqualTo(3);
    assertQualified(run("fit", cluster, WEB, flags), 7, "DRANodeAllocatableResources is off");
  }

  @Test
  void podLevelDefaultsComeAfterAdmission() {
    String limited =
        bare(
            "resources: {requests: {cpu: 1}}, containers: [{name: a, %s}, {name: b, %<s}]"
                .formatted("resources: {requests: {cpu: 100m}, limits: {cpu: 1}}"));
    assertThat(read(node("a"), limited, "1.36").workloads().get(0).template().spec().podLimits())
        .isEqualTo(Resources.NONE);
    assertThat(read(node("a"), limited, "1.37").workloads().get(0).template().spec().podLimits())
        .isEqualTo(Resources.of("cpu", "2"));

    String cluster =
        node("a")
            + "---\n{apiVersion: v1, kind: LimitRange, metadata: {name: r}, spec: {limits: [{type: Container, defaultRequest: {cpu: 1}}]}}";
    String pod = bare("resources: {limits: {cpu: 4}}, containers: [{name: c}]");
    assertThat(fits(cluster, pod, AT_36)).isEqualTo(2);
    assertThat(fits(cluster, pod, AT_37)).isEqualTo(8);
  }

  @Test
  void aSelectorOfTheLabelsThatBindingAddsIsNotSimulated() {
    String pod =
        deployment(
            "web",
            1,
            "cpu: 1",
            "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey:"
                + " kubernetes.io/hostname, labelSelector: {matchLabels: {topology.kubernetes.io/zone: z}}}]}}");
    assertThat(fits(node("a"), pod, "")).isEqualTo(8);
    assertQualified(
        run("fit", node("a"), pod, "--kubernetes-version 1.35"), 8, "zone or region label");
  }

  @Test
  void aPodThatWaitsForBindingHoldsItsNominatedNode() {
    String waiting =
        "---\n{apiVersion: v1, kind: Pod, metadata: {name: w}, status: {nominatedNodeName: a},"
            + " spec: {containers: [{name: c, resources: {requests: {cpu: 5}}}]}}";
    assertThat(fits(node("a") + waiting, WEB, "--kubernetes-version 1.35")).isEqualTo(3);
  }

  @Test
  void imagesAreScoredAlsoFromADumpThatLacksTheirNames() {
    String cluster =
        node("a")
            + node("b", "", "images: [{names: ['secret/model:latest'], sizeBytes: 1048576000}]")
            + running("containers: [{name: c, image: secret/other}]", "");
    String pod = bare("containers: [{name: c, image: secret/model}]");
    // Half the nodes hold 1,000 MiB: 100 * (500 - 23) / (1000 - 23).
    assertThat(scores(cluster, pod, "1.34", "ImageLocality")).containsExactly("b 48", "a 0");
    String dump = dumped(cluster);
    assertThat(dump).doesNotContain("secret");
    assertThat(dumped(dump)).isEqualTo(dump);
    assertThat(scores(dump, pod, "1.34", "ImageLocality")).containsExactly("b 48", "a 0");

    String mounting =
        bare(
            "containers: [{name: c, image: x}], volumes: [{name: v, image: {reference: secret/model}}]");
    assertThat(scores(cluster, mounting, "1.35", "ImageLocality")).contains("b null");
    assertThat(scores(cluster, mounting, "1.36", "ImageLocality")).contains("b 48");
    assertThat(dumped(cluster + mounting)).doesNotContain("secret");
    assertThat(read(cluster, pod, "1.34").workloads().get(0).template().spec())
        .isEqualTo(read(cluster, mounting, "1.34").workloads().get(0).template().spec());
  }

  private static String indexed(String kind, String counts, String term) {
    return """
        ---
        {apiVersion: %s/v1, kind: %s, metadata: {name: db}, spec: {%s,
         template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}],
          affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [%s]}}}}}}
        """
        .formatted(
            kind.equals("Job") ? "batch" : "apps",
            kind,
            counts,
            term.isEmpty() ? "" : "{topologyKey: kubernetes.io/hostname, " + term + "}");
  }

  @Test
  void replicasHaveTheirOwnLabels() {
    String cluster = node("a") + node("b");
    Pod second =
        read(cluster, indexed("StatefulSet", "replicas: 2, ordinals: {start: 5}", ""), "1.34")
            .workloads()
            .get(0)
            .pods()
            .get(1);
    assertThat(second.name()).isEqualTo("db-6");
    assertThat(second.labels())
        .containsEntry(ReplicaLabels.POD_NAME, "db-6")
        .containsEntry(ReplicaLabels.POD_INDEX, "6");

    // The first replica has a node to itself.
    String first = "labelSelector: {matchLabels: {statefulset.kubernetes.io/pod-name: db-0}}";
    assertThat(fits(cluster, indexed("StatefulSet", "replicas: 9", first), "")).isEqualTo(9);
    assertThat(
            run(
                    "scale-up",
                    cluster,
                    indexed("StatefulSet", "replicas: 10", first),
                    "--node-groups " + file(folder, Samples.group("g", "cpu: 8, pods: 110", "")))
                .json()
                .get("nodes"))
        .hasSize(1);

    String job = "parallelism: 2, completions: 2, completionMode: ";
    String others =
        "labelSelector: {matchLabels: {app: db}}, %s: [batch.kubernetes.io/job-completion-index]";
    assertThat(
            fits(cluster, indexed("Job", job + "Indexed", others.formatted("matchLabelKeys")), ""))
        .isEqualTo(16);
    assertThat(
            fits(
                cluster,
                indexed("Job", job + "Indexed", others.formatted("mismatchLabelKeys")),
                ""))
        .isEqualTo(2);
    assertThat(
            fits(
                cluster,
                indexed("Job", job + "NonIndexed", others.formatted("matchLabelKeys")),
                ""))
        .isEqualTo(2);
  }
}
