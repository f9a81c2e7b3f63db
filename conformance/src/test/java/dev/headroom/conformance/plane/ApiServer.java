package dev.headroom.conformance.plane;

import static dev.headroom.conformance.plane.Manifests.documents;
import static dev.headroom.conformance.plane.Manifests.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.awaitility.Awaitility;

/** An administrator's client. An object of a namespaced kind must name its namespace. */
public final class ApiServer {
  /** The server's refusal of a request. */
  public static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    Refusal(int status, String message) {
      super(message);
      this.status = status;
    }
  }

  private final String address;
  private final String token;
  private final HttpClient client;

  ApiServer(String address, String token, SSLContext trust) {
    this.address = address;
    this.token = token;
    client = HttpClient.newBuilder().sslContext(trust).version(HttpClient.Version.HTTP_1_1).build();
  }

  /** Creates each document of a YAML text. */
  public void create(String text) {
    for (ObjectNode object : documents(text)) {
      create(object);
    }
  }

  /**
   * Creates an object. With no kubelets here, it also sets the {@code status} that the object
   * gives, and leaves a bound pod that gives a {@code deletionTimestamp} terminating.
   */
  public ObjectNode create(JsonNode object) {
    ObjectNode created = call("POST", collection(object), object);
    if (object.has("status") && !object.path("kind").asText().equals("Node")) {
      created = patchStatus(object, object.get("status"));
    }
    if (object.path("metadata").has("deletionTimestamp")) {
      created = call("DELETE", path(object), null);
    }
    if (object.path("kind").asText().equals("PriorityClass")) {
      awaitAdmissionOf(created);
    }
    return created;
  }

  /** Admission reads priority classes from a cache, which lags behind their creation. */
  private void awaitAdmissionOf(JsonNode priorityClass) {
    ObjectNode pod =
        yaml(
            """
            apiVersion: v1
            kind: Pod
            metadata: {name: trial, namespace: kube-public}
            spec: {priorityClassName: '%s', priority: %d, containers: [{name: main, image: trial}]}
            """,
            Manifests.name(priorityClass), priorityClass.path("value").asInt());
    Awaitility.await("the admission of a new priority class")
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .ignoreException(Refusal.class)
        .until(() -> accepts(pod));
  }

  /** Returns whether the object would pass validation and admission. */
  public boolean accepts(JsonNode object) {
    try {
      call("POST", collection(object) + "?dryRun=All", object);
      return true;
    } catch (Refusal refusal) {
      if (refusal.status == 403 || refusal.status == 422) {
        return false;
      }
      throw refusal;
    }
  }

  /** Returns the object's present state. */
  public ObjectNode get(JsonNode object) {
    return call("GET", path(object), null);
  }

  public ObjectNode patch(JsonNode object, JsonNode mergePatch) {
    return call("PATCH", path(object), mergePatch);
  }

  public ObjectNode patchStatus(JsonNode object, JsonNode status) {
    return call("PATCH", path(object) + "/status", yaml("{status: %s}", status));
  }

  /** Asks for a pod's eviction, and returns whether its budgets granted it. */
  public boolean evict(JsonNode pod) {
    try {
      call(
          "POST",
          path(pod) + "/eviction",
          yaml(
              "{apiVersion: policy/v1, kind: Eviction, metadata: {name: %s}}",
              Manifests.name(pod)));
      return true;
    } catch (Refusal refusal) {
      if (refusal.status == 429 || refusal.status == 500) {
        return false;
      }
      throw refusal;
    }
  }

  /** Deletes an object at once. */
  public void delete(JsonNode object) {
    call("DELETE", path(object) + "?gracePeriodSeconds=0&propagationPolicy=Background", null);
  }

  public List<ObjectNode> list(Kind kind) {
    List<ObjectNode> items = new ArrayList<>();
    for (JsonNode item :
        call("GET", collection(kind.apiVersion, kind.spelling, ""), null).get("items")) {
      ObjectNode object = ((ObjectNode) item).put("apiVersion", kind.apiVersion);
      object.put("kind", kind.spelling).withObjectProperty("metadata").remove("managedFields");
      items.add(object);
    }
    return items;
  }

  /** Returns the objects of every {@link Kind} as one {@code List}. */
  public ObjectNode everything() {
    return Manifests.list(Stream.of(Kind.values()).flatMap(kind -> list(kind).stream()).toList());
  }

  /** Deletes the objects of every {@link Kind}, but for namespaces and the server's own. */
  public void clear() {
    for (Kind kind : EnumSet.complementOf(EnumSet.of(Kind.NAMESPACE))) {
      list(kind).stream()
          .filter(object -> !Manifests.name(object).matches("kubernetes|system-.*-critical"))
          .forEach(this::delete);
    }
  }

  /** Returns a token for a service account that exists. */
  public String tokenOf(String namespace, String serviceAccount) {
    String path = collection("v1", "ServiceAccount", namespace) + "/" + serviceAccount + "/token";
    return call("POST", path, yaml("{spec: {}}")).at("/status/token").asText();
  }

  boolean isReady() {
    try {
      return send("GET", "/readyz", null).statusCode() == 200;
    } catch (IOException notListening) {
      return false;
    }
  }

  private ObjectNode call(String method, String path, JsonNode body) {
    try {
      HttpResponse<String> response = send(method, path, body);
      if (response.statusCode() >= 300) {
        throw new Refusal(response.statusCode(), method + " " + path + ": " + response.body());
      }
      return (ObjectNode) Manifests.JSON.readTree(response.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private HttpResponse<String> send(String method, String path, JsonNode body) throws IOException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(address + path))
            .timeout(Duration.ofMinutes(2))
            .header("Authorization", "Bearer " + token)
            .header(
                "Content-Type",
                method.equals("PATCH") ? "application/merge-patch+json" : "application/json")
            .method(
                method, HttpRequest.BodyPublishers.ofString(body == null ? "" : body.toString()))
            .build();
    try {
      return client.send(request, HttpResponse.BodyHandlers.ofString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private static String path(JsonNode object) {
    return collection(object) + "/" + Manifests.name(object);
  }

  private static String collection(JsonNode object) {
    return collection(
        object.path("apiVersion").asText(),
        object.path("kind").asText(),
        object.at("/metadata/namespace").asText());
  }

  private static String collection(String apiVersion, String kind, String namespace) {
    return (apiVersion.equals("v1") ? "/api/" : "/apis/")
        + apiVersion
        + (namespace.isEmpty() ? "/" : "/namespaces/" + namespace + "/")
        + kind.toLowerCase(Locale.ROOT).replaceAll("s$", "se").replaceAll("y$", "ie")
        + "s";
  }
}
