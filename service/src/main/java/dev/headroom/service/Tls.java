package dev.headroom.service;

import dev.headroom.service.internal.Pem;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslProvider;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * One end's TLS settings. Immutable. The PEM files are read at once, and one that is missing or
 * malformed is an {@link IllegalArgumentException}. Keys may be PKCS #8, PKCS #1 or SEC 1.
 */
public final class Tls {
  /** No certificate of its own, and the JDK's authorities for a server's. */
  public static final Tls DEFAULT = new Tls(List.of(), null, List.of());

  /** gRPC's own BoringSSL refuses Ed25519 certificates. */
  private static final SslProvider PROVIDER = SslProvider.JDK;

  private final List<X509Certificate> chain;
  private final @Nullable PrivateKey key;
  private final List<X509Certificate> authorities;

  private Tls(
      List<X509Certificate> chain, @Nullable PrivateKey key, List<X509Certificate> authorities) {
    this.chain = chain;
    this.key = key;
    this.authorities = authorities;
  }

  /** Returns these settings with this end's own certificate, which a server must have. */
  public Tls withIdentity(Path certificateFile, Path keyFile) {
    List<X509Certificate> own = Pem.certificates(certificateFile);
    return new Tls(own, Pem.key(keyFile, own.get(0).getPublicKey()), authorities);
  }

  /**
   * Returns these settings with the authority that must have signed the other end's certificate. A
   * server that has one refuses clients without a certificate.
   */
  public Tls trusting(Path authorityFile) {
    return new Tls(chain, key, Pem.certificates(authorityFile));
  }

  SslContext forServer() {
    if (key == null) {
      throw new IllegalArgumentException("a server needs a certificate and a key for TLS");
    }
    SslContextBuilder context =
        GrpcSslContexts.configure(SslContextBuilder.forServer(key, chain), PROVIDER);
    return build(
        context
            .protocols("TLSv1.3")
            .clientAuth(authorities.isEmpty() ? ClientAuth.NONE : ClientAuth.REQUIRE));
  }

  SslContext forClient() {
    SslContextBuilder context = GrpcSslContexts.configure(SslContextBuilder.forClient(), PROVIDER);
    return build(key == null ? context : context.keyManager(key, chain));
  }

  private SslContext build(SslContextBuilder context) {
    try {
      return (authorities.isEmpty() ? context : context.trustManager(authorities)).build();
    } catch (SSLException e) {
      throw new IllegalArgumentException("the TLS files are unusable: " + e.getMessage(), e);
    }
  }
}
