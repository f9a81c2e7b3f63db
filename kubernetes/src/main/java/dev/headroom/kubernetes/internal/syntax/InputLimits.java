package dev.headroom.kubernetes.internal.syntax;

import java.util.Locale;

/** The bounds on input, each far above what a real cluster brings. */
public final class InputLimits {
  /** Bytes in one file or stream, after decompression. */
  public static final long BYTES = 32L << 30;

  /** How many times larger than itself a gzip stream may grow. */
  static final int COMPRESSION_RATIO = 500;

  /** Decompressed bytes that are allowed whatever the ratio. */
  static final long COMPRESSION_ALLOWANCE = 64L << 20;

  static final int NESTING = 256;

  /** Characters in a JSON string or a YAML line. Kubernetes stores no object this large. */
  static final int TEXT = 2 << 20;

  /** Values that are read from one object. */
  static final int OBJECT_VALUES = 250_000;

  /** Characters that are read from one object, and in one YAML scalar. */
  static final int OBJECT_TEXT = 8 << 20;

  static final int MAPPING_KEYS = 5_000;

  /** Values under the anchors of one YAML document. */
  static final int ANCHORED_VALUES = 500_000;

  /** Values that the aliases of one YAML input stand for. */
  static final int ALIASED_VALUES = 10_000_000;

  /** Resource names in one list of requests, limits or capacities. */
  static final int RESOURCES = 256;

  /** Containers, and likewise init containers, in one pod. */
  public static final int CONTAINERS = 500;

  private InputLimits() {}

  /** Words a refusal, as in {@code passed(256, "levels of nesting")}. */
  public static String passed(long limit, String what) {
    return String.format(Locale.ROOT, "passes the limit of %,d %s", limit, what);
  }
}
