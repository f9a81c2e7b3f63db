package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DivideTest {
  private static final String WEB =
      """
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {replicas: %s, template: {
        spec: {containers: [{name: c, resources: {requests: {cpu: %s}}}]}}}}
      """;
  private static final String NODE =
      "{apiVersion: v1, kind: Node, metadata: {name: %s}, status: {allocatable: {cpu: %s, pods: 99}}}";
  private static final String KARMADA =
      """
      {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: %s, %s}, spec: {taints: [%s]},
       status: {conditions: [{type: Ready, status: '%s'}], resourceSummary: {allocatable: {cpu: 16, pods: 110}}}}
      """;
  private static final String QUOTA =
      "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: 2}}}";
  private static final String STUCK =
      """
      {apiVersion: v1, kind: Pod, metadata: {name: web-5d9-x, ownerReferences: [{kind: ReplicaSet, name: web-5d9, controller: true}]},
       spec: {containers: [{name: c}]},
       status: {conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, lastTransitionTime: '2025-01-01T00:00:00Z'}]}}
      """;
  private static final String RUNNING =
      """
      {apiVersion: v1, kind: Pod, metadata: {name: web-5d9-y, ownerReferences: [{kind: ReplicaSet, name: web-5d9, controller: true}]},
       spec: {nodeName: a1, containers: [{name: c}]}}
      """;

  @TempDir private Path folder;

  /** Member a takes 12 of the replicas; b takes 6, though its summary says 7. */
  private String members;

  private String web;

  private String file(String... documents) throws IOException {
    return Files.writeString(
            Files.createTempFile(folder, "in", ".yaml"), String.join("\n---\n", documents))
        .toString();
  }

  @BeforeEach
  void writeFiles() throws IOException {
    members =
        " --member a="
            + file(NODE.formatted("a1", 12), RUNNING)
            + " --member b="
            + file(NODE.formatted("b1", 3.5), NODE.formatted("b2", 3.5), STUCK);
    web = " -f " + file(WEB.formatted("web", 9, 1));
  }

  private Run divide(String flags) {
    return Run.of("divide" + web + members + " " + flags);
  }

  private static String column(JsonNode report, String field) {
    StringJoiner values = new StringJoiner(" ");
    report.get("clusters").forEach(cluster -> values.add(cluster.path(field).asText("-")));
    return values.toString();
  }

  @ParameterizedTest
  @CsvSource({
    "--strategy duplicated, 9 9",
    "--strategy static --weight a=1 --weight b=2, 3 6",
    "--strategy dynamic, 6 3",
    "--strategy aggregated, 9 0",
    "--score a=1 --score b=9, 3 6",
    "--previous b=6, 2 7",
    "--previous b=6 --fresh, 5 4",
    "--previous b=6 --fresh --uid b, 4 5",
    "--previous a=6 --previous b=6 --replicas 4, 2 2",
    "--previous a=4 --previous b=5 --rebalance, 5 4",
    "--previous a=4 --previous b=5 --rebalance --now 2025-01-01T00:05:00Z, 4 5",
    "--previous a=9 --score a=1 --score b=2 --previous-score a=1 --previous-score b=1.9, 9 0",
    "--previous a=9 --score a=1 --score b=2 --previous-score a=1 --previous-score b=1, 3 6"
  })
  void assigns(String flags, String assigned) {
    assertThat(column(divide(flags + " -o json").json(), "assigned")).isEqualTo(assigned);
  }

  /** Makes a and b Karmada Clusters with room for 16 each, of which b is healthy. */
  private void karmadaMembers(String metadata, String taints, String ready) throws IOException {
    members =
        (" --member a=" + file(KARMADA.formatted("a", metadata, taints, ready)))
            + (" --member b=" + file(KARMADA.formatted("b", "", "", "True")));
    web = " -f " + file(WEB.formatted("web", 10, 1));
  }

  @ParameterizedTest
  @CsvSource({
    "--previous a=2 --previous b=2, 2 8",
    "--previous a=2 --previous b=2 --strategy aggregated, 2 8",
    "--previous a=2 --previous b=2 --strategy static, 2 8",
    "--previous a=2 --previous b=2 --strategy static --weight a=9 b=1, 2 8",
    "--previous a=2 --previous b=2 --strategy duplicated, 2 10",
    "--previous a=2 --previous b=2 --score a=9 --score b=1, 2 8",
    "--previous a=2 --previous b=2 --fresh, 1 9",
    "--previous a=4 --previous b=4 --replicas 4, 2 2",
    "--previous a=4 --replicas 3 --strategy duplicated, 3 3",
    "--strategy dynamic, 0 10",
    "--strategy aggregated, 0 10",
    "--strategy duplicated, 0 10",
    "--strategy static --weight a=1, 0 10",
    "--together, 0 1"
  })
  void anUnreadyMemberGetsNoNewReplicas(String flags, String assigned) throws IOException {
    karmadaMembers("", "{key: cluster.karmada.io/not-ready, effect: NoSchedule}", "False");
    Run run = divide(flags + " --check -o json");
    assertThat(column(run.json(), "assigned")).isEqualTo(assigned);
    assertThat(run.status()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '' | '' | False | 2 8 | not ready
          '' | '' | Unknown | 2 8 | not ready
          '' | {key: k, value: v, effect: NoSchedule} | True | 2 8 | tainted k=v:NoSchedule
          '' | {key: k, effect: NoExecute, timeAdded: null} | True | 2 8 | tainted k:NoExecute
          deletionTimestamp: "2025-01-01T00:00:00Z" | '' | True | 0 10 | being deleted
          """)
  void saysWhyAMemberIsClosed(
      String metadata, String taints, String ready, String assigned, String reason)
      throws IOException {
    karmadaMembers(metadata, taints, ready);
    String flags = "--previous a=2 --previous b=2";
    JsonNode report = divide(flags + " -o json").json();
    assertThat(column(report, "assigned")).isEqualTo(assigned);
    assertThat(column(report, "available")).isEqualTo("0 16");
    assertThat(column(report, "limitedBy")).isEqualTo("status summary");
    assertThat(column(report, "closed")).isEqualTo(reason + " -");
    assertThat(divide(flags).out()).contains("a is " + reason + ", so it gets no new replicas");
  }

  @Test
  void aPreferenceClosesNoMember() throws IOException {
    karmadaMembers("deletionTimestamp: null", "{key: k, effect: PreferNoSchedule}", "True");
    assertThat(column(divide("-o json").json(), "assigned")).isEqualTo("5 5");
  }

  @ParameterizedTest
  @CsvSource({"duplicated", "static", "dynamic", "aggregated"})
  void refusesWhenEveryMemberIsClosed(String strategy) throws IOException {
    // A file's only Cluster describes the member, whatever its name.
    members = " --member a=" + file(KARMADA.formatted("other", "", "", "False"));
    Run run = divide("--previous a=2 --check -o json --strategy " + strategy);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().get("shortfall").asInt()).isEqualTo(7);
    assertThat(column(run.json(), "assigned")).isEqualTo("2");
  }

  @Test
  void namesTheSummaryWhereItIsBelowTheAccurateEstimate() throws IOException {
    String graded =
        """
        {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: a},
         spec: {resourceModels: [{grade: 0, ranges: [{name: cpu, min: 0, max: 1}]}]},
         status: {resourceSummary: {allocatable: {cpu: 8, pods: 110}, allocatableModelings: [{grade: 0, count: 1}]}}}
        """;
    members = " --member a=" + file(graded, NODE.formatted("a1", "7900m"));
    web = " -f " + file(WEB.formatted("web", 2, "100m"));
    JsonNode report = divide("-o json").json();
    assertThat(column(report, "available")).isEqualTo("0");
    assertThat(column(report, "source")).isEqualTo("accurate");
    assertThat(column(report, "limitedBy")).isEqualTo("summary");
    assertThat(divide("").out())
        .contains("a is held to 0 replicas of default/web by its summary", "estimate is 79.");
  }

  @Test
  void oneFlagMayNameSeveralMembersOrWeights() {
    String line = "divide -o json --strategy static" + web;
    assertThat(Run.of(line + members.replace("--member b=", "b=") + " --weight a=1 b=2").json())
        .isEqualTo(Run.of(line + members + " --weight a=1 --weight b=2").json());
  }

  @Test
  void theAccurateEstimatorCanBeSwitchedOff() {
    JsonNode accurate = divide("-o json").json();
    assertThat(column(accurate, "available") + " " + column(accurate, "source"))
        .isEqualTo("12 6 accurate accurate");
    JsonNode general = divide("--no-accurate -o json").json();
    assertThat(column(general, "available") + " " + column(general, "source"))
        .isEqualTo("12 7 summary summary");
  }

  @Test
  void tooLittleRoomIsARefusalWithTheShortfall() {
    Run run = divide("--replicas 25 --check");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .startsWith("Cannot divide 25 replicas of default/web: the clusters lack room for 7.");
    assertThat(divide("--replicas 25 -o json").json().get("shortfall").asInt()).isEqualTo(7);
    assertThat(divide("--strategy duplicated --check").status()).isEqualTo(1);
    assertThat(divide("--strategy duplicated").out())
        .contains("b is given 3 replicas of default/web more than it can take");
    assertThat(divide("--check").status()).isZero();
  }

  @Test
  void laterWorkloadsSeeTheEarlierOnesFromAPipeToo() throws IOException {
    String twenty =
        IntStream.range(0, 20)
            .mapToObj(i -> WEB.formatted("w" + i, 1, 1))
            .collect(Collectors.joining("---\n"));
    String small = file(NODE.formatted("n1", 2));
    JsonNode report =
        Run.withInput(
                twenty, "divide -f - --member a=" + small + " --member b=" + small + " -o json")
            .json();
    assertThat(column(report, "assigned")).isEqualTo("2 2");
    assertThat(report.get("shortfall").asInt()).isEqualTo(16);
    assertThat(report.get("workloads")).hasSize(20);
  }

  @Test
  void overridesAndAssumedWorkloadsApplyToOneMember() throws IOException {
    String flags =
        "--override a="
            + file(WEB.formatted("web", 1, 3))
            + " --assume b="
            + file(WEB.formatted("sent", 1, 2));
    assertThat(column(divide(flags + " -o json").json(), "available")).isEqualTo("4 4");
  }

  @Test
  void warnsOfWhatItLeavesOut() {
    assertThat(divide("--previous c=3 --weight a=1 -o json").json().get("warnings").toString())
        .contains("c is no member", "--weight counts only with --strategy static");
  }

  @Test
  void dividesWholeSets() throws IOException {
    web = " -f " + file(WEB.formatted("web", 2, 1), WEB.formatted("db", 1, 3));
    JsonNode report = divide("--together -o json").json();
    assertThat(column(report, "available") + " " + column(report, "assigned")).isEqualTo("2 1 1 0");
  }

  @Test
  void readsKarmadaClustersAndWritesEveryFormat() {
    String line = "divide -f examples/web.yaml --member west=examples/karmada-west.yaml -o ";
    assertThat(Run.of(line + "yaml").out()).contains("available: 12", "summary");
    assertThat(Run.of(line + "html").out())
        .contains("<svg", "10 replicas of shop/web: 10 on west.");
  }

  @Test
  void aServerAnswersForItsMemberAndAFailingOneFallsBack() throws Exception {
    try (Served served =
        new Served("--cluster-name a --cluster " + file(NODE.formatted("a1", 12), QUOTA))) {
      String flags =
          "--timeout 1m --estimator a=" + served.address() + " --estimator b=" + served.address();
      JsonNode report = divide(flags + " -o json").json();
      assertThat(column(report, "available") + " " + column(report, "source"))
          .isEqualTo("2 7 accurate summary");
      assertThat(column(report, "error")).startsWith("- ").contains("cluster name does not match");
      assertThat(divide(flags).out()).contains("b falls back on its summary");
      Run rebalance = divide(flags + " --previous b=9 --rebalance");
      assertThat(rebalance.status()).isEqualTo(3);
      assertThat(rebalance.err()).contains("cannot count the unschedulable replicas");
    }
  }

  @Test
  void serveTakesKarmadasFlags() throws Exception {
    String flags =
        " --feature-gates=AllAlpha=true,AllBeta=true,ResourceQuotaEstimate=false --logging-format=json --v=4"
            + " --kube-api-qps=20 --kube-api-burst=30 --parallelism=2 --insecure-skip-grpc-client-verify=false --kubeconfig=";
    try (Served served =
        new Served("--cluster-name=a --cluster " + file(NODE.formatted("a1", 5), QUOTA) + flags)) {
      assertThat(
              column(
                  divide("--timeout 1m -o json --estimator a=" + served.address()).json(),
                  "available"))
          .isEqualTo("5 6");
    }
  }

  @Test
  void refusesFlagsThatCannotBeMeant() {
    divide("--weight c=1 --strategy static").assertRefused("--weight names c", "a, b");
    divide("--estimator a=nowhere").assertRefused("HOST:PORT");
    divide("--member a=x").assertRefused("names a twice");
    divide("--strategy best").assertRefused("duplicated, static, dynamic, aggregated");
    divide("--strategy static --weight a=-1").assertRefused("weight of a");
    divide("--rebalance").assertRefused("--previous");
    divide("--replicas -1").assertRefused("must not be negative");
    String serve =
        "serve --cluster-name a --cluster examples/cluster.yaml --bind-address 127.0.0.1 ";
    Run.of(serve + "--grpc-client-ca-file ca.crt").assertRefused("--grpc-auth-cert-file");
    Run.of(serve + "--server-port 70000").assertRefused("65535");
  }
}
