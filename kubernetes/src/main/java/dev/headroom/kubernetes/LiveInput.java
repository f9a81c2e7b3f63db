package dev.headroom.kubernetes;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_GONE;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import dev.headroom.kubernetes.internal.decode.ApiStatus;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.Kinds;
import dev.headroom.kubernetes.internal.syntax.ObjectReader;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.ObjIntConsumer;

/**
 * Lists every served kind. Pages go to the reader as bytes, as files do, without becoming fabric8
 * objects on the way.
 */
final class LiveInput extends Input {
  private static final int PAGE_SECONDS = 120;

  private final KubernetesClient client;
  private final ObjIntConsumer<String> progress;

  LiveInput(KubernetesClient client, ObjIntConsumer<String> progress) {
    super(client.getMasterUrl().toString().replaceFirst("/+$", ""));
    this.client = client;
    this.progress = progress;
  }

  @Override
  void readInto(ObjectReader reader) {
    for (Kind kind : Kinds.ALL) {
      if (!kind.plural().isEmpty() && reader.reads(kind.name())) {
        try {
          list(kind, reader);
        } catch (IOException | InvalidInputException e) {
          throw new UncheckedIOException(
              "cannot list " + kind.plural() + " at " + this + ": " + e.getMessage(),
              e instanceof IOException io ? io : new IOException(e));
        }
      }
    }
  }

  private void list(Kind kind, ObjectReader reader) throws IOException {
    long before = reader.objectsRead();
    String token = "";
    do {
      HttpResponse<byte[]> page = get(kind, token);
      String next;
      if (page.code() == HTTP_OK) {
        next = reader.read(kind.plural() + " of " + this, new ByteArrayInputStream(page.body()));
        progress.accept(kind.plural(), (int) (reader.objectsRead() - before));
      } else {
        next = afterRefusal(kind, page, token.isEmpty(), reader.warnings());
      }
      if (!next.isEmpty() && next.equals(token)) {
        throw new IOException("the server repeats one page");
      }
      token = next;
    } while (!token.isEmpty());
  }

  /** Returns the token to go on with, or an empty string to go without the kind. */
  private static String afterRefusal(
      Kind kind, HttpResponse<byte[]> response, boolean firstPage, Warnings warnings)
      throws IOException {
    ApiStatus status = ApiStatus.of(response.body());
    int code = response.code();
    boolean optional = firstPage && !ApiCalls.isRequired(kind);
    if (code == HTTP_GONE && !status.nextPage().isEmpty()) {
      warnings.add(
          "listing " + kind.plural() + " took so long that its pages are from different moments");
      return status.nextPage();
    }
    if (optional && Kinds.METRICS.contains(kind)) {
      return "";
    }
    if (optional && (code == HTTP_FORBIDDEN || code == HTTP_UNAVAILABLE)) {
      warnings.add(
          ("listing "
                  + kind.plural()
                  + (code == HTTP_FORBIDDEN ? " is forbidden" : " is unavailable"))
              + ", so answers leave them out");
    } else if (!optional || code != HTTP_NOT_FOUND) {
      throw new IOException(
          (code == HTTP_UNAUTHORIZED ? "the credentials were not accepted" : status.message())
              + (" (HTTP " + code + ")"));
    }
    return "";
  }

  private HttpResponse<byte[]> get(Kind kind, String token) throws IOException {
    String address =
        (this + (kind.group().isEmpty() ? "/api/" : "/apis/") + kind.apiVersion())
            + ("/" + kind.plural() + "?limit=" + ApiCalls.PAGE_SIZE)
            + (token.isEmpty()
                ? ""
                : "&continue=" + URLEncoder.encode(token, StandardCharsets.UTF_8));
    HttpClient http = client.getHttpClient();
    HttpRequest request =
        http.newHttpRequestBuilder()
            .uri(address)
            .header("Accept", "application/json")
            .header("Accept-Encoding", "gzip")
            .timeout(PAGE_SECONDS, TimeUnit.SECONDS)
            .build();
    Future<HttpResponse<byte[]>> response = http.sendAsync(request, byte[].class);
    try {
      return response.get(PAGE_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw new IOException(ApiCalls.reason(e.getCause()), e);
    } catch (TimeoutException e) {
      throw new IOException("no answer in " + PAGE_SECONDS + " s", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } finally {
      response.cancel(true);
    }
  }
}
