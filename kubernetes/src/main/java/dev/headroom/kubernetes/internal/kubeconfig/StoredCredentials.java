package dev.headroom.kubernetes.internal.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.internal.transport.Credential;
import dev.headroom.kubernetes.internal.transport.Pems;
import java.io.IOException;
import java.time.Instant;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A user's token, password and certificate. Their files rotate, so they are read for each request;
 * one that is missing or half written leaves the last good content in force.
 */
final class StoredCredentials implements Credential.Source {
  private static final Logger LOG = LoggerFactory.getLogger(StoredCredentials.class);
  private static final String CERTIFICATE = "client-certificate";
  private static final String KEY = "client-key";

  private final Section user;
  private String header = "";
  private String certificate = "";
  private String key = "";

  StoredCredentials(Section user, HttpUrl server) {
    this.user = user;
    if (user.has("token")) {
      header = "Bearer " + user.text("token").strip();
    } else if (user.has("tokenFile")) {
      readToken();
    } else if (user.has("username")) {
      header = Credentials.basic(user.text("username"), user.text("password"), UTF_8);
    } else if (!server.username().isEmpty()) {
      header = Credentials.basic(server.username(), server.password(), UTF_8);
    }
    readCertificate();
  }

  boolean hasHeader() {
    return !header.isEmpty();
  }

  boolean isEmpty() {
    return header.isEmpty() && certificate.isEmpty();
  }

  @Override
  public Credential fetch() {
    reread(this::readToken);
    reread(this::readCertificate);
    return new Credential(header, certificate, key, Instant.MIN);
  }

  private static void reread(Runnable reading) {
    try {
      reading.run();
    } catch (InvalidInputException e) {
      LOG.debug("{}; going on with the last credential", e.getMessage());
    }
  }

  private void readToken() {
    if (user.has("tokenFile")) {
      String token = user.data("tokenFile").strip();
      if (token.isEmpty()) {
        throw user.error("tokenFile", "names an empty file");
      }
      header = "Bearer " + token;
    }
  }

  private void readCertificate() {
    if (!user.has(user.dataKey(CERTIFICATE))) {
      return;
    }
    String newCertificate = user.data(CERTIFICATE);
    String newKey = user.data(KEY);
    if (certificate.isEmpty() || !newCertificate.equals(certificate) || !newKey.equals(key)) {
      checkPair(user, user.dataKey(CERTIFICATE), newCertificate, user.dataKey(KEY), newKey);
      certificate = newCertificate;
      key = newKey;
    }
  }

  /** Blames the right field for a certificate or a key that is unusable. */
  static void checkPair(
      Section owner, String certificateField, String certificate, String keyField, String key) {
    String field = certificateField;
    try {
      Pems.certificates(certificate);
      field = keyField;
      Pems.key(key);
    } catch (IOException e) {
      throw owner.error(field, e.getMessage());
    }
  }
}
