package dev.headroom.kubernetes.internal.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** Reads PEM texts, which may mix certificates, keys and comments. Messages quote none of it. */
public final class Pems {
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

  private Pems() {}

  public static List<X509Certificate> certificates(String pem) throws IOException {
    List<X509Certificate> all = new ArrayList<>();
    for (Matcher block = CERTIFICATE.matcher(pem); block.find(); ) {
      var text = new ByteArrayInputStream(block.group().getBytes(US_ASCII));
      try {
        all.add(
            (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(text));
      } catch (CertificateException e) {
        throw new IOException("holds a malformed certificate", e);
      }
    }
    if (all.isEmpty()) {
      throw new IOException("holds no PEM certificate");
    }
    return all;
  }

  /** Reads the first key, in PKCS #8, PKCS #1 or SEC 1. */
  public static PrivateKey key(String pem) throws IOException {
    try (PEMParser parser = new PEMParser(new StringReader(pem))) {
      for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
        Object key = block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block;
        if (key instanceof PrivateKeyInfo found) {
          return new JcaPEMKeyConverter().getPrivateKey(found);
        }
      }
    } catch (IOException | IllegalStateException e) {
      throw new IOException("holds a malformed private key", e);
    }
    throw new IOException("holds no unencrypted PEM private key");
  }
}
