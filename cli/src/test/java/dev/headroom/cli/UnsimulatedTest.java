package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is not simulated must not pass a check. */
class UnsimulatedTest {
  private static final String POD =
      "{kind: Pod, metadata: {name: p, ownerReferences: [{kind: ReplicaSet, name: r, controller: true}]},"
          + " spec: {containers: [{name: c}], %s}}";
  private static final String UNKNOWN =
      "{apiVersion: example.com/v1, kind: Db, metadata: {name: d}, spec: {size: 3}}";
  private static final String NODE =
      "{kind: Node, metadata: {name: %1$s, labels: {host: %1$s}}, status: {allocatable: {cpu: 4, pods: 9}}}";

  @TempDir Path folder;

  private Path write(String name, String... documents) throws IOException {
    return Files.writeString(folder.resolve(name), String.join("\n---\n", documents));
  }

  private String line(String command, String... pods) throws IOException {
    Path state =
        write("state.yaml", NODE.formatted("a"), NODE.formatted("b"), String.join("\n---\n", pods));
    return command + (command.startsWith("divide") ? " --member m=" : " --cluster ") + state;
  }

  private static void assertFailsUnlessAllowed(String input, String line, String expected) {
    Run failed = Run.withInput(input, line + " --check -o json");
    assertThat(failed.status()).as(failed.err()).isEqualTo(1);
    assertThat(failed.json().get("unsimulated")).singleElement().asString().contains(expected);
    assertThat(failed.json().get("warnings")).containsAll(failed.json().get("unsimulated"));
    Run allowed = Run.withInput(input, line + " --check --allow-unsimulated");
    assertThat(allowed.status()).as(allowed.err()).isZero();
    assertThat(allowed.out()).contains("This answer is incomplete", expected);
    assertThat(Run.withInput(input, line).status()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fit",
        "fit --together",
        "explain",
        "scale-up",
        "scale-down",
        "outage --each host",
        "rollout",
        "divide",
        "divide --together --no-accurate"
      })
  void everyCommandFailsItsCheck(String command) throws IOException {
    String line = line(command) + " -f -";
    Run plain = Run.withInput(POD.formatted(""), line + " --check -o json");
    assertThat(plain.status()).isZero();
    assertThat(plain.json().has("unsimulated")).isFalse();
    assertFailsUnlessAllowed(UNKNOWN, line, "Db d: spec.size: skipped");
    assertFailsUnlessAllowed(POD.formatted("") + "\n---\n" + UNKNOWN, line, "Db d");
    assertFailsUnlessAllowed(POD.formatted("resourceClaims: [{name: g}]"), line, "resource claims");
    assertFailsUnlessAllowed(POD.formatted("schedulerName: other"), line, "scheduler other");
    assertFailsUnlessAllowed(POD.formatted("runtimeClassName: vm"), line, "RuntimeClass vm");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "extenders: [{filterVerb: filter}] | 1",
        "profiles: [{plugins: {filter: {enabled: [{name: Own}]}}}] | 1",
        "profiles: [{plugins: {preScore: {enabled: [{name: Own}]}, permit: {enabled: [{name: Own}]}}}] | 1",
        "profiles: [{plugins: {score: {enabled: [{name: Own}]}}}] | 0",
        "percentageOfNodesToScore: 50 | 0"
      })
  void schedulerThatMayRefuseMoreFailsTheCheck(String setting, int status) throws IOException {
    Path file = write("scheduler.yaml", "{kind: KubeSchedulerConfiguration, " + setting + "}");
    for (String command : new String[] {"fit", "divide"}) {
      String line = line(command) + " -f - --check --scheduler-config " + file;
      assertThat(Run.withInput(POD.formatted(""), line).status()).isEqualTo(status);
    }
  }

  @Test
  void podOfTheClusterCountsOnlyWhereItIsPlaced() throws IOException {
    String pending = POD.formatted("resourceClaims: [{name: g}]");
    assertFailsUnlessAllowed("", line("scale-up", pending), "default/p uses resource claims");
    assertThat(
            Run.of(line("fit", pending) + " --check -f " + write("f.yaml", POD.formatted("")))
                .status())
        .isZero();
    String gated = POD.formatted("schedulingGates: [{name: g}]");
    assertThat(Run.of(line("scale-up", gated) + " --check").status()).isZero();
  }

  @Test
  void lostPodsFailACheckWithoutWorkloads() throws IOException {
    line("scale-down");
    write("pods.json", "{\"items\": [");
    assertFailsUnlessAllowed("", "scale-down --cluster " + folder, "pods.json");
  }

  @ParameterizedTest
  @CsvSource({"fit, /workloads/0/wanted", "divide, /replicas"})
  void ownKindIsCounted(String command, String wanted) throws IOException {
    Path kinds =
        write(
            "kinds.yaml",
            "{kind: WorkloadKind, spec: {group: example.com, kinds: [Db], pods: [{replicas: spec.size,"
                + " template: {spec: {containers: [{name: db}]}}}]}}");
    Run run =
        Run.withInput(UNKNOWN, line(command) + " -f - --check -o json --workload-kinds " + kinds);
    assertThat(run.status()).isZero();
    assertThat(run.json().at(wanted).asInt()).isEqualTo(3);
  }
}
