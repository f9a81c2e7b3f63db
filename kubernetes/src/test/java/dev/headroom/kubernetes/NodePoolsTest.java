package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.Texts.EMPTY;
import static dev.headroom.kubernetes.Texts.input;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.core.Workload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodePoolsTest {
  private static final String TYPES =
      """
      name,pricePerHour,cpu,memory,pods,ephemeral-storage,label:kubernetes.io/arch,label:x.io/family,label:x.io/generation
      a1.small,0.1,1930m,6903Mi,29,17Gi,amd64,a,1
      a2.big,0.4,7910m,29317Mi,58,17Gi,amd64,a,2
      b2.small,0.08,1930m,6903Mi,29,17Gi,arm64,b,2
      c3.small,0.2,1930m,6903Mi,29,17Gi,amd64,,3
      """;
  private static final String ZONE_A =
      "{key: topology.kubernetes.io/zone, operator: In, values: [a]}";

  private static String pool(String requirements, String nodeSpec, String spec) {
    return """
        {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {%s
         template: {metadata: {labels: {team: x}}, spec: {%s
           nodeClassRef: {group: karpenter.k8s.aws, name: c}, requirements: [%s]}}}}
        """
        .formatted(spec, nodeSpec, requirements);
  }

  private static String node(String name, String type, String zone) {
    return """
        {kind: Node, metadata: {name: %s, labels: {karpenter.sh/nodepool: p,
          node.kubernetes.io/instance-type: %s, topology.kubernetes.io/zone: %s}},
         status: {allocatable: {cpu: 1900m, memory: 6Gi, pods: 20}}}
        """
        .formatted(name, type, zone);
  }

  private static AvailableGroups read(Cluster cluster, String... definitions) {
    return AvailableGroups.read(
        cluster, List.of(), input(Texts.documents(definitions)), input(TYPES));
  }

  private static AvailableGroups readFor(String podSpec, String pool) {
    List<Workload> pods = Texts.manifests(EMPTY, Texts.podWith(podSpec)).workloads();
    return AvailableGroups.read(EMPTY, pods, input(pool), input(TYPES));
  }

  private static String types(AvailableGroups read) {
    return read.groups().stream()
        .map(group -> group.template().labels().get(NodePool.INSTANCE_TYPE))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x.io/family, operator: In, values: [b, z]               | b2.small
          x.io/family, operator: NotIn, values: [a]               | b2.small c3.small
          x.io/family, operator: Exists                           | a1.small a2.big b2.small
          x.io/family, operator: DoesNotExist                     | c3.small
          x.io/generation, operator: Gt, values: ["2"]            | c3.small
          x.io/generation, operator: Gte, values: ["2"]           | a2.big b2.small c3.small
          x.io/generation, operator: Lt, values: ["2"]            | a1.small
          x.io/generation, operator: Lte, values: ["2"]           | a1.small a2.big b2.small
          beta.kubernetes.io/arch, operator: In, values: [arm64]  | b2.small
          x.io/family, operator: Exists, minValues: 2             | a1.small b2.small
          x.io/family, operator: Exists, minValues: 3             | ''
          karpenter.k8s.aws/instance-category, operator: Exists   | ''
          team, operator: NotIn, values: [x]                      | ''
          """)
  void keepsTheTypesThatMeetARequirementAndSaysWhenNoneDoes(String requirement, String kept) {
    AvailableGroups read = read(EMPTY, pool(ZONE_A + ", {key: " + requirement + "}", "", ""));
    assertThat(types(read)).isEqualTo(kept);
    assertThat(read.warnings()).hasSize(kept.isEmpty() ? 1 : 0);
  }

  @Test
  void givesEachGroupThePoolsSettings() {
    String settings =
        """
        weight: 7, limits: {cpu: 10}, disruption: {consolidationPolicy: WhenEmpty,
          consolidateAfter: Never,
          budgets: [{nodes: "0", schedule: "@daily", duration: 1h, reasons: [Empty]}, {nodes: 25%}]},
        """;
    String taints =
        "taints: [{key: t, effect: NoSchedule}], startupTaints: [{key: s, effect: NoSchedule}],";
    NodeGroup group = read(EMPTY, pool(ZONE_A, taints, settings)).groups().get(0);
    assertThat(group.name()).isEqualTo("p-a1.small-a");
    assertThat(group.priority()).isEqualTo(7);
    assertThat(group.pricePerHour()).isEqualTo(0.1);
    assertThat(group.template().taints()).containsExactly(Taint.noSchedule("t", ""));
    assertThat(group.template().labels())
        .containsEntry("team", "x")
        .containsEntry("kubernetes.io/os", "linux");
    assertThat(group.contains(group.template())).isTrue();
    assertThat(group.pool())
        .isEqualTo(
            new NodePool(
                "p",
                Resources.of("cpu", "10"),
                new NodePool.Disruption(
                    NodePool.ConsolidationPolicy.WHEN_EMPTY,
                    null,
                    List.of(
                        new NodePool.Budget(
                            0, false, List.of("Empty"), "@daily", Duration.ofHours(1)),
                        new NodePool.Budget(25, true, List.of(), "", Duration.ZERO)))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kubelet: {maxPods: 110}                                        | 1930m | 6903Mi | 17Gi | 110
          kubelet: {maxPods: 110, podsPerCore: 4}                        | 1930m | 6903Mi | 17Gi | 8
          amiFamily: Bottlerocket, kubelet: {maxPods: 110}               | 1930m | 6012Mi | 17Gi | 110
          kubelet: {kubeReserved: {cpu: 200m, memory: 1Gi}}              | 1800m | 6453Mi | 17Gi | 29
          kubelet: {systemReserved: {cpu: 100m, ephemeral-storage: 1Gi}} | 1830m | 6903Mi | 16Gi | 29
          kubelet: {evictionHard: {memory.available: 500Mi, nodefs.available: 25%}} | 1930m | 6503Mi | 14Gi | 29
          blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 100Gi}}]  | 1930m | 6903Mi | 89Gi | 29
          amiSelectorTerms: [{alias: windows2022@latest}]                | 1930m | 6012Mi | 44Gi | 110
          """)
  void appliesTheNodeClass(String spec, String cpu, String memory, String disk, String pods) {
    String nodeClass =
        "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: c}, spec: {%s}}";
    assertThat(
            read(EMPTY, pool(ZONE_A, "", ""), nodeClass.formatted(spec))
                .groups()
                .get(0)
                .template()
                .allocatable())
        .isEqualTo(
            Resources.of("cpu", cpu, "memory", memory, "ephemeral-storage", disk, "pods", pods));
  }

  @Test
  void givesAnOpenLabelTheValuesThatPodsSelect() {
    String pool = pool(ZONE_A + ", {key: tenant, operator: NotIn, values: [root]}", "", "");
    Function<String, List<String>> valuesFor =
        tenant ->
            readFor("nodeSelector: {tenant: " + tenant + "}", pool).groups().stream()
                .map(group -> group.template().labels().getOrDefault("tenant", ""))
                .distinct()
                .toList();
    assertThat(valuesFor.apply("blue")).containsExactly("blue");
    assertThat(valuesFor.apply("root")).containsExactly("any");
  }

  @Test
  void saysThatAPodLeavesFewerValuesThanMinValues() {
    String pool = pool(ZONE_A + ", {key: x.io/family, operator: Exists, minValues: 2}", "", "");
    assertThat(readFor("nodeSelector: {team: x}", pool).unsimulated()).isEmpty();
    assertThat(readFor("nodeSelector: {kubernetes.io/arch: arm64}", pool).unsimulated())
        .singleElement()
        .asString()
        .contains("would refuse default/p", "x.io/family");
  }

  @Test
  void leavesSpotNodesWithoutAPriceAndSaysSo() {
    String spot = ", {key: karpenter.sh/capacity-type, operator: In, values: [spot]}";
    AvailableGroups read = read(EMPTY, pool(ZONE_A + spot, "", ""));
    assertThat(read.groups()).hasSize(4).allMatch(group -> group.pricePerHour() == null);
    assertThat(read.warnings()).singleElement().asString().contains("prices are not known");
  }

  @Test
  void pricesAPresentNodeThatThePoolWouldNotBuyAgain() {
    Cluster cluster = Texts.cluster(node("kept", "a1.small", "a"), node("drifted", "a2.big", "b"));
    List<NodeGroup> groups = read(cluster, pool(ZONE_A, "", "")).groups();
    assertThat(cluster.nodes())
        .flatMap(node -> groups.stream().filter(group -> group.contains(node)).toList())
        .map(group -> group.pricePerHour() + " " + (group.maxSize() > 0))
        .containsExactly("0.1 true", "0.4 false");
  }

  @Test
  void usesTheClustersPoolsAndTypesEvenAfterADump() throws IOException {
    ByteArrayOutputStream dump = new ByteArrayOutputStream();
    String state =
        Texts.documents(pool("", "", "weight: 3,"), node("n1", "own", "a"), node("n2", "own", "b"));
    Dump.write(input(state), dump);
    Cluster cluster = Texts.cluster(dump.toString(UTF_8));
    assertThat(
            AvailableGroups.read(cluster, List.of(), List.of(), input("name,price\nown,0.5"))
                .groups())
        .map(
            group ->
                group
                    + " "
                    + group.priority()
                    + " "
                    + group.pricePerHour()
                    + " "
                    + group.template().allocatable().get("cpu"))
        .containsExactly("p-own-a 3 0.5 1900", "p-own-b 3 0.5 1900");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {key: a, operator: Gt, values: [x]}               | '' | requirements[0].values[0]
          {key: a, operator: In, values: [x], minValues: 2} | '' | requirements[0].minValues
          {key: a, operator: Like}                          | '' | requirements[0].operator
          '' | disruption: {budgets: [{nodes: many}]},            | budgets[0].nodes
          '' | weight: 101,                                       | spec.weight
          """)
  void namesTheFieldThatIsWrong(String requirement, String spec, String field) {
    assertThatThrownBy(() -> read(EMPTY, pool(requirement, "", spec)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("in.yaml", "NodePool p", field);
  }

  @Test
  void sharesAnEksctlGroupOutAmongItsZones() {
    String config =
        """
        apiVersion: eksctl.io/v1alpha5
        kind: ClusterConfig
        metadata: {name: shop, region: eu-west-1}
        availabilityZones: [eu-west-1a, eu-west-1b]
        managedNodeGroups:
        - {name: mixed, instanceTypes: [a2.big, a1.small], minSize: 1, maxSize: 5, labels: {role: web}}
        nodeGroups:
        - name: one
          instanceType: a2.big
          desiredCapacity: 3
          availabilityZones: [eu-west-1c]
          maxPodsPerNode: 17
          taints: {special: "true:NoSchedule"}
        """;
    List<NodeGroup> groups = read(EMPTY, config).groups();
    assertThat(groups)
        .map(
            group ->
                "%s of %s: %s-%s at %s"
                    .formatted(
                        group,
                        group.displayName(),
                        group.minSize(),
                        group.maxSize(),
                        group.pricePerHour()))
        .containsExactly(
            "one of one: 3-3 at 0.4",
            "mixed-eu-west-1a of mixed: 1-3 at 0.4",
            "mixed-eu-west-1b of mixed: 0-2 at 0.4");
    assertThat(groups.get(0).template().taints())
        .containsExactly(Taint.noSchedule("special", "true"));
    assertThat(groups.get(0).template().allocatable())
        .isEqualTo(
            Resources.of(
                "cpu", "7910m", "memory", "29317Mi", "ephemeral-storage", "71Gi", "pods", "17"));
    assertThat(groups.get(1).template().allocatable().get("cpu")).isEqualTo(1930);
    assertThat(groups.get(1).template().labels())
        .containsEntry("role", "web")
        .doesNotContainKey(NodePool.INSTANCE_TYPE);
    assertThatThrownBy(() -> read(EMPTY, config.replace("a1.small", "z9")))
        .hasMessageContainingAll("managedNodeGroups[0].instanceTypes[1]", "z9 is not known");
  }

  private static String overlay(String spec) {
    return "{apiVersion: karpenter.sh/v1alpha1, kind: NodeOverlay, metadata: {name: o}, spec: %s}"
        .formatted(spec);
  }

  private static List<AvailableGroups> amongTheFilesAndInTheCluster(String overlay) {
    String pool = pool(ZONE_A, "", "");
    Cluster cluster =
        KubernetesReader.readCluster(
            input(Texts.documents(node("n", "a1.small", "a"), pool, overlay)));
    return List.of(
        read(EMPTY, pool, overlay),
        AvailableGroups.read(cluster, List.of(), List.of(), input(TYPES)));
  }

  @Test
  void anOverlayThatSetsCapacitiesIsUnsimulated() {
    for (AvailableGroups read : amongTheFilesAndInTheCluster(overlay("{capacity: {x.io/a: 1}}"))) {
      assertThat(read.unsimulated())
          .containsExactly(
              "NodeOverlay o is not simulated; put its capacities and prices in the catalogue");
    }
  }

  @Test
  void anOverlayOfPricesOnlyGetsAWarning() {
    for (AvailableGroups read : amongTheFilesAndInTheCluster(overlay("{price: '1'}"))) {
      assertThat(read.unsimulated()).isEmpty();
      assertThat(read.warnings())
          .contains("NodeOverlay o is not simulated; put its prices in the catalogue");
    }
  }
}
