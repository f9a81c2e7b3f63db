package dev.headroom.kubernetes.internal.syntax;

import java.io.IOException;

/** The documents of one input, one after another. Bad syntax is an InvalidInputException. */
interface Tokens extends AutoCloseable {
  Token next() throws IOException;

  /** Returns the current key or scalar. */
  String text() throws IOException;

  int line();

  /** Passes over the value that follows the current key. */
  void skipValue() throws IOException;

  /** Frees buffers, and leaves the stream open. */
  @Override
  default void close() throws IOException {}
}
