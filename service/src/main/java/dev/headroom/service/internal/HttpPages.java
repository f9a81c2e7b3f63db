package dev.headroom.service.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** A few fixed paths over plain HTTP, for probes and scrapes. */
public final class HttpPages implements AutoCloseable {
  public record Page(int status, String contentType, String body) {
    public static Page text(int status, String body) {
      return new Page(status, "text/plain; charset=utf-8", body);
    }
  }

  private final HttpServer server;

  /** A client that stalls holds one thread, so the probes that follow need their own. */
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public HttpPages(InetSocketAddress address, Map<String, Supplier<Page>> pages)
      throws IOException {
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw cannotListen(address, e);
    }
    server.createContext("/", exchange -> answer(exchange, pages));
    server.setExecutor(threads);
    server.start();
  }

  public static IOException cannotListen(InetSocketAddress address, IOException failure) {
    Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
    return new IOException(
        "cannot listen on %s:%s: %s"
            .formatted(address.getHostString(), address.getPort(), cause.getMessage()),
        failure);
  }

  private static void answer(HttpExchange exchange, Map<String, Supplier<Page>> pages)
      throws IOException {
    try (exchange) {
      Supplier<Page> found = pages.get(exchange.getRequestURI().getPath());
      Page page = found == null ? Page.text(404, "not found") : found.get();
      exchange.getResponseHeaders().set("Content-Type", page.contentType());
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(page.status(), -1);
      } else {
        byte[] body = page.body().getBytes(UTF_8);
        exchange.sendResponseHeaders(page.status(), body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }

  public int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
