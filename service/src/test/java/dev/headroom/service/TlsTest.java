package dev.headroom.service;

import static dev.headroom.service.Loopback.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.estimator.fleet.EstimateException;
import dev.headroom.service.internal.Recordings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  private static final HeldCertificate AUTHORITY =
      new HeldCertificate.Builder().certificateAuthority(0).build();
  private static final HeldCertificate STRANGER =
      new HeldCertificate.Builder().certificateAuthority(0).build();

  @AutoClose private final Loopback loopback = new Loopback();
  @TempDir private Path folder;

  private static HeldCertificate.Builder signedBy(HeldCertificate authority) {
    return new HeldCertificate.Builder().signedBy(authority).addSubjectAlternativeName("127.0.0.1");
  }

  private Path file(String pem) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "tls", ".pem"), pem);
  }

  private Tls identity(HeldCertificate authority) throws IOException {
    HeldCertificate own = signedBy(authority).build();
    return Tls.DEFAULT.withIdentity(file(own.certificatePem()), file(own.privateKeyPkcs8Pem()));
  }

  private Tls trusting(Tls tls, HeldCertificate authority) throws IOException {
    return tls.trusting(file(authority.certificatePem()));
  }

  private int open(Tls tls) throws IOException {
    return loopback.start(EstimatorServer.builder("m1", (pod, assumed, left) -> 7).tls(tls)).open();
  }

  private int ask(int port, Tls tls) {
    return loopback
        .keep(RemoteEstimator.secure("m1", "127.0.0.1", port, tls))
        .maxReplicas(Recordings.DB, List.of(), PATIENCE);
  }

  @Test
  void theClientChecksTheServer() throws IOException {
    int port = open(identity(AUTHORITY));
    assertThat(ask(port, trusting(Tls.DEFAULT, AUTHORITY))).isEqualTo(7);
    assertThatThrownBy(() -> ask(port, trusting(Tls.DEFAULT, STRANGER)))
        .isInstanceOf(EstimateException.class);
    assertThatThrownBy(
            () -> loopback.client("m1", port).maxReplicas(Recordings.DB, List.of(), PATIENCE))
        .isInstanceOf(EstimateException.class);
  }

  @Test
  void aServerWithAnAuthorityChecksTheClient() throws IOException {
    int port = open(trusting(identity(AUTHORITY), AUTHORITY));
    assertThatThrownBy(() -> ask(port, trusting(Tls.DEFAULT, AUTHORITY)))
        .isInstanceOf(EstimateException.class);
    assertThatThrownBy(() -> ask(port, trusting(identity(STRANGER), AUTHORITY)))
        .isInstanceOf(EstimateException.class);
    assertThat(ask(port, trusting(identity(AUTHORITY), AUTHORITY))).isEqualTo(7);
  }

  @Test
  void readsPkcs1AndSec1Keys() throws IOException {
    HeldCertificate rsa = signedBy(AUTHORITY).rsa2048().build();
    HeldCertificate curve = signedBy(AUTHORITY).ecdsa256().build();
    // A P-256 key's PKCS #8 form is 28 bytes of header and then its SEC 1 form.
    byte[] pkcs8 = curve.keyPair().getPrivate().getEncoded();
    String sec1 =
        Base64.getMimeEncoder().encodeToString(Arrays.copyOfRange(pkcs8, 28, pkcs8.length));
    Map<HeldCertificate, String> keys =
        Map.of(
            rsa,
            rsa.privateKeyPkcs1Pem(),
            curve,
            "-----BEGIN EC PRIVATE KEY-----\n" + sec1 + "\n-----END EC PRIVATE KEY-----\n");
    for (HeldCertificate own : keys.keySet()) {
      int port = open(Tls.DEFAULT.withIdentity(file(own.certificatePem()), file(keys.get(own))));
      assertThat(ask(port, trusting(Tls.DEFAULT, AUTHORITY))).isEqualTo(7);
    }
  }

  @Test
  void namesAFileThatIsWrong() throws IOException {
    Path certificate = file(AUTHORITY.certificatePem());
    assertThatThrownBy(() -> Tls.DEFAULT.trusting(folder.resolve("none")))
        .hasMessageEndingWith("none: no such file");
    assertThatThrownBy(() -> Tls.DEFAULT.trusting(file("text")))
        .hasMessageEndingWith("holds no PEM certificate");
    assertThatThrownBy(() -> Tls.DEFAULT.withIdentity(certificate, certificate))
        .hasMessage(certificate + " holds no unencrypted PEM private key");
  }
}
