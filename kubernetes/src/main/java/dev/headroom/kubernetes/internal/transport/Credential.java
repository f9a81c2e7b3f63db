package dev.headroom.kubernetes.internal.transport;

import java.io.IOException;
import java.time.Instant;

/**
 * What a user shows to the server. A part that the user lacks is empty.
 *
 * @param authorization the value of that header
 * @param certificate a chain, in PEM
 * @param key its key, in PEM
 */
public record Credential(String authorization, String certificate, String key, Instant expiry) {
  /** Fetches a user's credential afresh. Only one thread calls it at a time. */
  public interface Source {
    Credential fetch() throws IOException;
  }

  boolean hasCertificateOf(Credential other) {
    return certificate.equals(other.certificate) && key.equals(other.key);
  }

  @Override
  public String toString() {
    return "a credential";
  }
}
