package dev.headroom.cli;

import static dev.headroom.cli.Samples.deployment;
import static dev.headroom.cli.Samples.file;
import static dev.headroom.cli.Samples.node;
import static dev.headroom.cli.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FitTest {
  private static final String CLUSTER =
      node("a", "pool: x", "cpu: 4, pods: 110")
          + node("b", "pool: y", "cpu: 8, pods: 110")
          + pod("old", "b", "cpu: 1");

  @TempDir Path folder;

  private Run fit(String workloads, String flags) {
    return Run.withInput(workloads, "fit -f - --cluster " + file(folder, CLUSTER) + " " + flags);
  }

  @Test
  void listsWorkloadsInInputOrderEachTakenAlone() {
    fit(deployment("z", 1, "cpu: 2") + deployment("a", 9, "cpu: 5"), "-n shop -o json")
        .assertJson(
            """
            {workloads: [
               {name: shop/z, replicas: 5, wanted: 1, nodes: {a: 2, b: 3},
                reasons: {Insufficient cpu: 2}, binding: [Insufficient cpu]},
               {name: shop/a, replicas: 1, wanted: 9, nodes: {b: 1},
                reasons: {Insufficient cpu: 2}, binding: [Insufficient cpu]}],
             warnings: []}
            """);
  }

  @ParameterizedTest
  @CsvSource({"5, --check, 0", "6, --check, 1", "6, '', 0"})
  void checkFailsOnlyIfTheWantedReplicasDoNotFit(int replicas, String flag, int status) {
    Run run = fit(deployment("web", replicas, "cpu: 2"), flag);
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.out()).startsWith("5 more replicas of default/web fit;");
  }

  @Test
  void togetherCountsWholeSets() {
    String two = deployment("x", 2, "cpu: 2") + deployment("y", 1, "cpu: 1");
    assertThat(fit(two, "--together -o json").json().get("sets").intValue()).isEqualTo(2);

    String eachButNotBoth = deployment("x", 5, "cpu: 2") + deployment("y", 2, "cpu: 1");
    assertThat(fit(eachButNotBoth, "--check").status()).isZero();
    Run together = fit(eachButNotBoth, "--check --together");
    assertThat(together.status()).isOne();
    assertThat(together.out()).startsWith("0 whole sets").contains("for default/y.");
  }

  @Test
  void theBindingConstraintIsThatOfTheNodesThatThePodMayUse() {
    String flags = "--cluster " + file(folder, node("c", "pool: y", "cpu: 8, pods: 110"));
    assertThat(fit(deployment("web", 1, "cpu: 2", "nodeSelector: {pool: x}"), flags).out())
        .contains("Binding constraint: Insufficient cpu (1 node).");
  }

  @Test
  void aQuotaThatBindsIsNamed() {
    String quota =
        """
        {apiVersion: v1, kind: ResourceQuota, metadata: {name: small}, spec: {hard: {cpu: 4}}}
        """;
    String flags = "--cluster " + file(folder, quota);
    JsonNode web =
        fit(deployment("web", 1, "cpu: 1"), flags + " -o json").json().at("/workloads/0");
    assertThat(web.get("replicas").intValue()).isEqualTo(3);
    assertThat(web.at("/quota/name").textValue()).isEqualTo("default/small");
    assertThat(fit(deployment("web", 1, "cpu: 1"), flags).out())
        .containsPattern("Binding constraint: .*small");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json", "yaml", "html"})
  void everyFormatWarnsOfWhatIsNotSimulated(String format) {
    Run run = fit(deployment("web", 1, "cpu: 1", "schedulerName: volcano"), "-o " + format);
    assertThat(run.out()).contains("the scheduler volcano");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void aSchedulerConfigurationChoosesThePlugins() {
    Path configuration =
        file(
            folder,
            """
            {apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration,
             profiles: [{plugins: {multiPoint: {disabled: [{name: NodeAffinity}],
                                                enabled: [{name: Mystery}]}}}]}
            """);
    JsonNode answer =
        fit(
                deployment("web", 1, "cpu: 2", "nodeSelector: {pool: x}"),
                "-o json --scheduler-config " + configuration)
            .json();
    assertThat(answer.at("/workloads/0/replicas").intValue()).isEqualTo(5);
    assertThat(answer.get("warnings").toString()).contains("Mystery");
  }

  @Test
  void nowDecidesWhetherLoadReportsHaveExpired() {
    String configuration =
        """
        {apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration,
         profiles: [{plugins: {multiPoint: {enabled: [{name: LoadAwareScheduling}]}}}]}
        """;
    String metrics =
        """
        {apiVersion: metrics.k8s.io/v1beta1, kind: NodeMetrics, metadata: {name: a},
         timestamp: "2025-01-31T12:00:00Z", usage: {cpu: 0, memory: 0}}
        """;
    String flags =
        "-o json --cluster %s --scheduler-config %s --now 2025-01-31T"
            .formatted(file(folder, metrics), file(folder, configuration));
    String web = deployment("web", 1, "cpu: 1");
    assertThat(fit(web, flags + "13:00:30+01:00").json().at("/workloads/0/nodes/a").intValue())
        .isEqualTo(3);
    assertThat(fit(web, flags + "13:00:30Z").json().at("/workloads/0/nodes").has("a")).isFalse();
  }

  @Test
  void aCountThatWasCutShortIsNoLackOfRoom() {
    Run run =
        fit(
            deployment("z", 1, "cpu: 2") + deployment("a", 1, "cpu: 1"),
            "--time-limit 1ms --check");
    assertThat(run.out()).startsWith("A limit stopped the count of 2 of the 2 workloads.");
    assertThat(run.status()).isOne();
  }
}
