package dev.headroom.conformance.live;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.io.pem.PemObject;

/** A throwaway key and its certificate. */
public record Identity(KeyPair keys, X509Certificate certificate) {
  public static final Identity AUTHORITY = make("EC", "authority", null);

  /** Returns one that the authority has signed, for some hosts. */
  public static Identity of(String algorithm, String name, String... hosts) {
    return make(algorithm, name, AUTHORITY, hosts);
  }

  private static Identity make(String algorithm, String name, Identity issuer, String... hosts) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
      generator.initialize(Map.of("EC", 256, "RSA", 2048, "Ed25519", 255).get(algorithm));
      KeyPair keys = generator.generateKeyPair();
      var builder =
          new JcaX509v3CertificateBuilder(
              new X500Name("CN=authority"),
              BigInteger.valueOf(System.nanoTime()).abs(),
              Date.from(Instant.now().minus(Duration.ofDays(1))),
              Date.from(Instant.now().plus(Duration.ofDays(1))),
              new X500Name("CN=" + name),
              keys.getPublic());
      builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(issuer == null));
      if (hosts.length > 0) {
        GeneralName[] names = Arrays.stream(hosts).map(Identity::host).toArray(GeneralName[]::new);
        builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
      }
      KeyPair signing = issuer == null ? keys : issuer.keys;
      var signer = new JcaContentSignerBuilder("SHA256withECDSA").build(signing.getPrivate());
      return new Identity(
          keys, new JcaX509CertificateConverter().getCertificate(builder.build(signer)));
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static GeneralName host(String name) {
    return new GeneralName(
        name.matches("[\\d.]+") ? GeneralName.iPAddress : GeneralName.dNSName, name);
  }

  public String certificatePem() throws IOException {
    return pem(certificate);
  }

  public String pkcs8() throws IOException {
    return pem(new PemObject("PRIVATE KEY", keys.getPrivate().getEncoded()));
  }

  /** Returns the key as PKCS #1 or SEC 1. */
  String traditional() throws IOException {
    if (keys.getPrivate() instanceof java.security.interfaces.ECPrivateKey key) {
      var curve = PrivateKeyInfo.getInstance(key.getEncoded()).getPrivateKeyAlgorithm();
      byte[] sec1 = new ECPrivateKey(256, key.getS(), curve.getParameters()).getEncoded();
      return pem(new PemObject("EC PRIVATE KEY", sec1));
    }
    return pem(keys.getPrivate());
  }

  private static String pem(Object object) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      writer.writeObject(object);
    }
    return text.toString();
  }

  /** Returns a context that shows this, and trusts the authority. */
  SSLContext context() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("own", keys.getPrivate(), new char[0], new X509Certificate[] {certificate});
    store.setCertificateEntry("authority", AUTHORITY.certificate);
    KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
    own.init(store, new char[0]);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(own.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
