package dev.headroom.benchmarks;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.headroom.core.Cluster;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.Yaml;

/**
 * Serves one of the {@link Workloads}' running clusters over loopback HTTP as an API server would:
 * paged lists, and a watch of pods. The pods are those of {@link KubectlDump}, with full statuses.
 */
final class StandInApiServer implements AutoCloseable {
  private static final int PAGE = 500;
  private static final long WATCH_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$([A-Z]+)");
  private static final Pattern CONTINUE = Pattern.compile("continue=(\\d+)");
  private static final String ONE_PER_HOST =
      """
    "affinity":{"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[\
    {"labelSelector":{"matchLabels":{"app":"%s"}},"topologyKey":"kubernetes.io/hostname"}]}},""";

  private final ObjectMapper json = new ObjectMapper();
  private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Cluster cluster;
  private final String podTemplate;
  private final HttpServer server;

  /** The number in each running pod's name. */
  private final long[] serials;

  StandInApiServer(Cluster cluster) throws IOException {
    this.cluster = cluster;
    serials = IntStream.range(0, cluster.pods().size()).asLongStream().toArray();
    try (InputStream in = KubectlDump.class.getResourceAsStream("kubectl-pod.yaml")) {
      Object pod = new Yaml().load(in);
      podTemplate = json.writeValueAsString(pod).replace("\"spec\":{", "\"spec\":{$AFFINITY");
    }
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  URI address() {
    return URI.create("http://localhost:" + server.getAddress().getPort());
  }

  /**
   * Deletes a pod, and creates its like on the same node. Call it only once the pods are listed.
   */
  void replacePod(int index) {
    events.add("{\"type\":\"DELETED\",\"object\":" + pod(index) + "}\n");
    serials[index] += serials.length;
    events.add("{\"type\":\"ADDED\",\"object\":" + pod(index) + "}\n");
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      String query = Objects.requireNonNullElse(exchange.getRequestURI().getQuery(), "");
      boolean pods = path.equals("/api/v1/pods");
      if (!pods && !path.equals("/api/v1/nodes")) {
        exchange.sendResponseHeaders(HTTP_NOT_FOUND, -1);
        return;
      }
      exchange.sendResponseHeaders(HTTP_OK, 0);
      if (query.contains("watch=true")) {
        watch(pods ? events : new LinkedBlockingQueue<>(), exchange.getResponseBody());
      } else {
        String page =
            pods
                ? page(query, serials.length, this::pod)
                : page(query, cluster.nodes().size(), this::node);
        exchange.getResponseBody().write(page.getBytes(UTF_8));
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private static void watch(BlockingQueue<String> source, OutputStream out)
      throws IOException, InterruptedException {
    long end = System.nanoTime() + WATCH_NANOS;
    for (long left = WATCH_NANOS; left > 0; left = end - System.nanoTime()) {
      out.flush();
      out.write(
          Objects.requireNonNullElse(source.poll(left, TimeUnit.NANOSECONDS), "").getBytes(UTF_8));
    }
  }

  private static String page(String query, int count, IntFunction<String> item) {
    Matcher token = CONTINUE.matcher(query);
    int from = token.find() ? Integer.parseInt(token.group(1)) : 0;
    int to = Math.min(count, from + PAGE);
    return "{\"metadata\":{\"resourceVersion\":\"1\",\"continue\":\"%s\"},\"items\":[%s]}"
        .formatted(
            to < count ? to : "",
            IntStream.range(from, to).mapToObj(item).collect(Collectors.joining(",")));
  }

  private String node(int index) {
    Node node = cluster.nodes().get(index);
    Resources size = node.allocatable();
    return json.valueToTree(
            Map.of(
                "metadata",
                Map.of("name", node.name(), "labels", node.labels()),
                "status",
                Map.of(
                    "allocatable",
                    Map.of(
                        "cpu",
                        size.get(Resources.CPU) + "m",
                        "memory",
                        "" + size.get(Resources.MEMORY),
                        "pods",
                        "" + size.get(Resources.PODS)),
                    "conditions",
                    List.of(Map.of("type", "Ready", "status", "True")))))
        .toString();
  }

  private String pod(int index) {
    Pod pod = cluster.pods().get(index);
    String app = pod.labels().getOrDefault("app", "");
    Map<String, String> values =
        Map.of(
            "APP",
            app,
            "NODE",
            pod.nodeName(),
            "CPU",
            pod.spec().requests().get(Resources.CPU) + "m",
            "MEMORY",
            Long.toString(pod.spec().requests().get(Resources.MEMORY)),
            "AFFINITY",
            pod.spec().podAntiAffinity().isEmpty() ? "" : ONE_PER_HOST.formatted(app),
            "SERIAL",
            Long.toString(serials[index]),
            "UID",
            new UUID(index, serials[index]).toString(),
            "TIME",
            "2025-01-01T00:00:00Z");
    return PLACEHOLDER.matcher(podTemplate).replaceAll(name -> values.get(name.group(1)));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
