package dev.headroom.kubernetes.internal.syntax;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Blanks the container logs that {@code kubectl cluster-info dump} prints between its lists. */
final class WithoutLogs extends BlockStream {
  private static final byte[] START =
      "\n==== START logs for container ".getBytes(StandardCharsets.UTF_8);
  private static final byte[] END = "==== END logs for container ".getBytes(StandardCharsets.UTF_8);

  private enum Place {
    OUTSIDE,
    LOG,
    LAST_LINE
  }

  private final PushbackInputStream in;
  private Place place = Place.OUTSIDE;

  WithoutLogs(InputStream in) {
    this.in = new PushbackInputStream(in, START.length);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = in.read(buffer, offset, length);
    int end = offset + count;
    for (int i = offset; i < end; i++) {
      if (place != Place.LOG && buffer[i] == '\n') {
        place = stands(START, buffer, i, end) ? Place.LOG : Place.OUTSIDE;
      } else if (place != Place.OUTSIDE && buffer[i] != '\n') {
        place = place == Place.LOG && stands(END, buffer, i, end) ? Place.LAST_LINE : place;
        buffer[i] = ' ';
      }
    }
    return count;
  }

  /** Returns whether a marker starts at an index, peeking past the buffer's end if need be. */
  private boolean stands(byte[] marker, byte[] buffer, int from, int end) throws IOException {
    int held = Math.min(marker.length, end - from);
    for (int i = 0; i < held; i++) {
      if (buffer[from + i] != marker[i]) {
        return false;
      }
    }
    byte[] rest = in.readNBytes(marker.length - held);
    in.unread(rest);
    return Arrays.equals(rest, 0, rest.length, marker, held, marker.length);
  }
}
