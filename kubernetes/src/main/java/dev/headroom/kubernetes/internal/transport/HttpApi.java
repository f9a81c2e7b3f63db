package dev.headroom.kubernetes.internal.transport;

import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** An API server that is reached through a client of Headroom's own. */
public final class HttpApi implements Api {
  /** Over HTTP/2, a connection that misses one ping is dropped at the next. */
  private static final Duration BETWEEN_PINGS = Duration.ofSeconds(15);

  private static final Duration TO_CONNECT = Duration.ofSeconds(30);
  private static final int MOST_CALLS = 64;

  private final String address;
  private final Trust trust;
  private final Route route;
  private final Headers headers;
  private final CredentialCache credentials;
  private final OkHttpClient base =
      new OkHttpClient.Builder().connectTimeout(TO_CONNECT).pingInterval(BETWEEN_PINGS).build();

  /** A client's connections keep the certificate that they began with, so each has its own. */
  private record Secured(Credential credential, OkHttpClient client) {}

  private @Nullable Secured secured;

  public HttpApi(
      HttpUrl server, Trust trust, Route route, Headers headers, Credential.Source user) {
    HttpUrl bare = server.newBuilder().username("").password("").query(null).fragment(null).build();
    this.address = bare.toString().replaceFirst("/+$", "");
    this.trust = trust;
    this.route = route;
    this.headers = headers;
    this.credentials = new CredentialCache(user);
    base.dispatcher().setMaxRequestsPerHost(MOST_CALLS);
  }

  @Override
  public String address() {
    return address;
  }

  /** A credential that the server rejects is fetched again, since it may have been revoked. */
  @Override
  public Response get(String path, Duration silence) throws IOException {
    Credential credential = credentials.get();
    Response response = send(path, silence, credential);
    if (response.code() != HTTP_UNAUTHORIZED) {
      return response;
    }
    response.close();
    return send(path, silence, credentials.after(credential));
  }

  private Response send(String path, Duration silence, Credential credential) throws IOException {
    Request.Builder request = new Request.Builder().url(address + path).headers(headers);
    if (!credential.authorization().chars().allMatch(c -> c >= ' ' && c <= '~')) {
      throw new IOException("the token holds a character that no header can carry");
    }
    if (!credential.authorization().isEmpty()) {
      request.header("Authorization", credential.authorization());
    }
    Call call =
        client(credential).newBuilder().readTimeout(silence).build().newCall(request.build());
    CompletableFuture<okhttp3.Response> answered = new CompletableFuture<>();
    // Unlike a blocking call, the wait for this one can be interrupted.
    call.enqueue(
        new Callback() {
          @Override
          public void onResponse(Call unused, okhttp3.Response response) {
            answered.complete(response);
          }

          @Override
          public void onFailure(Call unused, IOException failure) {
            answered.completeExceptionally(failure);
          }
        });
    try {
      okhttp3.Response response = Waits.await(answered, silence);
      return new Response(
          response.code(),
          response.header("Retry-After"),
          response.body().byteStream(),
          call::cancel);
    } catch (IOException e) {
      call.cancel();
      throw new IOException(e.getMessage() + route, e);
    }
  }

  private synchronized OkHttpClient client(Credential credential) throws IOException {
    if (secured == null || !secured.credential().hasCertificateOf(credential)) {
      secured =
          new Secured(
              credential,
              credential.certificate().isEmpty()
                  ? trust.client(base, route)
                  : trust.client(base, route, new ClientIdentity(credential)));
    }
    return secured.client();
  }

  @Override
  public void close() {
    base.dispatcher().cancelAll();
    base.dispatcher().executorService().shutdown();
    base.connectionPool().evictAll();
  }
}
