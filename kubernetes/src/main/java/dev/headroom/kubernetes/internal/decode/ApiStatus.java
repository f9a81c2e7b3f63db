package dev.headroom.kubernetes.internal.decode;

import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.internal.syntax.ObjectReader;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the API server says with a refusal.
 *
 * @param nextPage a token that goes on with an expired list, or empty
 */
public record ApiStatus(String message, String nextPage) {
  private static final ApiStatus UNEXPLAINED = new ApiStatus("the server refused", "");

  /** Decodes a response's body, which a proxy may have made anything. */
  public static ApiStatus of(byte @Nullable [] body) {
    List<ApiStatus> found = new ArrayList<>();
    Kind kind = Kind.of("v1", "Status", "", "message metadata{continue}", (status, into) -> {});
    KindSink sink =
        new KindSink(
            List.of(kind),
            (unused, status) ->
                found.add(
                    new ApiStatus(
                        status.get("message").text(UNEXPLAINED.message),
                        status.get("metadata").get("continue").text())));
    try {
      new ObjectReader(sink, "", new Warnings())
          .read("", new ByteArrayInputStream(Objects.requireNonNullElse(body, new byte[0])));
      return found.isEmpty() ? UNEXPLAINED : found.get(0);
    } catch (IOException | InvalidInputException e) {
      return UNEXPLAINED;
    }
  }
}
