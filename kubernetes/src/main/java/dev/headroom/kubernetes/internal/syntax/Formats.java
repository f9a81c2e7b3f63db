package dev.headroom.kubernetes.internal.syntax;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Tells compression, encoding and syntax from an input's first bytes; its name plays no part. */
final class Formats {
  private static final int HEAD = 1 << 16;

  private Formats() {}

  static Tokens open(Source source, InputStream raw) throws IOException {
    Counted in = new Counted(source, raw, null);
    byte[] head = in.readNBytes(HEAD);
    if (startsWith(head, 0x1F, 0x8B)) {
      in = new Counted(source, new GZIPInputStream(rejoined(head, 0, in), HEAD), in);
      head = in.readNBytes(HEAD);
    }
    Charset charset = StandardCharsets.UTF_8;
    int mark = 0;
    if (startsWith(head, 0xEF, 0xBB, 0xBF)) {
      mark = 3;
    } else if (startsWith(head, 0xFF, 0xFE, 0, 0) || startsWith(head, 0, 0, 0xFE, 0xFF)) {
      charset = Charset.forName(head[0] == 0 ? "UTF-32BE" : "UTF-32LE");
      mark = 4;
    } else if (startsWith(head, 0xFF, 0xFE) || startsWith(head, 0xFE, 0xFF)) {
      charset = startsWith(head, 0xFF) ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE;
      mark = 2;
    } else if (head.length > 1 && (head[0] == 0) != (head[1] == 0)) {
      charset = head[1] == 0 ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE;
    }
    InputStream bytes = rejoined(head, mark, in);
    String text = new String(head, mark, head.length - mark, charset);
    if (!isJson(text)) {
      return new YamlTokens(source, new InputStreamReader(new WithoutLogs(bytes), charset));
    }
    // Looking for logs would slow all JSON, and only a dump that opens with its nodes has them.
    int nodeList = text.indexOf("\"NodeList\"");
    return new JsonTokens(
        source, nodeList >= 0 && nodeList < 64 ? new WithoutLogs(bytes) : bytes, charset);
  }

  /** YAML in flow style also opens with a bracket, but has a bare first key or a separator. */
  private static boolean isJson(String head) {
    String text = head.stripLeading();
    int first = 0;
    while (first < text.length() && "{[ \t\r\n".indexOf(text.charAt(first)) >= 0) {
      first++;
    }
    boolean quoted = first == text.length() || "\"}]/".indexOf(text.charAt(first)) >= 0;
    return text.startsWith("//")
        || text.startsWith("/*")
        || (first > 0 && quoted && !text.contains("\n---"));
  }

  private static boolean startsWith(byte[] head, int... bytes) {
    for (int i = 0; i < bytes.length; i++) {
      if (i >= head.length || (head[i] & 0xFF) != bytes[i]) {
        return false;
      }
    }
    return true;
  }

  private static InputStream rejoined(byte[] head, int from, InputStream rest) throws IOException {
    PushbackInputStream joined = new PushbackInputStream(rest, head.length + 1);
    joined.unread(head, from, head.length - from);
    return joined;
  }

  /** Holds a stream to the limits on size. */
  private static final class Counted extends BlockStream {
    private final Source source;
    private final InputStream in;
    private final @Nullable Counted compressed;
    private long count;

    Counted(Source source, InputStream in, @Nullable Counted compressed) {
      this.source = source;
      this.in = in;
      this.compressed = compressed;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int read = in.read(buffer, offset, length);
      count += Math.max(read, 0);
      if (count > InputLimits.BYTES) {
        throw source.error(0, InputLimits.passed(InputLimits.BYTES, "bytes in one input"));
      }
      if (compressed != null
          && count > InputLimits.COMPRESSION_ALLOWANCE
          && count / InputLimits.COMPRESSION_RATIO > compressed.count) {
        throw source.error(
            0,
            InputLimits.passed(
                InputLimits.COMPRESSION_RATIO, "decompressed bytes for each compressed byte"));
      }
      return read;
    }

    /** Gzip looks for a further member only if this is positive, which on a pipe it may not be. */
    @Override
    public int available() {
      return 1;
    }
  }
}
