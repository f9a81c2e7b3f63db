package dev.headroom.cli.internal.terminal;

import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/**
 * The streams that a command runs with, and what they can show.
 *
 * @param out takes the result, and nothing else
 * @param colour whether the result may be coloured
 * @param unicode whether the result may use block characters
 * @param showsProgress whether {@code err} is a screen on which a line can be redrawn
 */
public record Terminal(
    InputStream in,
    OutputStream out,
    PrintStream err,
    boolean colour,
    boolean unicode,
    boolean showsProgress) {

  /** Returns this process's own streams. */
  public static Terminal ofProcess() {
    // Java cannot ask about one stream alone, so the launcher lists those that are terminals.
    String screens = System.getProperty("headroom.terminals");
    if (screens == null) {
      screens = hasConsole() ? "out" : "";
    }
    boolean capable = !"dumb".equals(System.getenv("TERM"));
    String noColour = System.getenv("NO_COLOR");
    return new Terminal(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8),
        capable && screens.contains("out") && (noColour == null || noColour.isEmpty()),
        "UTF-8".equals(System.getProperty("native.encoding")),
        capable && screens.contains("err"));
  }

  private static boolean hasConsole() {
    try {
      // From Java 22 a console may exist without a terminal, and has a method to tell.
      Console console = (Console) System.class.getMethod("console").invoke(null);
      return console != null
          && (Runtime.version().feature() < 22
              || (Boolean) Console.class.getMethod("isTerminal").invoke(console));
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }
}
