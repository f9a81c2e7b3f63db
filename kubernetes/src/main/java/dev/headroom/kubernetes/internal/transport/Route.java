package dev.headroom.kubernetes.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.util.Locale;
import java.util.Set;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** The way to a server: direct, or through an HTTP, HTTPS or SOCKS5 proxy. */
public final class Route {
  public static final Route DIRECT = new Route(Proxy.Type.DIRECT, null);

  private static final Set<String> SOCKS = Set.of("socks5", "socks5h");
  private static final int SOCKS_PORT = 1080;
  private static final String AUTHORIZATION = "Proxy-Authorization";

  private final Proxy.Type type;
  private final @Nullable HttpUrl proxy;

  private Route(Proxy.Type type, @Nullable HttpUrl proxy) {
    this.type = type;
    this.proxy = proxy;
  }

  /** Returns the route through the proxy at a URL, or null if that is no proxy's URL. */
  public static @Nullable Route through(String url) {
    String[] parts = url.split("://", 2);
    boolean socks = parts.length == 2 && SOCKS.contains(parts[0].toLowerCase(Locale.ROOT));
    HttpUrl proxy = HttpUrl.parse(socks ? "http://" + parts[1] : url);
    if (proxy == null) {
      return null;
    }
    if (socks && !url.matches(".*:\\d+/?")) {
      proxy = proxy.newBuilder().port(SOCKS_PORT).build();
    }
    return new Route(socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP, proxy);
  }

  boolean isTlsProxy() {
    return proxy != null && proxy.isHttps();
  }

  OkHttpClient.Builder applyTo(OkHttpClient.Builder client) {
    if (proxy == null) {
      return client.proxy(Proxy.NO_PROXY);
    }
    if (!proxy.username().isEmpty() && type == Proxy.Type.SOCKS) {
      SocksPasswords.register(proxy);
    } else if (!proxy.username().isEmpty()) {
      String basic = Credentials.basic(proxy.username(), proxy.password(), UTF_8);
      client.proxyAuthenticator(
          (route, refusal) ->
              refusal.request().header(AUTHORIZATION) != null
                  ? null
                  : refusal.request().newBuilder().header(AUTHORIZATION, basic).build());
    }
    return client.proxy(
        new Proxy(type, InetSocketAddress.createUnresolved(proxy.host(), proxy.port())));
  }

  /** Returns words to follow a failure, which name the proxy but not its password. */
  @Override
  public String toString() {
    return proxy == null ? "" : " (through the proxy " + proxy.host() + ":" + proxy.port() + ")";
  }
}
