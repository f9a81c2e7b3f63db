package dev.headroom.kubernetes;

import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.Kinds;
import java.net.ConnectException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What listing a live cluster and watching one have in common. */
final class ApiCalls {
  static final long PAGE_SIZE = 500;

  private ApiCalls() {}

  /** Returns whether no answer can do without a kind. */
  static boolean isRequired(Kind kind) {
    return kind.equals(Kinds.NODE) || kind.equals(Kinds.POD);
  }

  /** Returns why a call got no response, in the words of its deepest cause. */
  static String reason(@Nullable Throwable failure) {
    String reason = "the connection failed";
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof ConnectException) {
        return "cannot connect";
      }
      reason = Objects.requireNonNullElse(cause.getMessage(), reason);
    }
    return reason;
  }
}
