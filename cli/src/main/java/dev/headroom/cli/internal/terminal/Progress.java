package dev.headroom.cli.internal.terminal;

import dev.headroom.cli.internal.report.Escape;
import dev.headroom.cli.internal.report.Words;
import java.time.Duration;

/** One line on a terminal that says what a slow command is doing. Thread-safe. */
public final class Progress implements AutoCloseable {
  private static final Duration QUIET_START = Duration.ofMillis(600);
  private static final long REDRAW_MILLIS = 200;
  private static final int MAX_LENGTH = 70;
  private static final String CLEAR_LINE = "\r\033[K";

  private final Terminal terminal;
  private volatile String activity = "Starting";
  private boolean drawn;
  private boolean closed;

  private Progress(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Starts a line that appears only on a terminal, and only if the command takes a while. */
  public static Progress start(Terminal terminal) {
    Progress progress = new Progress(terminal);
    if (terminal.showsProgress()) {
      Thread painter = new Thread(progress::redrawUntilClosed, "progress");
      painter.setDaemon(true);
      painter.start();
    }
    return progress;
  }

  /** Says what is going on now. Cheap enough to call for every step. */
  public void show(String newActivity) {
    activity = newActivity;
  }

  /** Says what is going on now, and how far it has come. */
  public void show(String newActivity, int done, int total) {
    if (terminal.showsProgress()) {
      show(newActivity + ": " + Words.number(done) + " of " + Words.number(total));
    }
  }

  private synchronized void redrawUntilClosed() {
    long start = System.nanoTime();
    try {
      while (!closed) {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        if (elapsed.compareTo(QUIET_START) >= 0) {
          String line = Words.clip(Escape.visible(activity), MAX_LENGTH);
          terminal.err().print(CLEAR_LINE + line + " (" + elapsed.toSeconds() + "s)");
          drawn = true;
        }
        wait(REDRAW_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (drawn) {
      terminal.err().print(CLEAR_LINE);
    }
  }
}
