package dev.headroom.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.headroom.core.Pod;
import dev.headroom.estimator.fleet.AccurateEstimator;
import dev.headroom.estimator.fleet.ClusterMirror;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs the informers against a server that lists and streams what each test gives it. */
@Timeout(60)
class ClusterWatchTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String EXPIRED =
      "{'apiVersion':'v1','kind':'Status','status':'Failure','reason':'Expired','code':410}";

  /** The items of each kind that is served; all others are forbidden. */
  private final Map<String, String> items = new ConcurrentHashMap<>();

  private final Map<String, BlockingQueue<String>> events = new ConcurrentHashMap<>();
  private final ClusterMirror mirror = new ClusterMirror();
  private final ExecutorService threads = Executors.newCachedThreadPool();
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
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
    live =
        LiveCluster.connectTo(
            URI.create("http://127.0.0.1:" + server.getAddress().getPort()), null, null);
    watch = ClusterWatch.start(live, mirror);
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
      exchange.sendResponseHeaders(items.containsKey(plural) ? 200 : 403, 0);
      if (!items.containsKey(plural)) {
        write(exchange, "{'apiVersion':'v1','kind':'Status','code':403}");
      } else if (!exchange.getRequestURI().getQuery().contains("watch=true")) {
        write(exchange, "{'metadata':{'resourceVersion':'1'},'items':[" + items.get(plural) + "]}");
      } else if (!exchange.getRequestHeaders().containsKey("Sec-WebSocket-Key")) {
        // Refused a WebSocket, the client comes back for a plain stream.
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
    while (replicas() != expected) {
      Thread.sleep(10);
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

    send("pods", "ADDED", pod("unreadable", "1GB"));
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
}
