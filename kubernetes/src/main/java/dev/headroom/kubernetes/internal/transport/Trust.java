package dev.headroom.kubernetes.internal.transport;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;

/**
 * Which servers are believed.
 *
 * @param authorities empty for the JDK's
 * @param anyServer whether nothing is checked, for {@code insecure-skip-tls-verify}
 * @param serverName the name to ask for and to check; empty for the one in the address
 */
public record Trust(List<X509Certificate> authorities, boolean anyServer, String serverName) {
  /**
   * Returns a client that checks servers in this way, and shows them some identities. As in
   * kubectl, a proxy's certificate must come from the same authorities.
   */
  public OkHttpClient client(OkHttpClient base, Route route, KeyManager... identities)
      throws IOException {
    try {
      X509TrustManager manager = anyServer ? new Unchecked() : manager();
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(identities, new TrustManager[] {manager}, null);
      HostnameVerifier names = base.hostnameVerifier();
      OkHttpClient.Builder secured =
          route
              .applyTo(base.newBuilder())
              .sslSocketFactory(new NamingSockets(context.getSocketFactory(), serverName), manager)
              .hostnameVerifier(
                  (host, session) ->
                      anyServer || names.verify(serverName.isEmpty() ? host : serverName, session));
      if (route.isTlsProxy()) {
        secured.socketFactory(new ProxySockets(context.getSocketFactory(), !anyServer));
      }
      return secured.build();
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot set up TLS: " + e.getMessage(), e);
    }
  }

  private X509TrustManager manager() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (X509Certificate authority : authorities) {
      store.setCertificateEntry("authority-" + store.size(), authority);
    }
    var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(authorities.isEmpty() ? null : store);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }

  private static final class Unchecked implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
