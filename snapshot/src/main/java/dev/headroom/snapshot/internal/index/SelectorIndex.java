package dev.headroom.snapshot.internal.index;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Requirement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds, among many selectors, the few that might match some labels. Each entry is filed under one
 * of its selector's {@code In} conditions, its anchor: labels that lack that cannot match. Entries
 * with no anchor are candidates for all labels.
 */
public final class SelectorIndex<T> {
  private final Map<String, Map<String, List<T>>> anchored = new HashMap<>();
  private final List<T> unanchored = new ArrayList<>();

  /** Picks the anchor that the fewest entries, and the fewest other things, are filed under. */
  @Nullable Requirement bestAnchor(LabelSelector selector, ToIntFunction<Requirement> otherLoad) {
    Requirement best = null;
    long bestLoad = Long.MAX_VALUE;
    for (Requirement requirement : selector.requirements()) {
      if (requirement.operator() == Requirement.Operator.IN) {
        long load = otherLoad.applyAsInt(requirement);
        for (String value : requirement.values()) {
          load += filedUnder(requirement.key(), value).size();
        }
        if (load < bestLoad) {
          best = requirement;
          bestLoad = load;
        }
      }
    }
    return best;
  }

  /** Files an entry that will never be removed. */
  public void file(LabelSelector selector, T entry) {
    add(bestAnchor(selector, unused -> 0), entry);
  }

  void add(@Nullable Requirement anchor, T entry) {
    if (anchor == null) {
      unanchored.add(entry);
      return;
    }
    Map<String, List<T>> byValue =
        anchored.computeIfAbsent(anchor.key(), unused -> new HashMap<>());
    for (String value : Set.copyOf(anchor.values())) {
      byValue.computeIfAbsent(value, unused -> new ArrayList<>(2)).add(entry);
    }
  }

  void remove(@Nullable Requirement anchor, T entry) {
    if (anchor == null) {
      unanchored.remove(entry);
      return;
    }
    Map<String, List<T>> byValue = requireNonNull(anchored.get(anchor.key()));
    for (String value : Set.copyOf(anchor.values())) {
      List<T> entries = requireNonNull(byValue.get(value));
      entries.remove(entry);
      if (entries.isEmpty()) {
        byValue.remove(value);
      }
    }
    if (byValue.isEmpty()) {
      anchored.remove(anchor.key());
    }
  }

  int unanchoredCount() {
    return unanchored.size();
  }

  /**
   * Returns each entry that might match, once. The list is read-only, and holds until the next
   * change.
   */
  public List<T> candidates(Labels labels) {
    List<T> found = unanchored;
    for (int i = 0; i < labels.size() && !anchored.isEmpty(); i++) {
      List<T> more = filedUnder(labels.key(i), labels.value(i));
      if (found.isEmpty()) {
        found = more;
      } else if (!more.isEmpty()) {
        found = new ArrayList<>(found);
        found.addAll(more);
      }
    }
    return found;
  }

  private List<T> filedUnder(String key, String value) {
    Map<String, List<T>> byValue = anchored.get(key);
    return byValue == null ? List.of() : byValue.getOrDefault(value, List.of());
  }
}
