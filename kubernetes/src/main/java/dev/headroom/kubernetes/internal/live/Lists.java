package dev.headroom.kubernetes.internal.live;

import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.decode.ApiStatus;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.transport.Api;
import dev.headroom.kubernetes.internal.transport.Waits;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What listing a live cluster and watching one have in common. */
public final class Lists {
  static final int TOO_MANY_REQUESTS = 429;

  private static final int PAGE_SIZE = 500;
  private static final Duration SILENCE = Duration.ofMinutes(2);

  /** As in kubectl, a server that says when to come back gets ten more tries. */
  private static final int INVITED_RETRIES = 10;

  private static final int RETRIES = 3;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);

  /** One page of a list, or the server's refusal. */
  @SuppressWarnings("ArrayRecordComponent") // Pages are large, and never compared.
  public record Page(int code, byte[] body) {
    /** Returns a refusal in words. */
    public String refusal() {
      return (code == HTTP_UNAUTHORIZED
              ? "the credentials were not accepted"
              : ApiStatus.of(body).message())
          + (" (HTTP " + code + ")");
    }
  }

  private Lists() {}

  /** Returns whether no answer can do without a kind. */
  public static boolean isRequired(Kind kind) {
    return kind.equals(Kinds.NODE) || kind.equals(Kinds.POD);
  }

  /**
   * Fetches a page, and tries again while the server is busy or failing.
   *
   * @param filter more of the query, starting with an ampersand; or empty
   * @param token the last page's, or empty for the first
   */
  public static Page page(Api api, Kind kind, String filter, String token) throws IOException {
    String path = path(kind) + "?limit=" + PAGE_SIZE + filter + parameter("continue", token);
    for (int retries = 0; ; retries++) {
      Duration pause = FIRST_PAUSE.multipliedBy(1L << retries);
      try (Api.Response response = api.get(path, SILENCE)) {
        int code = response.code();
        boolean passing = code == TOO_MANY_REQUESTS || code >= HTTP_INTERNAL_ERROR;
        Duration invited = retryAfter(response);
        if (!passing || retries >= (invited == null ? RETRIES : INVITED_RETRIES)) {
          return new Page(code, response.body().readAllBytes());
        }
        pause = invited == null ? pause : invited;
      } catch (IOException e) {
        if (retries >= RETRIES || !wasCut(e)) {
          throw e;
        }
      }
      Waits.sleep(pause);
    }
  }

  private static boolean wasCut(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(
            cause ->
                cause instanceof EOFException
                    || cause instanceof ProtocolException
                    || cause instanceof SocketException);
  }

  static @Nullable Duration retryAfter(Api.Response response) {
    String seconds = response.retryAfter();
    return seconds != null && seconds.matches("\\d{1,6}")
        ? Duration.ofSeconds(Long.parseLong(seconds))
        : null;
  }

  /** Without a namespace in it, a path spans all namespaces. */
  static String path(Kind kind) {
    return (kind.group().isEmpty() ? "/api/" : "/apis/") + kind.apiVersion() + "/" + kind.plural();
  }

  static String parameter(String name, String value) {
    return value.isEmpty() ? "" : "&" + name + "=" + URLEncoder.encode(value, UTF_8);
  }
}
