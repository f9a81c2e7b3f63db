package dev.headroom.kubernetes.internal.syntax;

import com.fasterxml.jackson.core.JsonEncoding;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import dev.headroom.kubernetes.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Tells compression, encoding and syntax from an input's first bytes; its name plays no part. */
public final class Formats {
  private static final int HEAD = 1 << 16;
  private static final byte[] GZIP = {0x1F, (byte) 0x8B};

  private Formats() {}

  /** Opens a file, unless its size alone passes the limit. */
  public static InputStream open(Path file) throws IOException {
    if (Files.size(file) > InputLimits.BYTES) {
      throw new InvalidInputException(
          file + ": " + InputLimits.passed(InputLimits.BYTES, "bytes in one input"));
    }
    return Files.newInputStream(file);
  }

  /** Returns the text of an input's first bytes. */
  static String head(Source source, InputStream raw, int bytes) throws IOException {
    byte[] head = decompressed(source, raw).readNBytes(bytes);
    return new String(head, encoding(head).getJavaName());
  }

  /** Returns an input as text, without its byte order mark. */
  static Reader text(Source source, InputStream raw) throws IOException {
    InputStream in = decompressed(source, raw);
    byte[] head = in.readNBytes(HEAD);
    PushbackReader text =
        new PushbackReader(new InputStreamReader(rejoined(head, in), encoding(head).getJavaName()));
    int first = text.read();
    if (first >= 0 && first != '\uFEFF') {
      text.unread(first);
    }
    return text;
  }

  private static InputStream decompressed(Source source, InputStream raw) throws IOException {
    Counted in = new Counted(source, raw, null);
    byte[] magic = in.readNBytes(GZIP.length);
    return Arrays.equals(magic, GZIP)
        ? new Counted(source, new GZIPInputStream(rejoined(magic, in), HEAD), in)
        : rejoined(magic, in);
  }

  static Tokens tokens(Source source, InputStream raw) throws IOException {
    InputStream in = decompressed(source, raw);
    byte[] head = in.readNBytes(HEAD);
    String charset = encoding(head).getJavaName();
    InputStream bytes = rejoined(head, in);
    String text = new String(head, charset).replace("\uFEFF", "");
    if (!isJson(text)) {
      return new BlockYamlTokens(source, new InputStreamReader(new WithoutLogs(bytes), charset));
    }
    // Looking for logs would slow all JSON, and only a dump that opens with its nodes has them.
    int nodeList = text.indexOf("\"NodeList\"");
    return new JsonTokens(source, nodeList >= 0 && nodeList < 64 ? new WithoutLogs(bytes) : bytes);
  }

  /** YAML tells its encoding as JSON does: by a byte order mark, or by where the zeros stand. */
  private static JsonEncoding encoding(byte[] head) throws IOException {
    IOContext unused = new IOContext(null, null, null, null, ContentReference.unknown(), false);
    return new ByteSourceJsonBootstrapper(unused, head, 0, head.length).detectEncoding();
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

  private static InputStream rejoined(byte[] head, InputStream rest) throws IOException {
    PushbackInputStream joined = new PushbackInputStream(rest, head.length + 1);
    joined.unread(head);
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
