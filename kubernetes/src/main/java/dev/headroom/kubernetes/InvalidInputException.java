package dev.headroom.kubernetes;

/**
 * An input that cannot be read, holds a wrong value or passes a limit. The message is meant for the
 * user: it names the file and, where they are known, the line, the object and the field.
 */
public final class InvalidInputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Makes one with a message for the user. */
  public InvalidInputException(String message) {
    super(message);
  }

  /** Makes one with a message for the user, and the failure behind it. */
  public InvalidInputException(String message, Throwable cause) {
    super(message, cause);
  }
}
