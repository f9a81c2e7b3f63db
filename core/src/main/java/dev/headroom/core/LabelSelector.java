package dev.headroom.core;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Conditions on labels, all of which must hold. Matching is O(conditions × labels). */
public final class LabelSelector {
  /** The empty selector, which matches everything. */
  public static final LabelSelector EVERYTHING = new LabelSelector(List.of(), false);

  /** Stands for an absent selector, which matches nothing. */
  public static final LabelSelector NOTHING = new LabelSelector(List.of(), true);

  private final List<Requirement> requirements;
  private final boolean absent;
  private final int hash;

  private LabelSelector(List<Requirement> requirements, boolean absent) {
    this.requirements = requirements;
    this.absent = absent;
    int code = absent ? 1 : 0;
    for (Requirement each : requirements) {
      code =
          31 * (31 * (31 * code + each.key().hashCode()) + each.operator().name().hashCode())
              + each.values().hashCode();
    }
    this.hash = code;
  }

  /** Returns the selector for alternating keys and values, as in {@code of("app", "web")}. */
  public static LabelSelector of(String... keysAndValues) {
    return of(Labels.of(keysAndValues));
  }

  /** Returns the selector that asks for each of some labels. */
  public static LabelSelector of(Labels matchLabels) {
    List<Requirement> requirements = new ArrayList<>();
    for (int i = 0; i < matchLabels.size(); i++) {
      requirements.add(Requirement.in(matchLabels.key(i), matchLabels.value(i)));
    }
    return of(requirements);
  }

  /** Returns the selector that asks for each of some conditions. */
  public static LabelSelector of(List<Requirement> requirements) {
    return new LabelSelector(List.copyOf(requirements), false);
  }

  /** Returns this selector with one more condition. {@link #NOTHING} stays as it is. */
  public LabelSelector and(Requirement requirement) {
    if (absent || requirements.contains(requirement)) {
      return this;
    }
    List<Requirement> all = new ArrayList<>(requirements);
    all.add(requirement);
    return of(all);
  }

  /** Returns the conditions; both {@link #EVERYTHING} and {@link #NOTHING} have none. */
  public List<Requirement> requirements() {
    return requirements;
  }

  /** Returns whether the labels meet every condition. */
  public boolean matches(Labels labels) {
    for (int i = 0; i < requirements.size(); i++) {
      Requirement requirement = requirements.get(i);
      if (!requirement.accepts(labels.get(requirement.key()))) {
        return false;
      }
    }
    return !absent;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof LabelSelector that
            && hash == that.hash
            && absent == that.absent
            && requirements.equals(that.requirements));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return absent ? "nothing" : requirements.toString();
  }
}
