package dev.headroom.kubernetes.internal.transport;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** An API server that is reached through a caller's client, which closing this leaves open. */
public final class Fabric8Api implements Api {
  private final KubernetesClient client;

  public Fabric8Api(KubernetesClient client) {
    this.client = client;
  }

  @Override
  public String address() {
    return client.getMasterUrl().toString().replaceFirst("/+$", "");
  }

  @Override
  public Response get(String path, Duration silence) throws IOException {
    HttpClient http = client.getHttpClient();
    HttpRequest request =
        http.newHttpRequestBuilder()
            .uri(address() + path)
            .header("Accept", "application/json")
            .forStreaming()
            .build();
    BlockingQueue<ByteBuffer> chunks = new LinkedBlockingQueue<>();
    CompletableFuture<HttpResponse<AsyncBody>> answered =
        http.consumeBytes(
            request,
            (List<ByteBuffer> buffers, AsyncBody body) -> {
              for (ByteBuffer each : buffers) {
                // The client may use its buffers again.
                chunks.add(ByteBuffer.allocate(each.remaining()).put(each).flip());
              }
              body.consume();
            });
    try {
      HttpResponse<AsyncBody> response = Waits.await(answered, silence);
      Body body = new Body(response.body(), chunks, silence);
      return new Response(response.code(), response.header("Retry-After"), body, body::close);
    } finally {
      answered.cancel(true);
    }
  }

  @Override
  public void close() {}

  /** Turns chunks that are pushed into a stream that is read. */
  @SuppressWarnings({"ReferenceEquality", "FutureReturnValueIgnored"}) // END is a marker.
  private static final class Body extends InputStream {
    private static final ByteBuffer END = ByteBuffer.allocate(0);

    private final AsyncBody source;
    private final BlockingQueue<ByteBuffer> chunks;
    private final Duration silence;
    private ByteBuffer chunk = ByteBuffer.allocate(0);

    Body(AsyncBody source, BlockingQueue<ByteBuffer> chunks, Duration silence) {
      this.source = source;
      this.chunks = chunks;
      this.silence = silence;
      source.done().whenComplete((done, failure) -> chunks.add(END));
      source.consume();
    }

    @Override
    public int read() throws IOException {
      return fill() ? Byte.toUnsignedInt(chunk.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int most) throws IOException {
      if (most > 0 && !fill()) {
        return -1;
      }
      int count = Math.min(most, chunk.remaining());
      chunk.get(into, offset, count);
      return count;
    }

    private boolean fill() throws IOException {
      while (chunk != END && !chunk.hasRemaining()) {
        try {
          ByteBuffer next = chunks.poll(silence.toMillis(), TimeUnit.MILLISECONDS);
          if (next == null) {
            throw new SocketTimeoutException("no answer in " + silence.toSeconds() + " s");
          }
          chunk = next;
        } catch (InterruptedException e) {
          throw Waits.interrupted();
        }
      }
      if (chunk == END) {
        // Throws if the body was cut short.
        Waits.await(source.done(), silence);
      }
      return chunk != END;
    }

    @Override
    public void close() {
      source.cancel();
    }
  }
}
