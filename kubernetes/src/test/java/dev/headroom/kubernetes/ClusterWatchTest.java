package dev.headroom.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Features;
import dev.headroom.core.Namespace;
import dev.headroom.core.Owner;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSelection;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Revision;
import dev.headroom.core.StorageClass;
import dev.headroom.core.VolumeClaim;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.predicates.PreFilterPlugin;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterView;
import dev.headroom.snapshot.NodeInfo;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** Runs a watch against a server that lists and streams what each test gives it. */
@Timeout(60)
class ClusterWatchTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String EXPIRED =
      "{'apiVersion':'v1','kind':'Status','status':'Failure','reason':'Expired','code':410}";

  /** The items of each kind that is served; all others are forbidden. */
  private final Map<String, String> items = new ConcurrentHashMap<>();

  /** The kinds that fail with some status, whatever their items. */
  private final Map<String, Integer> failing = new ConcurrentHashMap<>();

  private final Map<String, BlockingQueue<String>> events = new ConcurrentHashMap<>();
  private final ClusterMirror mirror = new ClusterMirror();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile boolean streams = true;
  private HttpServer server;
  private LiveCluster live;
  private ClusterWatch watch;

  private static String node(String cpus) {
    return "{'apiVersion':'v1','kind':'Node','metadata':{'name':'n','resourceVersion':'2'},'status':{'allocatable':{'cpu':'%s','pods':'99'}}}"
        .formatted(cpus);
  }

  private static String pod(String name, String cpus) {
    return ("{'apiVersion':'v1','kind':'Pod','metadata':{'namespace':'default','name':'%s','resourceVersion':'2'},"
            + "'spec':{'nodeName':'n','containers':[{'name':'c','resources':{'requests':{'cpu':'%s'}}}]}}")
        .formatted(name, cpus);
  }

  private void start() throws IOException {
    connect();
    watch = ClusterWatch.start(live, mirror);
  }

  private void connect() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
    live =
        LiveCluster.connectTo(
            URI.create("http://127.0.0.1:" + server.getAddress().getPort()), null, null);
  }

  @AfterEach
  void stop() {
    watch.close();
    live.close();
    threads.shutdownNow();
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String plural = exchange.getRequestURI().getPath().replaceAll(".*/", "");
    try (exchange) {
      int code = failing.getOrDefault(plural, items.containsKey(plural) ? 200 : 403);
      exchange.sendResponseHeaders(code, 0);
      if (code != 200) {
        write(exchange, "{'apiVersion':'v1','kind':'Status','code':" + code + "}");
      } else if (plural.equals("version")) {
        write(exchange, items.get(plural));
      } else if (!exchange.getRequestURI().getQuery().contains("watch=true")) {
        write(exchange, "{'metadata':{'resourceVersion':'1'},'items':[" + items.get(plural) + "]}");
      } else if (streams) {
        String event = "";
        while (!event.contains(EXPIRED)) {
          event = queue(plural).take();
          write(exchange, event);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void write(HttpExchange exchange, String json) throws IOException {
    exchange.getResponseBody().write((json.replace('\'', '"') + "\n").getBytes(UTF_8));
    exchange.getResponseBody().flush();
  }

  private BlockingQueue<String> queue(String plural) {
    return events.computeIfAbsent(plural, unused -> new LinkedBlockingQueue<>());
  }

  private void send(String plural, String type, String object) {
    queue(plural).add("{'type':'" + type + "','object':" + object + "}");
  }

  private int replicas() {
    return AccurateEstimator.of(mirror)
        .maxReplicas(Pod.builder("p").requests("cpu", "1").build(), List.of(), PATIENCE);
  }

  private void awaitReplicas(int expected) throws InterruptedException {
    await(() -> replicas() == expected);
  }

  @Test
  void followsTheServersVersionOrElseTheKubelets() throws Exception {
    String shrinking =
        "{'metadata':{'namespace':'default','name':'p'},'spec':{'nodeName':'n','resources':{'requests':{'cpu':'2'}}},"
            + "'status':{'resources':{'requests':{'cpu':'6'}}}}";
    items.put("nodes", node("8"));
    items.put("pods", shrinking);
    start();
    assertThat(watch.awaitSync(PATIENCE)).isTrue();
    assertThat(replicas()).isEqualTo(6);
    send(
        "nodes",
        "MODIFIED",
        node("8").replace("'status':{", "'status':{'nodeInfo':{'kubeletVersion':'v1.36.0'},"));
    await(() -> replicas() == 2);

    items.put("version", "{'gitVersion':'v1.37.1-gke.2'}");
    ClusterMirror other = new ClusterMirror();
    VersionChoice locked = VersionChoice.DETECTED.withGates(Map.of("NodeDeclaredFeatures", false));
    try (ClusterWatch second = ClusterWatch.start(live, other, locked)) {
      assertThat(second.awaitSync(PATIENCE)).isTrue();
      assertThat(Features.of(other.objects())).isEqualTo(new Features(37, Map.of()));
    }
  }

  @Test
  void followsEventsAndListsAgainWhenAWatchExpires() throws Exception {
    items.putAll(
        Map.of(
            "nodes",
            node("10"),
            "pods",
            pod("a", "1") + "," + pod("b", "2"),
            "resourcequotas",
            ""));
    start();
    assertThat(watch.awaitSync(PATIENCE)).isTrue();
    assertThat(replicas()).isEqualTo(7);

    send("pods", "DELETED", pod("a", "1"));
    awaitReplicas(8);
    send("nodes", "MODIFIED", node("20"));
    awaitReplicas(18);

    String quota =
        "{'apiVersion':'v1','kind':'ResourceQuota','metadata':{'namespace':'default','name':'q','resourceVersion':'2'},'spec':{'hard':{'pods':'4'}}}";
    send("resourcequotas", "ADDED", quota);
    awaitReplicas(3);
    send("resourcequotas", "DELETED", quota);
    awaitReplicas(18);

    items.put("pods", pod("c", "5"));
    send("pods", "ERROR", EXPIRED);
    awaitReplicas(15);
  }

  /** Serves a file's objects, and returns them as the file gives them. */
  private Cluster serve(String yaml) {
    KubernetesSerialization json = new KubernetesSerialization();
    for (Object each : new Yaml().loadAll(yaml)) {
      for (Kind kind : Kinds.ALL) {
        if (kind.name().equals(((Map<?, ?>) each).get("kind"))) {
          items.merge(kind.plural(), json.asJson(each), (a, b) -> a + "," + b);
        }
      }
    }
    return Texts.cluster(yaml);
  }

  @Test
  void aWatchedClusterEqualsTheSameObjectsInAFile() throws Exception {
    Cluster file =
        serve(
            Texts.documents(
                Fixtures.text("every-kind.yaml"),
                "{kind: PodDisruptionBudget, metadata: {name: new, namespace: default},"
                    + " spec: {minAvailable: 0, selector: {}}}",
                "{kind: Pod, metadata: {name: a, namespace: default},"
                    + " spec: {nodeName: n1, priorityClassName: high, containers: [{name: c}]}}"));
    connect();
    watch = ClusterWatch.startWithAllKinds(live, mirror);
    assertThat(watch.awaitSync(PATIENCE)).isTrue();

    assertThat(contents(mirror))
        .containsExactlyInAnyOrderElementsOf(contents(ClusterMirror.of(file)));

    // A budget without a status follows its pods.
    send("pods", "ADDED", pod("b", "1"));
    await(() -> allowed("new") == 2);
  }

  private int allowed(String budget) {
    return mirror
        .objects()
        .find(DisruptionBudget.class, "default", budget)
        .orElseThrow()
        .disruptionsAllowed();
  }

  /** Returns all that a plugin sees of a mirror. */
  private static List<Object> contents(ClusterMirror mirror) {
    Set<Object> seen = new LinkedHashSet<>();
    PreFilterPlugin spy =
        new PreFilterPlugin() {
          @Override
          public String name() {
            return "Spy";
          }

          @Override
          public PreFilterResult preFilter(Pod pod, ClusterView cluster) {
            for (NodeInfo node : cluster.nodes()) {
              seen.add(node.node());
              seen.addAll(node.pods());
            }
            return PreFilterResult.refuse("only looking");
          }
        };
    PredicateChecker checker = PredicateChecker.builder().plugin(spy).build();
    AccurateEstimator.of(mirror, checker, InstantSource.system())
        .maxReplicas(Pod.builder("p").build(), List.of(), PATIENCE);
    assertThat(seen).isNotEmpty();
    for (Class<? extends ClusterObject> type :
        List.of(
            DaemonSet.class,
            DisruptionBudget.class,
            Namespace.class,
            PersistentVolume.class,
            PodSelection.class,
            ResourceQuota.class,
            Revision.class,
            StorageClass.class,
            VolumeClaim.class)) {
      assertThat(mirror.objects().list(type)).isNotEmpty();
      seen.addAll(mirror.objects().list(type));
    }
    return List.copyOf(seen);
  }

  @Test
  void isNotSyncedUntilItMayReadThePods() throws Exception {
    items.put("nodes", node("10"));
    start();
    assertThat(watch.awaitSync(Duration.ofSeconds(1))).isFalse();
    assertThat(replicas()).isZero();
    items.put("pods", pod("a", "1"));
    assertThat(watch.awaitSync(PATIENCE)).isTrue();
    assertThat(replicas()).isEqualTo(9);
  }

  private void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(10);
    }
  }

  private void startSynced() throws Exception {
    items.putAll(Map.of("nodes", node("10"), "pods", pod("a", "1")));
    start();
    assertThat(watch.awaitSync(PATIENCE)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 405, 500, 503})
  void anOptionalKindThatIsRefusedIsExcusedShownAndTriedAgain(int code) throws Exception {
    items.put("limitranges", "");
    failing.putAll(Map.of("limitranges", code, "nodemetrics", 404));
    startSynced();
    assertThat(watch.status().current()).isTrue();
    assertThat(watch.status().refusedKinds()).contains("limitranges").doesNotContain("nodemetrics");
    failing.remove("limitranges");
    await(() -> !watch.status().refusedKinds().contains("limitranges"));
  }

  @Test
  void isStaleWhileItCannotFollowThePodsAndKeepsTheirLastState() throws Exception {
    startSynced();
    failing.put("pods", 503);
    send("pods", "ERROR", EXPIRED);
    await(() -> !watch.status().current());
    assertThat(replicas()).isEqualTo(9);
    assertThat(watch.status().age()).isPositive();

    items.put("pods", pod("b", "4"));
    failing.clear();
    await(() -> watch.status().current());
    assertThat(replicas()).isEqualTo(6);
    watch.close();
    assertThat(watch.status().current()).isFalse();
  }

  @Test
  void listsAgainWhereEveryWatchEndsAtOnce() throws Exception {
    streams = false;
    startSynced();
    items.put("pods", pod("b", "4"));
    awaitReplicas(6);
    assertThat(watch.status().current()).isTrue();
  }

  @Test
  void aPodThatCannotBeDecodedHoldsItsRoomAndIsCounted() throws Exception {
    startSynced();
    String odd =
        pod("odd", "6").replace("'spec':{", "'spec':{'tolerations':[{'operator':'Near'}],");
    send("pods", "ADDED", odd);
    awaitReplicas(3);
    await(() -> watch.status().undecodableObjects() == 1);
    send("pods", "DELETED", odd);
    awaitReplicas(9);
    await(() -> watch.status().undecodableObjects() == 0);
  }

  @Test
  void aDeploymentWithoutAReplicaSetHasNoUnschedulableReplicas() throws Exception {
    items.put("deployments", "{'metadata':{'namespace':'shop','name':'new'}}");
    startSynced();
    ToIntFunction<String> count =
        name ->
            AccurateEstimator.of(mirror)
                .unschedulableReplicas("shop", new Owner("Deployment", name), PATIENCE, PATIENCE);
    assertThat(count.applyAsInt("new")).isZero();
    assertThatThrownBy(() -> count.applyAsInt("other")).isInstanceOf(NoSuchElementException.class);
  }

  @Test
  void listsAndWatchesThroughACallersClient() throws Exception {
    items.putAll(Map.of("nodes", node("10"), "pods", pod("a", "1")));
    connect();
    Config config = Config.empty();
    config.setMasterUrl("http://127.0.0.1:" + server.getAddress().getPort());
    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build()) {
      LiveCluster own = LiveCluster.of(client);
      assertThat(KubernetesReader.readCluster(List.of(own.input())).pods()).hasSize(1);
      watch = ClusterWatch.start(own, mirror);
      awaitReplicas(9);
      send("pods", "ADDED", pod("b", "2"));
      awaitReplicas(7);
    }
  }
}
