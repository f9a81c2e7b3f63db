package dev.headroom.kubernetes.internal.transport;

import java.io.IOException;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Always offers one certificate, as kubectl does. The JDK's managers withhold one whose issuer the
 * server does not name, and the call would then go on anonymously.
 */
final class ClientIdentity extends X509ExtendedKeyManager {
  private static final String ALIAS = "user";

  private final X509Certificate[] chain;
  private final PrivateKey key;

  ClientIdentity(Credential credential) throws IOException {
    chain = Pems.certificates(credential.certificate()).toArray(new X509Certificate[0]);
    key = Pems.key(credential.key());
  }

  @Override
  public String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
    return ALIAS;
  }

  @Override
  public String[] getClientAliases(String keyType, Principal[] issuers) {
    return new String[] {ALIAS};
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return chain.clone();
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return key;
  }

  @Override
  public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
    return null;
  }

  @Override
  public String[] getServerAliases(String keyType, Principal[] issuers) {
    return new String[0];
  }
}
