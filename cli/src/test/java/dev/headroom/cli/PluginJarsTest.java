package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.Pod;
import dev.headroom.service.RemoteEstimator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plugin is compiled here, so that only its jar can bring it. */
class PluginJarsTest {
  private static final String PLUGIN =
      """
      import dev.headroom.core.*;
      import dev.headroom.predicates.*;
      import dev.headroom.snapshot.*;
      import java.util.Set;

      public class Seats implements PluginFactory {
        public String name() { return "Seats"; }

        public Plugin create(Field args) { return new Limit(args.get("key").required().text("")); }

        record Limit(String key) implements RulePlugin {
          public String name() { return "Seats"; }

          public Set<String> annotationKeys() { return Set.of(key); }

          public Object signature(Pod pod) { return ""; }

          public PreFilterResult preFilter(Pod pod, ClusterView cluster) {
            return PreFilterResult.filterWith(Rule.ofPods(node ->
                Integer.parseInt(node.node().annotations().getOrDefault(key, "99")) - node.podCount(),
                "no seat"));
          }
        }
      }
      """;

  @TempDir private static Path folder;
  private static String cluster;
  private static String pod;
  private static String configuration;
  private static String plugins;

  private static String write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private static void run(String tool, String... args) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, args))
        .isZero();
  }

  private static String jar(String name, String provider) throws IOException {
    write("classes/META-INF/services/dev.headroom.predicates.PluginFactory", provider);
    String jar = folder.resolve(name).toString();
    run("jar", "cf", jar, "-C", folder.resolve("classes").toString(), ".");
    return jar;
  }

  @BeforeAll
  static void build() throws IOException {
    run(
        "javac",
        "-proc:none",
        "-cp",
        System.getProperty("java.class.path"),
        "-d",
        folder.resolve("classes").toString(),
        write("Seats.java", PLUGIN));
    Files.createDirectory(folder.resolve("lib"));
    jar("lib/seats.jar", "Seats");
    cluster =
        " --cluster "
            + write(
                "cluster.yaml",
                "{apiVersion: v1, kind: Node, metadata: {name: n, annotations: {a.io/seats: '2'}}, status: {allocatable: {cpu: 9, pods: 9}}}");
    pod =
        " -f "
            + write(
                "pod.yaml",
                "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c}]}}");
    configuration =
        " --scheduler-config "
            + write(
                "scheduler.yaml",
                """
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: KubeSchedulerConfiguration
        profiles:
        - plugins: {multiPoint: {enabled: [{name: Seats}]}}
          pluginConfig: [{name: Seats, args: {key: a.io/seats}}]
        """);
    plugins = configuration + " --plugins " + folder.resolve("lib");
  }

  private static void assertFits(String flags, int replicas, int status) {
    Run run = Run.of("fit --check -o json" + pod + flags);
    assertThat(run.json().at("/workloads/0/replicas").asInt()).as(run.out()).isEqualTo(replicas);
    assertThat(run.status()).as(run.out()).isEqualTo(status);
  }

  @Test
  void aConfiguredPluginRunsIfItIsLoadedAndFailsTheCheckIfNot() {
    assertFits(cluster + plugins, 2, 0);
    assertFits(cluster + configuration, 9, 1);
  }

  @Test
  void aDumpServesAPluginOnlyIfItWasMadeWithIt() throws IOException {
    assertFits(
        " --cluster " + write("with.json", Run.of("dump" + cluster + plugins).out()) + plugins,
        2,
        0);
    assertFits(
        " --cluster " + write("without.json", Run.of("dump" + cluster).out()) + plugins, 9, 1);
  }

  @Test
  void aSavedPlanKeepsWhatThePluginReads() {
    Path saved = folder.resolve("planned.json");
    Run planned =
        Run.of(
            "scale-up"
                + cluster
                + cluster.replace("--cluster", "--node-groups")
                + pod
                + plugins
                + " --output-cluster "
                + saved);

    assertThat(planned.status()).as(planned.err()).isZero();
    Run explained = Run.of("explain --check --cluster " + saved + pod + plugins);
    assertThat(explained.status()).as(explained.out()).isZero();
    assertFits(" --cluster " + saved + plugins, 1, 0);
  }

  @Test
  void theServerRunsItToo() throws InterruptedException {
    try (Served served = new Served("--cluster-name m" + cluster + plugins);
        RemoteEstimator client =
            RemoteEstimator.plaintext(
                "m", "127.0.0.1", Integer.parseInt(served.address().split(":")[1]))) {
      assertThat(
              client.maxReplicas(
                  Pod.builder("p").requests("cpu", "1").build(), List.of(), Duration.ofMinutes(1)))
          .isEqualTo(2);
    }
  }

  @Test
  void jarsThatCannotServeAreSaidSo() throws IOException {
    String fit = "fit" + cluster + pod;
    String from = fit + configuration + " --plugins ";

    Run.of(fit + plugins.replace(configuration, ""))
        .assertRefused("--plugins needs a --scheduler-config");
    Run.of(from + folder.resolve("none.jar")).assertRefused("none.jar': no such file or folder");
    Run.of(from + write("text.jar", "text")).assertRefused("text.jar is not a jar");
    Run.of(from + folder.resolve("classes")).assertRefused("has META-INF/services/");
    Run.of(from + jar("lost.jar", "Lost")).assertRefused("lost.jar", "Provider Lost not found");
    String plain =
        write(
            "plain.yaml",
            "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration}");
    Run idle = Run.of(fit + plugins.replace(configuration, " --scheduler-config " + plain));
    assertThat(idle.out()).as(idle.err()).contains("enables none of the plugins");
  }
}
