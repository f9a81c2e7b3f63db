package dev.headroom.service.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;

/** Reads certificates and keys. Karmada's tools write PKCS #1 and SEC 1, which gRPC cannot read. */
public final class Pem {
  private Pem() {}

  public static List<X509Certificate> certificates(Path file) {
    List<X509Certificate> all = new ArrayList<>();
    try {
      for (X509CertificateHolder each : blocks(file, X509CertificateHolder.class)) {
        all.add(new JcaX509CertificateConverter().getCertificate(each));
      }
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException(file + ": malformed certificate: " + e.getMessage(), e);
    }
    if (all.isEmpty()) {
      throw new IllegalArgumentException(file + " holds no PEM certificate");
    }
    return List.copyOf(all);
  }

  /** Reads the private half of a certificate's key. */
  public static PrivateKey key(Path file, PublicKey publicKey) {
    List<PrivateKeyInfo> keys = blocks(file, PrivateKeyInfo.class);
    if (keys.isEmpty()) {
      throw new IllegalArgumentException(file + " holds no unencrypted PEM private key");
    }
    try {
      // SEC 1 may leave out the curve, which the certificate names.
      var algorithm = SubjectPublicKeyInfo.getInstance(publicKey.getEncoded()).getAlgorithm();
      byte[] pkcs8 = new PrivateKeyInfo(algorithm, keys.get(0).parsePrivateKey()).getEncoded();
      return KeyFactory.getInstance(publicKey.getAlgorithm())
          .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalArgumentException(
          file + " does not hold the " + publicKey.getAlgorithm() + " key of the certificate", e);
    }
  }

  private static <T> List<T> blocks(Path file, Class<T> type) {
    List<Object> all = new ArrayList<>();
    try (PEMParser parser = new PEMParser(new StringReader(Files.readString(file, ISO_8859_1)))) {
      for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
        all.add(block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block);
      }
    } catch (IOException | IllegalStateException e) {
      String reason = e instanceof NoSuchFileException ? "no such file" : "cannot be read: " + e;
      throw new IllegalArgumentException(file + ": " + reason, e);
    }
    return all.stream().filter(type::isInstance).map(type::cast).toList();
  }
}
