package dev.headroom.kubernetes.internal.live;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.headroom.kubernetes.internal.transport.Api;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/** Asks a server which API versions it has, so that rare kinds cost one request in all. */
public final class Discovery {
  private static final Duration SILENCE = Duration.ofSeconds(10);
  private static final int MOST_BYTES = 1 << 22;

  private Discovery() {}

  /** Returns a test for an API version, which all pass if the server does not say. */
  public static Predicate<String> served(Api api) {
    Set<String> versions = new HashSet<>();
    try (Api.Response response = api.get("/apis", SILENCE)) {
      if (response.code() == HttpURLConnection.HTTP_OK) {
        try (JsonParser in =
            new JsonFactory().createParser(response.body().readNBytes(MOST_BYTES))) {
          for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
            if (token == JsonToken.VALUE_STRING && "groupVersion".equals(in.currentName())) {
              versions.add(in.getText());
            }
          }
        }
      }
    } catch (IOException unanswered) {
      // The lists that follow will tell of a server that is really failing.
      versions.clear();
    }
    return version -> versions.isEmpty() || versions.contains(version);
  }
}
