package dev.headroom.kubernetes.internal.syntax;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads versions of Kubernetes, as its programs and their vendors write them. */
public final class Versions {
  private static final Pattern VERSION = Pattern.compile("v?1\\.(\\d{1,4})([.+-].*)?");

  private Versions() {}

  /** Returns the N of {@code 1.N} or {@code v1.N.2-eks-1}, or 0 for any other text. */
  public static int minor(String version) {
    Matcher parts = VERSION.matcher(version);
    return parts.matches() ? Integer.parseInt(parts.group(1)) : 0;
  }
}
