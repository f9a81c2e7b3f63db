package dev.headroom.conformance.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;

/** An API server on loopback that has only empty lists, and notes who asks for the nodes. */
final class StandIn implements AutoCloseable {
  /** For each request: its headers that say who is calling, {@code subject} and {@code sni}. */
  final List<Map<String, String>> callers = new CopyOnWriteArrayList<>();

  /** How many requests are still to be told to come back in a second. */
  final AtomicInteger throttled = new AtomicInteger();

  private final HttpsServer server;

  StandIn(String... hosts) throws IOException, GeneralSecurityException {
    server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(Identity.of("EC", "server", hosts).context()) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
            parameters.setWantClientAuth(true);
            connection.setSSLParameters(parameters);
          }
        });
    server.createContext("/", this::answer);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (throttled.getAndDecrement() > 0) {
        exchange.getResponseHeaders().add("Retry-After", "1");
        exchange.sendResponseHeaders(429, -1);
        return;
      }
      if (exchange.getRequestURI().getPath().equals("/api/v1/nodes")) {
        callers.add(caller((HttpsExchange) exchange));
      }
      byte[] body = "{\"kind\":\"List\",\"items\":[]}".getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static Map<String, String> caller(HttpsExchange exchange) {
    Map<String, String> seen = new TreeMap<>();
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> seen.put(name.toLowerCase(Locale.ROOT), String.join(",", values)));
    seen.keySet().removeIf(name -> !name.matches("(proxy-)?authorization|impersonate-.*"));
    ExtendedSSLSession session = (ExtendedSSLSession) exchange.getSSLSession();
    session
        .getRequestedServerNames()
        .forEach(name -> seen.put("sni", new String(name.getEncoded(), UTF_8)));
    try {
      seen.put("subject", session.getPeerPrincipal().getName());
      return seen;
    } catch (SSLPeerUnverifiedException noCertificate) {
      return seen;
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
