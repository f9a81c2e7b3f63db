package dev.headroom.kubernetes.internal.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.kubernetes.internal.transport.Api;
import dev.headroom.kubernetes.internal.transport.Credential;
import dev.headroom.kubernetes.internal.transport.HttpApi;
import dev.headroom.kubernetes.internal.transport.Pems;
import dev.headroom.kubernetes.internal.transport.Route;
import dev.headroom.kubernetes.internal.transport.Trust;
import java.io.IOException;
import java.net.URLEncoder;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** One cluster and one user of a kubeconfig, and the connection that they describe. */
public final class Context {
  private static final String AUTHORITY = "certificate-authority";
  private static final String INSECURE = "insecure-skip-tls-verify";

  private final String name;
  private final Section cluster;
  private final Section user;
  private final String namespace;
  private final @Nullable String otherServer;
  private final ProxyVariables proxies;

  Context(
      String name,
      Section cluster,
      Section user,
      String namespace,
      @Nullable String otherServer,
      Map<String, String> environment) {
    this.name = name;
    this.cluster = cluster;
    this.user = user;
    this.namespace = namespace;
    this.otherServer = otherServer;
    this.proxies = new ProxyVariables(environment);
  }

  /** Returns the namespace, or an empty string if none is named. */
  public String namespace() {
    return namespace;
  }

  /** Checks the settings. It makes no request, and runs no plugin. */
  public Api connect() {
    HttpUrl server = server();
    List<X509Certificate> authorities = authorities(cluster, AUTHORITY);
    if (!authorities.isEmpty() && cluster.bool(INSECURE)) {
      throw cluster.error(INSECURE, "cannot be true beside a " + AUTHORITY);
    }
    // The name belongs to the address that it was written beside.
    String serverName = otherServer == null ? cluster.text("tls-server-name") : "";
    Trust trust = new Trust(authorities, cluster.bool(INSECURE), serverName);
    return new HttpApi(server, trust, route(server), headers(), credentials(server));
  }

  /** Returns its name in the kubeconfig, or nothing if it is from none. */
  public String name() {
    return name;
  }

  static List<X509Certificate> authorities(Section section, String key) {
    try {
      return section.has(section.dataKey(key)) ? Pems.certificates(section.data(key)) : List.of();
    } catch (IOException e) {
      throw section.error(section.dataKey(key), e.getMessage());
    }
  }

  private HttpUrl server() {
    String written = otherServer == null ? cluster.text("server") : otherServer;
    boolean plain =
        user.isEmpty() && !cluster.has(cluster.dataKey(AUTHORITY)) && !cluster.bool(INSECURE);
    HttpUrl server =
        HttpUrl.parse(
            written.contains("://") ? written : (plain ? "http://" : "https://") + written);
    if (server == null) {
      throw cluster.error("server", "must be an http or https URL");
    }
    return server;
  }

  private Route route(HttpUrl server) {
    if (!cluster.has("proxy-url")) {
      return proxies.routeTo(server);
    }
    Route route = Route.through(cluster.text("proxy-url"));
    if (route == null) {
      throw cluster.error("proxy-url", "must be an http, https or socks5 URL");
    }
    return route;
  }

  private Credential.Source credentials(HttpUrl server) {
    StoredCredentials stored = new StoredCredentials(user, server);
    if (user.has("exec") && stored.isEmpty()) {
      return new ExecPlugin(user.section("exec"), cluster, server);
    }
    return user.has("auth-provider") && !stored.hasHeader()
        ? new OidcProvider(user.section("auth-provider"), stored, proxies)
        : stored;
  }

  private Headers headers() {
    Headers.Builder headers =
        new Headers.Builder().add("Accept", "application/json").add("User-Agent", "headroom");
    if (cluster.bool("disable-compression")) {
      headers.add("Accept-Encoding", "identity");
    }
    impersonate(headers, "as", "User", List.of(user.text("as")));
    impersonate(headers, "as-uid", "Uid", List.of(user.text("as-uid")));
    impersonate(headers, "as-groups", "Group", user.texts("as-groups"));
    Section extra = user.section("as-user-extra");
    for (String key : extra.keys()) {
      String escaped = URLEncoder.encode(key, UTF_8).replace("+", "%20");
      impersonate(headers, "as-user-extra", "Extra-" + escaped, extra.texts(key));
    }
    return headers.build();
  }

  private void impersonate(Headers.Builder into, String key, String header, List<String> values) {
    for (String value : values) {
      if (value.chars().anyMatch(Character::isISOControl)) {
        throw user.error(key, "holds a control character");
      }
      if (!value.isEmpty() && !user.has("as")) {
        throw user.error(key, "needs a user to act as, in the field as");
      }
      if (!value.isEmpty()) {
        into.addUnsafeNonAscii("Impersonate-" + header, value);
      }
    }
  }
}
