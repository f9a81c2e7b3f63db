package dev.headroom.cli.internal.terminal;

/** The flags or files cannot be used as given. The message says what to change. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UsageException(String message) {
    super(message);
  }
}
