package dev.headroom.conformance.plane;

import static dev.headroom.conformance.plane.Manifests.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A scheduler extender, which learns the nodes that passed every built-in filter, and the
 * candidates for preemption. It then refuses them all, so that the cluster stays as it was, unless
 * the pod's name starts with {@link #BIND}.
 */
final class Extender implements AutoCloseable {
  static final String BIND = "bind-";
  static final String PASSED = "passed every filter";

  private final Map<String, Set<String>> passed = new ConcurrentHashMap<>();
  private final Map<String, JsonNode> candidates = new ConcurrentHashMap<>();
  private final Set<String> refused = ConcurrentHashMap.newKeySet();
  private final HttpServer server;

  Extender() {
    try {
      server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/filter", this::filter);
    server.createContext("/preempt", this::preempt);
    server.start();
  }

  ObjectNode configuration() {
    return yaml(
        "{urlPrefix: 'http://127.0.0.1:%d', filterVerb: filter, preemptVerb: preempt, nodeCacheCapable: true, httpTimeout: 2m}",
        server.getAddress().getPort());
  }

  Set<String> passed(String pod) {
    return passed.getOrDefault(pod, Set.of());
  }

  JsonNode candidates(String pod) {
    return candidates.getOrDefault(pod, Manifests.JSON.createObjectNode());
  }

  /** Gives a pod no node from now on, whatever its name. */
  void refuse(String pod) {
    refused.add(pod);
  }

  private void filter(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode request = Manifests.JSON.readTree(exchange.getRequestBody());
      String pod = Manifests.name(request.get("Pod"));
      Set<String> nodes = new TreeSet<>();
      request.get("NodeNames").forEach(node -> nodes.add(node.asText()));
      passed.putIfAbsent(pod, nodes);
      ObjectNode answer = Manifests.JSON.createObjectNode();
      ArrayNode accepted = answer.putArray("NodeNames");
      for (String node : nodes) {
        if (pod.startsWith(BIND) && !refused.contains(pod)) {
          accepted.add(node);
        } else {
          answer.withObjectProperty("FailedAndUnresolvableNodes").put(node, PASSED);
        }
      }
      send(exchange, answer);
    }
  }

  private void preempt(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode request = Manifests.JSON.readTree(exchange.getRequestBody());
      String pod = Manifests.name(request.get("Pod"));
      JsonNode offered = request.get("NodeNameToMetaVictims");
      boolean first = candidates.putIfAbsent(pod, offered) == null;
      ObjectNode answer = Manifests.JSON.createObjectNode();
      answer.set(
          "NodeNameToMetaVictims", first && pod.startsWith(BIND) ? offered : answer.objectNode());
      send(exchange, answer);
    }
  }

  private static void send(HttpExchange exchange, JsonNode answer) throws IOException {
    // Closing sends the answer at once; a kept connection would wait for a delayed ACK.
    exchange.getResponseHeaders().set("Connection", "close");
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write(Manifests.JSON.writeValueAsBytes(answer));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
