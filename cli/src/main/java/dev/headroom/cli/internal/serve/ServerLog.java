package dev.headroom.cli.internal.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.headroom.cli.internal.report.Escape;
import dev.headroom.cli.internal.terminal.EscapedLog;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server's messages and its libraries', as text or as one JSON object a line. Thread-safe. */
final class ServerLog implements AutoCloseable {
  /** How SLF4J's simple logger starts a line. */
  private static final Pattern LOGGED = Pattern.compile("(DEBUG|INFO|WARN|ERROR) (.*)");

  private final PrintStream err;
  private final boolean json;
  private final PrintStream replaced = System.err;

  ServerLog(PrintStream err, boolean json) {
    this.err = err;
    this.json = json;
    if (json) {
      // The simple logger has no formats, and writes to whatever this stream is at the time.
      System.setErr(new EscapedLog(new PrintStream(new Lines(), true, UTF_8)));
    }
  }

  void say(String message) {
    err.println(json ? entry("INFO", message) : Escape.visible(message));
  }

  void warn(String message) {
    err.println(json ? entry("WARN", message) : Escape.visible("Warning: " + message));
  }

  /** Has the fields of Kubernetes' JSON logs, and a level. */
  private static String entry(String level, String message) {
    return ("{\"ts\":" + System.currentTimeMillis())
        + (",\"level\":\"" + level.toLowerCase(Locale.ROOT))
        + ("\",\"v\":" + (level.equals("DEBUG") ? LogOptions.ANSWERS : 0))
        + ",\"msg\":\""
        + new String(JsonStringEncoder.getInstance().quoteAsString(Escape.visible(message)))
        + "\"}";
  }

  @Override
  public void close() {
    if (json) {
      System.setErr(replaced);
    }
  }

  private final class Lines extends OutputStream {
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    @Override
    public void write(int next) {
      if (next != '\n') {
        line.write(next);
        return;
      }
      String text = line.toString(UTF_8).strip();
      line.reset();
      // A line without a level is part of a stack trace.
      Matcher logged = LOGGED.matcher(text);
      err.println(
          logged.matches() ? entry(logged.group(1), logged.group(2)) : entry("ERROR", text));
    }

    @Override
    public void write(byte[] bytes, int offset, int count) {
      for (int i = offset; i < offset + count; i++) {
        write(bytes[i]);
      }
    }
  }
}
