package dev.headroom.kubernetes.internal.kubeconfig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.headroom.kubernetes.internal.transport.Credential;
import dev.headroom.kubernetes.internal.transport.Trust;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Credentials;
import okhttp3.FormBody;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@code oidc} auth provider, the only one left in kubectl: an ID token, renewed with a refresh
 * token. Mirrors client-go's {@code plugin/pkg/client/auth/oidc}.
 */
final class OidcProvider implements Credential.Source {
  private static final Logger LOG = LoggerFactory.getLogger(OidcProvider.class);
  private static final Duration CLOCK_SKEW = Duration.ofSeconds(10);
  private static final String ISSUER = "idp-issuer-url";

  private final Section config;
  private final StoredCredentials stored;
  private final ProxyVariables proxies;
  private final Trust trust;
  private String idToken;
  private String refreshToken;

  OidcProvider(Section provider, StoredCredentials stored, ProxyVariables proxies) {
    if (!provider.text("name").equals("oidc")) {
      throw provider.error("name", "must be oidc; the other providers are now exec plugins");
    }
    this.config = provider.section("config");
    this.stored = stored;
    this.proxies = proxies;
    this.trust = new Trust(Context.authorities(config, "idp-certificate-authority"), false, "");
    this.idToken = config.text("id-token");
    this.refreshToken = config.text("refresh-token");
  }

  @Override
  public Credential fetch() throws IOException {
    if (!Instant.now().isBefore(expiry())) {
      try {
        refresh();
      } catch (IOException e) {
        throw new IOException("cannot renew the OIDC id-token: " + e.getMessage(), e);
      }
    }
    Credential own = stored.fetch();
    return new Credential("Bearer " + idToken, own.certificate(), own.key(), expiry());
  }

  private Instant expiry() {
    String[] parts = idToken.split("\\.", -1);
    try {
      Map<?, ?> claims =
          parts.length == 3 ? Section.parse(Base64.getUrlDecoder().decode(parts[1])) : null;
      return claims != null && claims.get("exp") instanceof Number seconds
          ? Instant.ofEpochSecond(seconds.longValue()).minus(CLOCK_SKEW)
          : Instant.MIN;
    } catch (IllegalArgumentException notBase64) {
      return Instant.MIN;
    }
  }

  private void refresh() throws IOException {
    if (refreshToken.isEmpty()) {
      throw new IOException("the kubeconfig has no refresh-token");
    }
    String issuer = config.text(ISSUER).replaceFirst("/$", "");
    Map<?, ?> discovery = call(to(issuer + "/.well-known/openid-configuration", ISSUER));
    Request.Builder grant = to(field(discovery, "token_endpoint"), "the issuer's token_endpoint");
    String id = config.text("client-id");
    String secret = config.text("client-secret");
    String basic =
        Credentials.basic(URLEncoder.encode(id, UTF_8), URLEncoder.encode(secret, UTF_8));
    FormBody.Builder form =
        new FormBody.Builder()
            .add("grant_type", "refresh_token")
            .add("refresh_token", refreshToken);
    Map<?, ?> tokens;
    try {
      tokens = call(grant.header("Authorization", basic).post(form.build()));
    } catch (IOException e) {
      // OAuth lets an issuer take its clients' credentials in the form instead.
      form.add("client_id", id);
      if (!secret.isEmpty()) {
        form.add("client_secret", secret);
      }
      tokens = call(grant.removeHeader("Authorization").post(form.build()));
    }
    if (field(tokens, "id_token").isEmpty()) {
      throw new IOException("the issuer sent no id_token");
    }
    String renewed = field(tokens, "refresh_token");
    keep(field(tokens, "id_token"), renewed.isEmpty() ? refreshToken : renewed);
  }

  /** An issuer may honour a refresh token only once, so kubectl must find the new one. */
  private void keep(String newIdToken, String newRefreshToken) {
    if (!newRefreshToken.equals(refreshToken) && Files.isRegularFile(config.file())) {
      try {
        String text = Files.readString(config.file(), ISO_8859_1);
        text = replace(text, "refresh-token", refreshToken, newRefreshToken);
        Files.writeString(
            config.file(), replace(text, "id-token", idToken, newIdToken), ISO_8859_1);
      } catch (IOException e) {
        LOG.warn("cannot save the renewed OIDC tokens in {}", config.file());
      }
    }
    idToken = newIdToken;
    refreshToken = newRefreshToken;
  }

  /** Changes one value in place, which keeps the rest of the file as its owner wrote it. */
  private static String replace(String text, String key, String before, String after) {
    String value = "([\"']?)" + Pattern.quote(before) + "\\2(?=[\\s,}]|$)";
    String quoted = new String(JsonStringEncoder.getInstance().quoteAsString(after));
    return before.isEmpty()
        ? text
        : text.replaceAll(
            "(" + key + "[\"']?\\s*:\\s*)" + value,
            "$1\"" + Matcher.quoteReplacement(quoted) + "\"");
  }

  private static Request.Builder to(String address, String origin) throws IOException {
    HttpUrl url = HttpUrl.parse(address);
    if (url == null) {
      throw new IOException(origin + " is no URL");
    }
    return new Request.Builder().url(url).header("Connection", "close");
  }

  private Map<?, ?> call(Request.Builder builder) throws IOException {
    Request request = builder.build();
    OkHttpClient client = trust.client(new OkHttpClient(), proxies.routeTo(request.url()));
    try (Response response = client.newCall(request).execute()) {
      Map<?, ?> body = response.isSuccessful() ? Section.parse(response.body().bytes()) : null;
      if (body == null) {
        throw new IOException(request.url().host() + " answered HTTP " + response.code());
      }
      return body;
    }
  }

  private static String field(Map<?, ?> json, String key) {
    return Objects.toString(json.get(key), "");
  }
}
