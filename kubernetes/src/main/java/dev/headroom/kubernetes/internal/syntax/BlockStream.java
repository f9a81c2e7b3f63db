package dev.headroom.kubernetes.internal.syntax;

import java.io.IOException;
import java.io.InputStream;

/** A stream that does its work on blocks of bytes, and takes a single byte as a block of one. */
abstract class BlockStream extends InputStream {
  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public abstract int read(byte[] buffer, int offset, int length) throws IOException;
}
