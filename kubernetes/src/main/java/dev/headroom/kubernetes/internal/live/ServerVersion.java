package dev.headroom.kubernetes.internal.live;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.headroom.kubernetes.internal.syntax.Versions;
import dev.headroom.kubernetes.internal.transport.Api;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Asks an API server for its version. */
public final class ServerVersion {
  private static final Duration SILENCE = Duration.ofSeconds(10);
  private static final int MOST_BYTES = 1 << 16;

  private ServerVersion() {}

  /**
   * Returns the minor version whose behaviour the server has, or 0 if it does not say. A proxy may
   * pass on only the API's own paths.
   *
   * @throws IOException if the server fails
   */
  public static int ask(Api api) throws IOException {
    try (Api.Response response = api.get("/version", SILENCE)) {
      int code = response.code();
      if (code == Lists.TOO_MANY_REQUESTS || code >= HttpURLConnection.HTTP_INTERNAL_ERROR) {
        throw new IOException("HTTP " + code);
      }
      return code == HttpURLConnection.HTTP_OK ? minor(response.body().readNBytes(MOST_BYTES)) : 0;
    }
  }

  private static int minor(byte[] body) throws IOException {
    Map<String, String> fields = new HashMap<>();
    try (JsonParser in = new JsonFactory().createParser(body)) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        if (token == JsonToken.VALUE_STRING) {
          fields.put(in.currentName(), in.getText());
        }
      }
    } catch (JsonProcessingException e) {
      return 0;
    }
    // A server that emulates an older version has that version's gates.
    for (String version :
        List.of(
            "1." + fields.get("emulationMinor"),
            fields.getOrDefault("gitVersion", ""),
            "1." + fields.get("minor"))) {
      if (Versions.minor(version) > 0) {
        return Versions.minor(version);
      }
    }
    return 0;
  }
}
