package dev.headroom.kubernetes.internal.syntax;

import dev.headroom.kubernetes.InvalidInputException;

/** The file or stream that values come from, and what they share with the rest of their reading. */
final class Source {
  private static final int MAX_MESSAGE = 1_000;

  final String name;

  /** The namespace of objects that name none. */
  final String namespace;

  final Warnings warnings;
  final Sharing sharing;
  private boolean malformed;

  Source(String name, String namespace, Warnings warnings, Sharing sharing) {
    this.name = name;
    this.namespace = namespace;
    this.warnings = warnings;
    this.sharing = sharing;
  }

  /** Prefixes a message with its place; a line of 0 is unknown. */
  String at(int line, String message) {
    return printable(name + (line > 0 ? ":" + line : "") + ": " + message);
  }

  InvalidInputException error(int line, String message) {
    return new InvalidInputException(at(line, message));
  }

  /** Returns an error in the syntax, as opposed to a wrong value or a limit. */
  InvalidInputException malformed(int line, String message) {
    malformed = true;
    return error(line, message);
  }

  boolean isMalformed() {
    return malformed;
  }

  /** Keeps quoted input from flooding or steering a terminal. */
  static String printable(String message) {
    int half = MAX_MESSAGE / 2;
    String cut =
        message.length() <= MAX_MESSAGE
            ? message
            : message.substring(0, half - 3) + "..." + message.substring(message.length() - half);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < cut.length(); i++) {
      text.append(Character.isISOControl(cut.charAt(i)) ? '?' : cut.charAt(i));
    }
    return text.toString().replace("\u00A0", "<no-break space>");
  }
}
