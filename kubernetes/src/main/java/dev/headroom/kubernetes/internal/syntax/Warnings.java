package dev.headroom.kubernetes.internal.syntax;

import dev.headroom.kubernetes.InvalidInputException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects warnings in order, each once, and only counts those past a screenful. */
public final class Warnings {
  private static final int MOST = 100;

  private final Set<String> kept = new LinkedHashSet<>();
  private final Set<String> unsimulated = new LinkedHashSet<>();
  private boolean strict;
  private boolean takesUnknownValues;
  private @Nullable InvalidInputException firstUnknownValue;
  private long dropped;

  /** Returns one for input that Kubernetes has yet to take, and refuses for an unknown field. */
  public static Warnings strict() {
    Warnings warnings = new Warnings();
    warnings.strict = true;
    return warnings;
  }

  /** Lets a reading go on past a word that a newer Kubernetes may have added, with a warning. */
  public Warnings takingUnknownValues() {
    takesUnknownValues = true;
    return this;
  }

  void addUnknownValue(InvalidInputException error, String outcome) {
    if (!takesUnknownValues) {
      throw error;
    }
    firstUnknownValue = firstUnknownValue == null ? error : firstUnknownValue;
    addUnsimulated(error.getMessage() + "; " + outcome);
  }

  /** Throws the error of the first unknown value, once it is clear that it was a mistake. */
  public void refuseUnknownValues() {
    if (firstUnknownValue != null) {
      throw firstUnknownValue;
    }
  }

  public void add(String warning) {
    if (kept.size() < MOST) {
      kept.add(Source.printable(warning));
    } else if (!kept.contains(warning)) {
      dropped++;
    }
  }

  /**
   * Adds a warning of something that answers leave out, so that they may be too hopeful. Lesser
   * warnings never crowd it out.
   */
  public void addUnsimulated(String warning) {
    if (unsimulated.size() < MOST) {
      unsimulated.add(Source.printable(warning));
      kept.add(Source.printable(warning));
    } else {
      add(warning);
    }
  }

  boolean isStrict() {
    return strict;
  }

  /**
   * Adds a warning of a field that is ignored.
   *
   * @param bears whether all the fields in its place bear on scheduling, as in a toleration
   */
  void addUnknownField(String warning, boolean bears) {
    if (strict || bears) {
      addUnsimulated(warning);
    } else {
      add(warning);
    }
  }

  /** Returns the warnings of {@link #addUnsimulated}, drained or not. */
  public List<String> unsimulated() {
    return List.copyOf(unsimulated);
  }

  /** Returns the warnings of {@link #addUnsimulated}, and forgets that they are such. */
  public List<String> drainUnsimulated() {
    List<String> all = unsimulated();
    unsimulated.clear();
    return all;
  }

  /** Returns the warnings, and forgets them. */
  public List<String> drain() {
    List<String> all = new ArrayList<>(kept);
    if (dropped > 0) {
      all.add("and " + dropped + " more warnings about the input");
    }
    kept.clear();
    dropped = 0;
    return all;
  }
}
