package dev.headroom.cli.internal.terminal;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/** Writes a result to standard output, where a reader such as {@code head} may leave early. */
public final class ResultStream {
  private static final int BUFFER_BYTES = 1 << 16;

  /** Something that writes itself. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private ResultStream() {}

  /** Writes and flushes. A closed pipe ends this quietly; a full disk and the like do not. */
  public static void write(Terminal terminal, Content content) throws IOException {
    try {
      OutputStream out = new BufferedOutputStream(terminal.out(), BUFFER_BYTES);
      content.writeTo(out);
      out.flush();
    } catch (IOException e) {
      if (!isClosedPipe(e)) {
        throw new IOException("cannot write the result: " + e.getMessage(), e);
      }
    }
  }

  /** Only the message tells, and it is in the user's language: so break a pipe, and compare. */
  private static boolean isClosedPipe(IOException failure) throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();
    try (Pipe.SinkChannel sink = pipe.sink()) {
      sink.write(ByteBuffer.allocate(1));
      return false;
    } catch (IOException closed) {
      return Objects.equals(closed.getMessage(), failure.getMessage());
    }
  }
}
