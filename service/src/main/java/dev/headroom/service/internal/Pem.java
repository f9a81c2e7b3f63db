package dev.headroom.service.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads certificates and keys. Karmada's tools write keys as PKCS #1 or SEC 1, which neither the
 * JDK nor gRPC reads, so those are wrapped as PKCS #8.
 */
public final class Pem {
  private static final Pattern KEY =
      Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----([A-Za-z0-9+/=\\s]+)-----END");
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

  private Pem() {}

  public static List<X509Certificate> certificates(Path file) {
    List<X509Certificate> all = new ArrayList<>();
    Matcher block = CERTIFICATE.matcher(read(file));
    try {
      while (block.find()) {
        InputStream der = new ByteArrayInputStream(Base64.getMimeDecoder().decode(block.group(1)));
        all.add((X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(der));
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IllegalArgumentException(file + ": malformed certificate: " + e.getMessage(), e);
    }
    if (all.isEmpty()) {
      throw new IllegalArgumentException(file + " holds no PEM certificate");
    }
    return List.copyOf(all);
  }

  /** Reads the private half of a certificate's key. */
  public static PrivateKey key(Path file, PublicKey publicKey) {
    Matcher block = KEY.matcher(read(file));
    if (!block.find()) {
      throw new IllegalArgumentException(file + " holds no unencrypted PEM private key");
    }
    try {
      byte[] der = Base64.getMimeDecoder().decode(block.group(2));
      if (block.group(1) != null) {
        der = encode(SEQUENCE, VERSION_ZERO, algorithmOf(publicKey), encode(OCTET_STRING, der));
      }
      return KeyFactory.getInstance(publicKey.getAlgorithm())
          .generatePrivate(new PKCS8EncodedKeySpec(der));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          file + " does not hold the " + publicKey.getAlgorithm() + " key of the certificate", e);
    }
  }

  /** A public key's first element names its algorithm and curve, and is under 128 bytes long. */
  private static byte[] algorithmOf(PublicKey key) {
    byte[] der = key.getEncoded();
    int start = der[1] >= 0 ? 2 : 2 + (der[1] & 0x7f);
    return Arrays.copyOfRange(der, start, start + 2 + der[start + 1]);
  }

  private static byte[] encode(int tag, byte[]... parts) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    Arrays.stream(parts).forEach(content::writeBytes);
    ByteArrayOutputStream der = new ByteArrayOutputStream();
    der.write(tag);
    int length = content.size();
    if (length > 0xff) {
      der.write(0x82);
      der.write(length >> 8);
    } else if (length > 0x7f) {
      der.write(0x81);
    }
    der.write(length);
    der.writeBytes(content.toByteArray());
    return der.toByteArray();
  }

  private static String read(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      String reason = e instanceof NoSuchFileException ? "no such file" : "cannot be read: " + e;
      throw new IllegalArgumentException(file + ": " + reason, e);
    }
  }
}
