package dev.headroom.predicates.internal;

import dev.headroom.predicates.Refusal;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the nodes behind each refusal text. */
public final class ReasonCounts {
  private final Object2IntOpenHashMap<String> counts = new Object2IntOpenHashMap<>();

  /** Counts one node's refusal; null stands for a node that takes the pod. */
  public void add(@Nullable Refusal refusal) {
    if (refusal != null) {
      add(refusal.reasons(), 1);
    }
  }

  /** Counts the nodes in some slots as refused, and takes them out of those still to be asked. */
  public void refuse(BitSet refused, List<String> reasons, BitSet asked) {
    int before = asked.cardinality();
    asked.andNot(refused);
    add(reasons, before - asked.cardinality());
  }

  void add(List<String> reasons, int nodes) {
    for (int i = 0; i < reasons.size() && nodes > 0; i++) {
      counts.addTo(reasons.get(i), nodes);
    }
  }

  /** Returns the counts, most common first. */
  public Map<String, Integer> toMap() {
    List<String> reasons = new ArrayList<>(counts.keySet());
    reasons.sort(
        (one, other) ->
            counts.getInt(one) != counts.getInt(other)
                ? counts.getInt(other) - counts.getInt(one)
                : one.compareTo(other));
    Map<String, Integer> sorted = new LinkedHashMap<>();
    for (String reason : reasons) {
      sorted.put(reason, counts.getInt(reason));
    }
    return Collections.unmodifiableMap(sorted);
  }
}
