package dev.headroom.devices.internal.selectors;

import com.google.common.collect.Comparators;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A semantic version without its build, which has no say in the order. */
record Semver(long major, long minor, long patch, List<String> prerelease)
    implements Comparable<Semver> {
  private static final int MAX_LENGTH = 256;
  private static final String NUMBER = "(0|[1-9][0-9]{0,17})";
  private static final Pattern GRAMMAR =
      Pattern.compile(
          String.join("\\.", NUMBER, NUMBER, NUMBER)
              + "(?:-([0-9A-Za-z.-]+))?(?:\\+[0-9A-Za-z.-]+)?");
  private static final Pattern LOOSE =
      Pattern.compile("v?0*([0-9]+)(?:\\.0*([0-9]+)(?:\\.0*([0-9]+)([-+].*)?)?)?");
  private static final Comparator<Semver> ORDER =
      Comparator.comparingLong(Semver::major)
          .thenComparingLong(Semver::minor)
          .thenComparingLong(Semver::patch)
          .thenComparing(version -> version.prerelease.isEmpty())
          .thenComparing(
              Semver::prerelease, Comparators.lexicographical(Semver::compareIdentifiers));

  static Semver parse(String text) {
    Matcher parts = GRAMMAR.matcher(text);
    if (text.length() > MAX_LENGTH || !parts.matches()) {
      throw new IllegalArgumentException("not a semantic version: " + text);
    }
    List<String> prerelease =
        parts.group(4) == null ? List.of() : List.of(parts.group(4).split("\\.", -1));
    if (prerelease.stream().anyMatch(each -> each.isEmpty() || each.matches("0[0-9]+"))) {
      throw new IllegalArgumentException("not a semantic version: " + text);
    }
    return new Semver(
        Long.parseLong(parts.group(1)),
        Long.parseLong(parts.group(2)),
        Long.parseLong(parts.group(3)),
        prerelease);
  }

  /** Normalising allows a leading v, leading zeros, and no minor or patch number. */
  static Semver parse(String text, boolean normalise) {
    Matcher parts = LOOSE.matcher(text);
    if (!normalise || text.length() > MAX_LENGTH || !parts.matches()) {
      return parse(text);
    }
    return parse(
        parts.group(1)
            + "."
            + Objects.toString(parts.group(2), "0")
            + "."
            + Objects.toString(parts.group(3), "0")
            + Objects.toString(parts.group(4), ""));
  }

  private static int compareIdentifiers(String one, String other) {
    boolean oneIsNumber = one.chars().allMatch(Character::isDigit);
    boolean otherIsNumber = other.chars().allMatch(Character::isDigit);
    if (oneIsNumber != otherIsNumber) {
      return oneIsNumber ? -1 : 1;
    }
    return oneIsNumber
        ? new BigInteger(one).compareTo(new BigInteger(other))
        : one.compareTo(other);
  }

  @Override
  public int compareTo(Semver other) {
    return ORDER.compare(this, other);
  }
}
