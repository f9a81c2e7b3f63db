package dev.headroom.cli;

import static dev.headroom.cli.Samples.file;
import static dev.headroom.cli.Samples.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutageGateTest {
  private static final String NODES = host("a1", "a") + host("b1", "b");
  private static final String ALL_IN_A =
      NODES + pod("web-0", "a1", 1, "") + pod("web-1", "a1", 1, "") + pod("web-2", "a1", 1, "");

  @TempDir private Path folder;

  private static String host(String name, String zone) {
    return node(
        name,
        "host: %s, topology.kubernetes.io/zone: %2$s, zone: %2$s, pool: %2$s".formatted(name, zone),
        "cpu: 4, pods: 9");
  }

  /** Returns a pod of the ReplicaSet that its name begins with. */
  private static String pod(String name, String node, int cpu, String more) {
    return """
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: %s},
           ownerReferences: [{kind: ReplicaSet, name: %2$s, controller: true}]},
         spec: {nodeName: %s, containers: [{name: c, resources: {requests: {cpu: %d}}}], %s}}
        """
        .formatted(name, name.replaceFirst("-.*", ""), node, cpu, more);
  }

  private static String budget(String app, String rule) {
    return """
        ---
        {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s},
         spec: {%s, selector: {matchLabels: {app: %1$s}}}}
        """
        .formatted(app, rule);
  }

  private static String database(String volume) {
    return pod("db-0", "a1", 1, "volumes: [{name: d, persistentVolumeClaim: {claimName: d}}]")
        + """
        ---
        {apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeName: d}, status: {phase: Bound},
         metadata: {name: d, annotations: {pv.kubernetes.io/bind-completed: "yes"}}}
        ---
        {apiVersion: v1, kind: PersistentVolume, %s}
        """
            .formatted(volume);
  }

  private Run run(String cluster, String flags) {
    return Run.of("outage --check --cluster " + file(folder, cluster) + " " + flags);
  }

  @Test
  void aWorkloadInOneZoneIsReportedThoughNothingIsStranded() {
    String cluster = ALL_IN_A + budget("web", "minAvailable: 2");
    Run run = run(cluster, "--lose zone=a");
    assertThat(run.status()).isZero();
    assertThat(run.out())
        .startsWith(
            """
            Losing zone=a strands none of its 3 pods.
            Losing zone=a takes all 3 replicas of default/web.
            Losing zone=a breaks the disruption budget default/web, with 0 ready pods left of the 2 that it wants.
            """);
    JsonNode scenario = run(cluster, "--lose zone=a -o json").json().at("/scenarios/0");
    assertThat(scenario.get("workloads"))
        .hasToString(
            "[{\"name\":\"default/web\",\"kind\":\"ReplicaSet\",\"replicas\":3,\"ready\":3,"
                + "\"left\":0,\"rescheduled\":3,\"recovered\":3}]");
    assertThat(scenario.get("brokenBudgets"))
        .hasToString("[{\"name\":\"default/web\",\"desiredHealthy\":2,\"left\":0}]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--lose zone=a --fail-on-none-left | 1",
        "--lose zone=a --fail-on-broken-budget | 1",
        "--lose zone=b --fail-on-broken-budget --fail-on-none-left | 0",
        "--each zone --fail-on-none-left --count-on-autoscaler --exempt-zonal-volumes | 1",
        "--each zone --fail-on-broken-budget --fail-on-none-left --exempt default/web | 0",
        "--each zone --fail-on-none-left --exempt other/*,*/replicaset/w* | 0",
        "--each zone --fail-on-none-left --exempt default/we,*/Job/* | 1"
      })
  void flagsDecideWhatFails(String flags, int status) {
    assertThat(run(ALL_IN_A + budget("web", "minAvailable: 2"), flags).status()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({
    "maxUnavailable: 3, 0",
    "maxUnavailable: 2, 1",
    "maxUnavailable: 51%, 0",
    "minAvailable: 26%, 1"
  })
  void aBudgetBreaksOnlyBelowWhatItWants(String rule, int status) {
    String cluster = ALL_IN_A + pod("web-3", "b1", 1, "") + budget("web", rule);
    assertThat(run(cluster, "--lose zone=a --fail-on-broken-budget").status()).isEqualTo(status);
  }

  @Test
  void anUnreadySurvivorIsNoReplicaLeft() {
    String unready = "}, status: {phase: Running, conditions: [{type: Ready, status: 'False'}]";
    String cluster = ALL_IN_A + pod("web-3", "b1", 1, unready);
    assertThat(run(cluster, "--lose zone=a --fail-on-none-left").status()).isOne();
    assertThat(
            run(NODES + pod("web-0", "a1", 1, unready), "--each zone --fail-on-none-left").status())
        .isZero();
  }

  @ParameterizedTest
  @CsvSource({"-1, 1, 0", "0, 1, 1"})
  void aPlaceholderGivesWayButAnyOtherVictimCounts(int priority, int without, int with) {
    String cluster =
        NODES
            + pod("web-0", "a1", 3, "priority: 5")
            + pod("low-0", "b1", 3, "priority: " + priority);
    assertThat(run(cluster, "--lose zone=a").status()).isEqualTo(without);
    assertThat(run(cluster, "--lose zone=a --preempt").status()).isEqualTo(with);
    assertThat(
            run(
                    cluster,
                    "--lose zone=a --preempt --count-on-autoscaler --fail-on-none-left --exempt */web")
                .status())
        .isEqualTo(with);
  }

  @Test
  void theAutoscalerCountsOnlyAsFarAsItCanGrow() {
    String cluster = NODES + pod("web-0", "a1", 3, "") + pod("web-1", "b1", 3, "");
    assertThat(run(cluster, "--each zone").status()).isOne();
    Run run = run(cluster, "--each zone --count-on-autoscaler -o json");
    assertThat(run.status()).isZero();
    assertThat(run.json().at("/scenarios/0/stranded/0/excused").asText()).isEqualTo("autoscaler");
    assertThat(run.json().at("/workloads/0/rescheduled").asInt()).isOne();
    assertThat(run.json().at("/workloads/0/recovered").asInt()).isEqualTo(2);
    assertThat(run(cluster, "--each zone --count-on-autoscaler --max-nodes-total 2").status())
        .isOne();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "metadata: {name: d, labels: {topology.kubernetes.io/zone: a}}, spec: {}",
        "metadata: {name: d}, spec: {nodeAffinity: {required: {nodeSelectorTerms:"
            + " [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}"
      })
  void aZonalVolumeExcusesItsPodOnlyIfTheWholeZoneIsLost(String volume) {
    String cluster = NODES + host("a2", "a") + pod("big-0", "a2", 4, "") + database(volume);
    assertThat(run(cluster, "--lose zone=a").status()).isOne();
    assertThat(run(cluster, "--lose zone=a --exempt-zonal-volumes --exempt */big").status())
        .isZero();
    assertThat(run(cluster, "--lose host=a1 --exempt-zonal-volumes").status()).isOne();
    assertThat(
            run(cluster, "--lose zone=a --exempt-zonal-volumes --exempt */big --fail-on-none-left")
                .status())
        .isOne();
  }

  @Test
  void aMistypedExemptionIsPointedOut() {
    run(ALL_IN_A, "--each zone --exempt web").assertRefused("--exempt: 'web' is neither");
    assertThat(run(ALL_IN_A, "--each zone --exempt shop/web -o json").json().get("warnings"))
        .hasToString("[\"the exemption shop/web matches no running workload\"]");
  }
}
