package dev.headroom.predicates;

import java.util.ArrayList;
import java.util.List;

/** A filter's answer about one node. Immutable, so it can be a constant. */
public final class Verdict {
  /** The node takes the pod. */
  public static final Verdict FITS = new Verdict(List.of());

  private final List<String> reasons;

  private Verdict(List<String> reasons) {
    this.reasons = reasons;
  }

  /** Returns a refusal. Reasons are counted across nodes, so they should not name the node. */
  public static Verdict refuse(String reason, String... moreReasons) {
    List<String> reasons = new ArrayList<>(List.of(moreReasons));
    reasons.add(0, reason);
    return new Verdict(List.copyOf(reasons));
  }

  /** Returns whether the node takes the pod. */
  public boolean fits() {
    return reasons.isEmpty();
  }

  /** Returns why it does not; empty if it does. */
  public List<String> reasons() {
    return reasons;
  }

  @Override
  public String toString() {
    return fits() ? "fits" : String.join(", ", reasons);
  }
}
