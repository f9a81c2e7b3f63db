package dev.headroom.cli.internal.terminal;

import dev.headroom.cli.internal.report.Escape;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A stream for loggers, on which a name from the input can neither forge a line nor steer. */
public final class EscapedLog extends PrintStream {
  public EscapedLog(PrintStream target) {
    super(target, true, StandardCharsets.UTF_8);
  }

  @Override
  public void print(@Nullable String text) {
    super.print(Escape.visible(String.valueOf(text).replace('\t', ' ')));
  }

  @Override
  public void print(@Nullable Object value) {
    print(String.valueOf(value));
  }
}
