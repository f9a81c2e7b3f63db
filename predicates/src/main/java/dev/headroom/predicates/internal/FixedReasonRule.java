package dev.headroom.predicates.internal;

import dev.headroom.snapshot.internal.NodeState;
import java.util.List;

/** A rule that always refuses in the same words. */
public abstract class FixedReasonRule extends Rule {
  protected final List<String> reasons;

  protected FixedReasonRule(String reason) {
    this.reasons = List.of(reason);
  }

  @Override
  public List<String> reasons(NodeState node) {
    return reasons;
  }
}
