package dev.headroom.kubernetes.internal.transport;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Keeps a credential until it expires or the server rejects it. Thread-safe. */
final class CredentialCache {
  /** Every watched kind asks at once, and must not each start a plugin that has just failed. */
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(2);

  private final Credential.Source source;
  private @Nullable Credential cached;
  private @Nullable IOException failure;
  private long failedAt;

  CredentialCache(Credential.Source source) {
    this.source = source;
  }

  synchronized Credential get() throws IOException {
    if (cached != null && Instant.now().isBefore(cached.expiry())) {
      return cached;
    }
    if (failure != null && System.nanoTime() - failedAt < AFTER_FAILURE.toNanos()) {
      throw new IOException(failure.getMessage(), failure);
    }
    try {
      cached = source.fetch();
      return cached;
    } catch (IOException e) {
      failure = e;
      failedAt = System.nanoTime();
      throw e;
    }
  }

  synchronized Credential after(Credential rejected) throws IOException {
    if (rejected.equals(cached)) {
      cached = null;
    }
    return get();
  }
}
