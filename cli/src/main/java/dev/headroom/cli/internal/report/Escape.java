package dev.headroom.cli.internal.report;

/** Keeps text from the input as text, wherever it is shown. */
public final class Escape {
  private Escape() {}

  /** Spells out the characters that would steer a terminal, break a line or reorder its text. */
  public static String visible(String text) {
    StringBuilder result = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int character = text.codePointAt(i);
      i += Character.charCount(character);
      switch (Character.getType(character)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.SURROGATE,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR ->
            result.append("\\u{").append(Integer.toHexString(character)).append('}');
        default -> result.appendCodePoint(character);
      }
    }
    return result.toString();
  }

  /** Returns text that is safe in an HTML element or a quoted attribute. */
  static String html(String text) {
    return visible(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
