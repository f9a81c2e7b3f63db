package dev.headroom.kubernetes.internal.syntax;

import java.io.IOException;

/** The documents of one input, one after another. Bad syntax is an InvalidInputException. */
interface Tokens extends AutoCloseable {
  Token next() throws IOException;

  /** Returns the current key or scalar. */
  String text() throws IOException;

  int line();

  /** Passes over the value that follows the current key. */
  default void skipValue() throws IOException {
    int open = 0;
    do {
      Token token = next();
      open += token == Token.MAPPING || token == Token.LIST ? 1 : token == Token.END ? -1 : 0;
    } while (open > 0);
  }

  /** Frees buffers, and leaves the stream open. */
  @Override
  default void close() throws IOException {}
}
