package dev.headroom.kubernetes.internal.transport;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The one thing that is ever asked of an API server: a GET. Thread-safe. */
public interface Api extends AutoCloseable {
  /**
   * A response whose body may still be arriving.
   *
   * @param retryAfter the header of that name
   * @param abort ends the call from any thread, and wakes one that is reading the body
   */
  record Response(int code, @Nullable String retryAfter, InputStream body, Runnable abort)
      implements Closeable {
    @Override
    public void close() throws IOException {
      body.close();
    }
  }

  /** Returns the server's address, without credentials or a closing slash. */
  String address();

  /**
   * Sends a request, and waits for the headers.
   *
   * @param path starts with a slash, and includes the query
   * @param silence how long the server may send nothing, before the headers or within the body
   */
  Response get(String path, Duration silence) throws IOException;

  @Override
  void close();
}
