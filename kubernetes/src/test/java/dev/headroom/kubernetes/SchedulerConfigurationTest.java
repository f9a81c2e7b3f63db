package dev.headroom.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeLoad;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSelection;
import dev.headroom.core.Resources;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.ScorePlugin;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerConfigurationTest {
  private static final Instant NOON = Instant.parse("2025-01-01T12:00:00Z");
  private static final String HEADER =
      "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n";
  private static final String FIT = "NodeResourcesFit";
  private static final String LOAD = "LoadAwareScheduling";
  private static final Pod POD =
      Pod.builder("p").label("app", "web").requests("cpu", "1", "memory", "2Gi").build();
  private static final Pod HUGE = Pod.builder("huge").requests("cpu", "100").build();

  private final ClusterSnapshot snapshot =
      DeltaClusterSnapshot.of(Cluster.of(List.of(node("a"), node("b")), List.of()));

  private static Node node(String zone) {
    return Node.builder(zone)
        .label(Labels.ZONE, zone)
        .allocatable("cpu", "4", "memory", "8Gi")
        .build();
  }

  private static SchedulerConfiguration read(String text, Plugin... own) {
    return SchedulerConfiguration.read(
        Input.ofText("scheduler.yaml", text), InstantSource.fixed(NOON), own);
  }

  private static SchedulerConfiguration profile(String fields) {
    return read(HEADER + "profiles: [{" + fields + "}]");
  }

  private static String args(String plugin, String args) {
    return "pluginConfig: [{name: " + plugin + ", args: {" + args + "}}]";
  }

  private static PredicateChecker quiet(String fields) {
    SchedulerConfiguration configuration = profile(fields);
    assertThat(configuration.warnings()).isEmpty();
    return configuration.checker();
  }

  private Map<String, Long> scores(PredicateChecker checker) {
    return checker.score(snapshot, POD).get(0).byPlugin();
  }

  @Test
  void anEmptyConfigurationIsTheDefaultProfile() {
    SchedulerConfiguration empty = read(HEADER + "leaderElection: {leaderElect: false}");
    assertThat(empty.warnings()).isEmpty();
    assertThat(scores(empty.checker())).isEqualTo(scores(PredicateChecker.standard()));
  }

  @Test
  void podsGetTheProfileThatTheyName() {
    PredicateChecker checker =
        read(HEADER
                + """
                profiles:
                - schedulerName: default-scheduler
                - schedulerName: lax
                  plugins: {multiPoint: {disabled: [{name: NodeResourcesFit}]}}
                """)
            .checker();
    Pod lax = HUGE.toBuilder().editSpec(spec -> spec.schedulerName("lax")).build();
    Pod other = HUGE.toBuilder().editSpec(spec -> spec.schedulerName("other")).build();
    assertThat(checker.findNode(snapshot, HUGE)).isEmpty();
    assertThat(checker.findNode(snapshot, lax)).contains("a");
    assertThat(checker.warnings(lax)).isEmpty();
    assertThat(checker.findNode(snapshot, other)).isEmpty();
    assertThat(checker.warnings(other)).hasSize(1);
  }

  @Test
  void warnsIfNoProfileIsForOrdinaryPods() {
    assertThat(profile("schedulerName: koord-scheduler").warnings())
        .singleElement()
        .asString()
        .contains("only pods whose schedulerName is koord-scheduler");
  }

  @Test
  void extensionPointsAreSwitchedSeparately() {
    PredicateChecker noFilter = quiet("plugins: {filter: {disabled: [{name: " + FIT + "}]}}");
    assertThat(noFilter.findNode(snapshot, HUGE)).isPresent();
    assertThat(scores(noFilter)).containsKey(FIT);
    PredicateChecker oneScore =
        quiet(
            "plugins: {score: {disabled: [{name: '*'}], enabled: [{name: "
                + FIT
                + ", weight: 5}]}}");
    assertThat(oneScore.findNode(snapshot, HUGE)).isEmpty();
    assertThat(scores(oneScore)).containsExactly(entry(FIT, 375L));
  }

  @Test
  void aPreFilterStillRefusesWhileItsFilterIsOff() {
    Pod claiming =
        Texts.manifests(
                Texts.EMPTY,
                Texts.podWith("volumes: [{name: v, persistentVolumeClaim: {claimName: gone}}]"))
            .workloads()
            .get(0)
            .template();
    String off = "{disabled: [{name: '*'}]}";
    assertThat(quiet("plugins: {filter: " + off + "}").explain(snapshot, claiming).podRefusal())
        .isPresent();
    assertThat(
            quiet("plugins: {filter: " + off + ", preFilter: " + off + "}")
                .findNode(snapshot, claiming))
        .isPresent();
  }

  @Test
  void aFilterNamedAtItsPointRunsFirst() {
    Pod twiceRefused = HUGE.toBuilder().editSpec(spec -> spec.onNodesWith("no", "such")).build();
    assertThat(quiet("").check(snapshot, twiceRefused, "a").orElseThrow().plugin())
        .isEqualTo("NodeAffinity");
    PredicateChecker reordered = quiet("plugins: {filter: {enabled: [{name: " + FIT + "}]}}");
    assertThat(reordered.check(snapshot, twiceRefused, "a").orElseThrow().plugin()).isEqualTo(FIT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "multiPoint: {enabled: [{name: TaintToleration, weight: 7}]}|700",
        "multiPoint: {enabled: [{name: TaintToleration}]}|100",
        "filter: {enabled: [{name: TaintToleration, weight: 7}]}|300",
        "multiPoint: {enabled: [{name: TaintToleration, weight: 7}]},"
            + " score: {enabled: [{name: TaintToleration, weight: 2}]}|200"
      })
  void theScorePointsWeightBeatsMultiPoints(String plugins, long score) {
    assertThat(scores(quiet("plugins: {" + plugins + "}"))).containsEntry("TaintToleration", score);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "type: LeastAllocated|75",
        "type: MostAllocated, resources: [{name: cpu, weight: 2}, {name: memory}]|25",
        "type: RequestedToCapacityRatio, requestedToCapacityRatio:"
            + " {shape: [{utilization: 0, score: 0}, {utilization: 50, score: 10}]}|50"
      })
  void readsEachStrategy(String strategy, long score) {
    assertThat(scores(quiet(args(FIT, "scoringStrategy: {" + strategy + "}"))))
        .containsEntry(FIT, score);
  }

  @ParameterizedTest
  @CsvSource({"example.com/a, true", "vendor.io/b, true", "example.com/b, false", "cpu, false"})
  void ignoresOnlyExtendedResources(String resource, boolean fits) {
    PredicateChecker checker =
        quiet(
            args(
                FIT, "ignoredResources: [example.com/a, cpu], ignoredResourceGroups: [vendor.io]"));
    Pod pod = Pod.builder("p").requests(resource, "100").build();
    assertThat(checker.findNode(snapshot, pod).isPresent()).isEqualTo(fits);
  }

  @Test
  void addedAffinityHoldsEveryPod() {
    String affinity =
        "addedAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms:"
            + " [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [b]}]}]}}";
    assertThat(quiet(args("NodeAffinity", affinity)).explain(snapshot, POD).reasons())
        .containsExactly(entry("node(s) didn't match scheduler-enforced node affinity", 1));
  }

  @Test
  void aDefaultConstraintCanRefuseNodes() {
    PredicateChecker checker =
        quiet(
            args(
                "PodTopologySpread",
                "defaultingType: List, defaultConstraints: [{maxSkew: 1, whenUnsatisfiable:"
                    + " DoNotSchedule, topologyKey: topology.kubernetes.io/zone}]"));
    snapshot.forceAddPod(POD.named("first"), "a");
    assertThat(checker.findNode(snapshot, POD)).contains("a");
    snapshot.setObjects(
        ClusterObjects.of(
            new PodSelection(
                "default", new Owner("Service", "s"), LabelSelector.of("app", "web"))));
    assertThat(checker.findNode(snapshot, POD)).contains("b");
  }

  @Test
  void loadAwareSchedulingRunsOnlyWhereItIsEnabled() {
    snapshot.setObjects(ClusterObjects.of(NodeLoad.of("a", NOON, Resources.of("cpu", "1200m"))));
    String args = args(LOAD, "usageThresholds: {cpu: 50}, resourceWeights: {cpu: 1}");
    String on = "{enabled: [{name: " + LOAD + ", weight: 2}]}";

    SchedulerConfiguration idle = profile(args);
    assertThat(idle.warnings()).singleElement().asString().contains("is not enabled");
    assertThat(idle.checker().findNode(snapshot, POD)).contains("a");
    assertThat(quiet("plugins: {multiPoint: " + on + "}").findNode(snapshot, POD)).contains("a");
    assertThat(quiet(args + ", plugins: {filter: " + on + "}").findNode(snapshot, POD))
        .contains("b");
    assertThat(scores(quiet(args + ", plugins: {score: " + on + "}"))).containsEntry(LOAD, 96L);
  }

  @Test
  void anOwnPluginRunsWhereItIsNamed() {
    ScorePlugin own =
        new ScorePlugin() {
          @Override
          public String name() {
            return "Own";
          }

          @Override
          public long score(Pod pod, NodeInfo node) {
            return 10;
          }
        };
    String text = HEADER + "profiles: [{plugins: {score: {enabled: [{name: Own, weight: 4}]}}}]";
    assertThat(scores(read(text, own).checker())).containsEntry("Own", 40L);
    assertThat(scores(read(HEADER + "profiles: [{}]", own).checker())).doesNotContainKey("Own");
    assertThat(read(text).warnings()).singleElement().asString().contains("unknown plugin Own");
  }

  @Test
  void anExtenderIsPointedOutAndItsResourcesAreIgnored() {
    SchedulerConfiguration configuration =
        read(
            HEADER + "extenders: [{managedResources: [{name: a.io/x, ignoredByScheduler: true}]}]");
    assertThat(configuration.warnings()).singleElement().asString().contains("extenders are not");
    Pod pod = Pod.builder("p").requests("a.io/x", "1").build();
    assertThat(configuration.checker().findNode(snapshot, pod)).isPresent();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "plugins: {permit: {enabled: [{name: Coscheduling}]}}|unknown plugin Coscheduling",
        "plugins: {filter: {disabled: [{name: NodePort}]}}|unknown plugin NodePort",
        "plugins: {preFilter: {disabled: [{name: NodePorts}]}}|makes kube-scheduler fail",
        "plugins: {scores: {}}|did you mean score?",
        "percentageOfNodesToScore: 30|every feasible node is scored",
        "pluginConfig: [{name: NodeResourcesFit, args: {strategy: {}}}]|args.strategy",
        "pluginConfig: [{name: Other, args: {a: 1}}]|Other is an unknown plugin"
      })
  void warnsOfWhatHasNoEffect(String fields, String warning) {
    assertThat(profile(fields).warnings()).singleElement().asString().contains(warning);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "NodeResourcesFit|scoringStrategy: {type: Most}|scoringStrategy.type",
        "NodeResourcesFit|scoringStrategy: {type: RequestedToCapacityRatio}|needs a shape",
        "NodeResourcesFit|ignoredResourceGroups: [a/b]|ignoredResourceGroups",
        "NodeResourcesBalancedAllocation|resources: [{name: cpu, weight: 2}]|resources[0].weight",
        "InterPodAffinity|hardPodAffinityWeight: 101|hardPodAffinityWeight",
        "PodTopologySpread|defaultConstraints: [{maxSkew: 1}]|needs defaultingType: List",
        "LoadAwareScheduling|usageThresholds: {cpu: 101}|usageThresholds.cpu",
        "LoadAwareScheduling|nodeMetricExpirationSeconds: 0|nodeMetricExpirationSeconds",
        "LoadAwareScheduling|resourceWeights: {gpu: 1}|estimatedScalingFactors needs it",
        "LoadAwareScheduling|aggregated: {scoreAggregationType: p42}|scoreAggregationType"
      })
  void wrongArgumentsAreRefusedByFileAndField(String plugin, String args, String message) {
    assertThatThrownBy(() -> profile(args(plugin, args)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("scheduler.yaml", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[{schedulerName: a}, {schedulerName: a}]|already a profile for a",
        "[{schedulerName: a}, {}]|profiles[1].schedulerName",
        "[{plugins: {score: {enabled: [{name: NodePorts}]}}}]|NodePorts is not a score plugin"
      })
  void wrongProfilesAreRefused(String profiles, String message) {
    assertThatThrownBy(() -> read(HEADER + "profiles: " + profiles))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void readsAConfigMapAndRefusesAnythingElse() {
    String embedded = HEADER + "profiles: [{plugins: {score: {disabled: [{name: '*'}]}}}]";
    String configMap = "kind: ConfigMap\napiVersion: v1\ndata:\n  config: |\n" + embedded.indent(4);
    assertThat(scores(read(configMap).checker())).isEmpty();
    assertThatThrownBy(() -> read(Texts.pod("")))
        .hasMessage("scheduler.yaml: expected one KubeSchedulerConfiguration, but found 0");
  }
}
