package dev.headroom.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.CustomKind;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.Field;
import dev.headroom.core.Pod;
import dev.headroom.predicates.FilterPlugin;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PluginFactory;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.Verdict;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class PluginInputsTest {
  private static final String NOTES =
      "annotations: {a.io/x: '1', a.io/y: '2', b.io/z: '3', c: hush}";
  private static final Map<String, String> KEPT = Map.of("a.io/x", "1", "b.io/z", "3");
  private static final String TEMPLATE =
      "{selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}, %s}, spec: {containers: [{name: c}]}}}"
          .formatted(NOTES);
  private static final List<Input> CLUSTER =
      text(
          """
          {apiVersion: v1, kind: Node, metadata: {name: n, %1$s}, status: {allocatable: {pods: 9}}}
          ---
          {metadata: {name: p, %1$s}, spec: {nodeName: n, containers: [{name: c}]}, apiVersion: v1, kind: Pod}
          ---
          {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: d}, spec: %2$s}
          ---
          {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: a}, %1$s}}
          ---
          {apiVersion: a.io/v1, data: {size: 4}, kind: Pool, metadata: {name: big}, status: {k: hush}}
          ---
          {apiVersion: other.io/v1, kind: Pool, metadata: {name: namesake}}
          """
              .formatted(NOTES, TEMPLATE));

  private record Pool(String namespace, String name, int size) implements ClusterObject {
    static Pool of(Field object) {
      Field metadata = object.get("metadata");
      return new Pool(
          metadata.get("namespace").text(""),
          metadata.get("name").text(""),
          object.get("data").get("size").integer(0));
    }
  }

  private record Notes(String name, List<String> keys) implements ClusterObject {}

  private record Asks(String name, List<CustomKind> customKinds, int most) implements FilterPlugin {
    @Override
    public Set<String> annotationKeys() {
      return Set.of("a.io/x", "b.io/");
    }

    @Override
    public Verdict filter(Pod pod, NodeInfo node) {
      return node.podCount() < most ? Verdict.FITS : Verdict.refuse("crowded");
    }
  }

  private record Factory(String name, Function<Field, Plugin> maker) implements PluginFactory {
    @Override
    public Plugin create(Field args) {
      return maker.apply(args);
    }
  }

  private static final PluginFactory CROWDING =
      new Factory("Own", args -> new Asks("Own", List.of(), args.get("most").integer(1)));

  private final VersionChoice pools = asking(pool(Pool::of));

  private static List<Input> text(String yaml) {
    return List.of(Input.ofText("in", yaml));
  }

  private static CustomKind pool(Function<Field, ClusterObject> decoder) {
    return new CustomKind("a.io/v1", "Pool", "pools", List.of("data"), decoder);
  }

  private static PredicateChecker checker(CustomKind... kinds) {
    return PredicateChecker.builder().plugin(new Asks("Own", List.of(kinds), 1)).build();
  }

  private static VersionChoice asking(CustomKind... kinds) {
    return VersionChoice.DETECTED.withPluginsOf(checker(kinds));
  }

  private static String dump(List<Input> inputs, VersionChoice choice) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Dump.write(inputs, choice, out);
    return out.toString(StandardCharsets.UTF_8);
  }

  @Test
  void filesAndDumpsKeepWhatIsAskedForAndNoMore() throws IOException {
    String dump = dump(CLUSTER, pools);

    assertThat(dump).doesNotContain("hush", "a.io/y", "namesake");
    for (List<Input> inputs : List.of(CLUSTER, text(dump))) {
      Cluster cluster = KubernetesReader.readCluster(inputs, pools);
      assertThat(cluster.nodes().get(0).annotations()).isEqualTo(KEPT);
      assertThat(cluster.pods().get(0).annotations()).isEqualTo(KEPT);
      assertThat(cluster.objects().list(DaemonSet.class).get(0).template().annotations())
          .isEqualTo(KEPT);
      assertThat(cluster.objects().list(Pool.class)).containsExactly(new Pool("default", "big", 4));
      assertThat(cluster.warnings()).isEmpty();
    }
  }

  @Test
  void workloadsAndGroupsAreReadAsTheirClusterWas() {
    Cluster cluster = KubernetesReader.readCluster(CLUSTER, pools);
    Manifests manifests =
        KubernetesReader.readWorkloads(
            cluster,
            text(
                """
                {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: %s}
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: one, %s}, spec: {containers: [{name: c}]}}
                ---
                {apiVersion: a.io/v1, kind: Pool, metadata: {name: new}, data: {size: 2}}
                """
                    .formatted(TEMPLATE, NOTES)),
            "shop");

    assertThat(manifests.workloads())
        .hasSize(2)
        .allSatisfy(each -> assertThat(each.template().annotations()).isEqualTo(KEPT));
    assertThat(manifests.cluster().objects().list(Pool.class, "shop"))
        .containsExactly(new Pool("shop", "new", 2));
    assertThat(
            AvailableGroups.read(cluster, List.of(), CLUSTER, List.of())
                .groups()
                .get(0)
                .template()
                .annotations())
        .isEqualTo(KEPT);
  }

  @Test
  void aPluginCanReadNamespacesToo() {
    CustomKind notes =
        new CustomKind(
            "v1",
            "Namespace",
            "namespaces",
            List.of(),
            object ->
                new Notes(
                    object.get("metadata").get("name").text(""),
                    object.get("metadata").get("annotations").keys()));
    Cluster cluster = KubernetesReader.readCluster(CLUSTER, asking(notes));

    assertThat(cluster.objects().list(Notes.class))
        .containsExactly(new Notes("shop", List.of("a.io/x", "b.io/z")));
    assertThat(cluster.objects().namespaceLabels("shop")).containsEntry("team", "a");
  }

  @Test
  void whatWasDroppedEarlierIsSaid() throws IOException {
    List<Input> plain = text(dump(CLUSTER, VersionChoice.DETECTED));
    String lost = "(a.io/v1 Pool.data, annotation a.io/x, annotation b.io/)";

    for (List<Input> inputs : List.of(plain, text(dump(plain, pools)))) {
      assertThat(KubernetesReader.unsimulated(KubernetesReader.readCluster(inputs, pools)))
          .singleElement()
          .asString()
          .contains("this dump was made without what a plugin reads " + lost);
    }
    PredicateChecker checker = checker(pool(Pool::of));
    assertThat(checker.warnings(DeltaClusterSnapshot.of(KubernetesReader.readCluster(CLUSTER))))
        .singleElement()
        .asString()
        .contains("without what the plugin Own reads " + lost);
    assertThat(
            checker.warnings(DeltaClusterSnapshot.of(KubernetesReader.readCluster(CLUSTER, pools))))
        .isEmpty();
  }

  private static void assertDecoderFails(Function<Field, ClusterObject> decoder, String message) {
    assertThatThrownBy(() -> KubernetesReader.readCluster(CLUSTER, asking(pool(decoder))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("in:9: Pool", "big", message);
  }

  @Test
  void aDecodersFaultNamesTheObject() {
    assertDecoderFails(object -> null, "a plugin's decoder of Pool returned null");
    assertDecoderFails(
        object -> Pool.of(object.get("status")),
        "reads status, which its CustomKind does not list");
    assertDecoderFails(object -> new Notes("other", List.of()), "must keep its name");
    assertDecoderFails(
        object -> new Pool("", "big", Integer.parseInt("x")), "failed: java.lang.NumberFormat");
    assertDecoderFails(
        object -> new Notes("big", object.get("data").get("size").keys()),
        "data.size: must be a mapping");
  }

  @Test
  void aKindThatWouldBeMistakenForAnotherIsRefused() {
    for (String name : List.of("Node", "AllowList")) {
      assertThatThrownBy(
              () -> asking(new CustomKind("a.io/v1", name, "things", List.of(), Pool::of)))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageStartingWith("a plugin asks for the kind " + name);
    }
  }

  private static SchedulerConfiguration configure(
      String point, String args, PluginFactory... factories) {
    return SchedulerConfiguration.read(
        Input.ofText(
            "in",
            """
            apiVersion: kubescheduler.config.k8s.io/v1
            kind: KubeSchedulerConfiguration
            profiles:
            - plugins: {%s: {enabled: [{name: Own}]}}
              pluginConfig: [{name: Own, args: %s}]
            """
                .formatted(point, args)),
        InstantSource.system(),
        List.of(factories));
  }

  @Test
  void aFactoryIsGivenItsArguments() {
    DeltaClusterSnapshot snapshot = DeltaClusterSnapshot.of(KubernetesReader.readCluster(CLUSTER));
    Pod pod = Pod.builder("new").build();
    PluginFactory unused = new Factory("Unused", args -> null);
    SchedulerConfiguration two =
        configure("multiPoint", "{kind: OwnArgs, most: 2}", CROWDING, unused);

    assertThat(two.warnings()).isEmpty();
    assertThat(two.checker().findNode(snapshot, pod)).contains("n");
    assertThat(configure("filter", "null", CROWDING).checker().findNode(snapshot, pod)).isEmpty();
  }

  @Test
  void whatAConfigurationAsksInVainIsUnsimulated() {
    assertThat(configure("filter", "{}").unsimulated())
        .singleElement()
        .asString()
        .contains("unknown plugin Own");
    assertThat(configure("filter", "{mots: 2}", CROWDING).unsimulated())
        .singleElement()
        .asString()
        .contains("args.mots: unknown field");
    assertThat(configure("permit", "{}", CROWDING).unsimulated())
        .singleElement()
        .asString()
        .contains("does not run at filter");
  }

  @Test
  void aFactorysFaultNamesIt() {
    assertThatThrownBy(() -> configure("filter", "{most: many}", CROWDING))
        .hasMessageContainingAll("in:5:", "args.most: must be");
    assertThatThrownBy(() -> configure("filter", "{}", CROWDING, CROWDING))
        .hasMessageContaining("there are two plugins named Own");
    assertThatThrownBy(() -> configure("filter", "{}", new Factory("Own", args -> null)))
        .hasMessageContaining("the factory of Own returned null");
    assertThatThrownBy(
            () ->
                configure("filter", "{}", new Factory("Own", args -> new Asks("B", List.of(), 1))))
        .hasMessageContaining("the factory of Own made a plugin named B");
  }
}
