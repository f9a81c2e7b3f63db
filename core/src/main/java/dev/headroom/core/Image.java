package dev.headroom.core;

import java.util.HexFormat;

/**
 * One name of a container image that a node holds. Names are kept as digests, which are small and
 * keep them out of dumps.
 *
 * @param id the {@linkplain #idOf digest} of the name
 */
public record Image(long id, long bytes) {
  private static final String DIGEST_MARK = "#";
  private static final int DIGEST_LENGTH = 17;

  /** Returns an image by a name in a node's {@code status.images}. */
  public static Image of(String name, long bytes) {
    return new Image(idOf(name), bytes);
  }

  /**
   * Returns the 64-bit FNV-1a digest of a name, or the one that {@link #format} wrote. O(length).
   */
  public static long idOf(String name) {
    if (isDigest(name)) {
      return HexFormat.fromHexDigitsToLong(name, 1, DIGEST_LENGTH);
    }
    long id = 0xcbf29ce484222325L;
    for (int i = 0; i < name.length(); i++) {
      id = (id ^ name.charAt(i)) * 0x100000001b3L;
    }
    return id;
  }

  /** Like {@link #idOf}, for a name in a pod, where no tag means {@code latest}. */
  public static long idOfWanted(String name) {
    boolean untagged = name.lastIndexOf(':') <= name.lastIndexOf('/') && !isDigest(name);
    return idOf(untagged ? name + ":latest" : name);
  }

  /** Returns a text that stands for the name with a digest. Dumps hold it, so it never changes. */
  public static String format(long id) {
    return DIGEST_MARK + HexFormat.of().toHexDigits(id);
  }

  private static boolean isDigest(String name) {
    return name.length() == DIGEST_LENGTH
        && name.startsWith(DIGEST_MARK)
        && name.chars().skip(1).allMatch(HexFormat::isHexDigit);
  }
}
