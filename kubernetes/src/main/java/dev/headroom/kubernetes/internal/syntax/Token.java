package dev.headroom.kubernetes.internal.syntax;

/** A step in a document, and the type of the value that starts with it. */
enum Token {
  MAPPING,
  LIST,
  /** Closes a mapping or a list, or at the top the input. */
  END,
  KEY,
  /** A scalar in quotes. */
  QUOTED,
  /** A scalar without quotes, whose field decides whether it is a number, a boolean or text. */
  PLAIN,
  NULL,
  /** Never read from input: stands in a mapping for a key that looks like a mistake. */
  SUSPECT
}
