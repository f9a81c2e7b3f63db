package dev.headroom.kubernetes.internal.transport;

import java.net.Authenticator;
import java.net.PasswordAuthentication;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * The JDK asks only its process-wide authenticator for a SOCKS password. This one is installed when
 * a proxy first needs it, and passes every other question to the one that it replaced.
 */
final class SocksPasswords extends Authenticator {
  private static final SocksPasswords INSTALLED = new SocksPasswords();

  static {
    Authenticator.setDefault(INSTALLED);
  }

  private final @Nullable Authenticator replaced = Authenticator.getDefault();
  private final Map<String, HttpUrl> proxies = new ConcurrentHashMap<>();

  static void register(HttpUrl proxy) {
    INSTALLED.proxies.put(proxy.host() + ":" + proxy.port(), proxy);
  }

  @Override
  protected @Nullable PasswordAuthentication getPasswordAuthentication() {
    HttpUrl proxy = proxies.get(getRequestingHost() + ":" + getRequestingPort());
    if (proxy != null && "SOCKS5".equals(getRequestingProtocol())) {
      return new PasswordAuthentication(proxy.username(), proxy.password().toCharArray());
    }
    return replaced == null
        ? null
        : replaced.requestPasswordAuthenticationInstance(
            getRequestingHost(),
            getRequestingSite(),
            getRequestingPort(),
            getRequestingProtocol(),
            getRequestingPrompt(),
            getRequestingScheme(),
            getRequestingURL(),
            getRequestorType());
  }
}
