package dev.headroom.cli.internal.terminal;

/** What the process's exit status means. */
public final class ExitStatus {
  public static final int ANSWERED = 0;
  public static final int CHECK_FAILED = 1;
  public static final int BAD_INPUT = 2;
  public static final int FAILED = 3;

  private ExitStatus() {}
}
