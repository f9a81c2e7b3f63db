package dev.headroom.estimator.internal;

import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.snapshot.internal.index.SelectorIndex;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds a node's group among thousands: the one that it names, or else the first that contains it.
 */
public final class GroupIndex {
  private final List<NodeGroup> groups;
  private final SelectorIndex<Integer> positions = new SelectorIndex<>();
  private final Map<String, Integer> byName = new HashMap<>();

  public GroupIndex(List<NodeGroup> groups) {
    this.groups = groups;
    for (int i = 0; i < groups.size(); i++) {
      positions.file(groups.get(i).members(), i);
      byName.putIfAbsent(groups.get(i).name(), i);
    }
  }

  /** Returns the place of a node's group in the list, or the list's size if it has none. */
  public int positionOf(Node node) {
    Integer named = byName.get(node.annotations().get(NodeGroup.MEMBER_OF));
    if (named != null) {
      return named;
    }
    int first = groups.size();
    for (int candidate : positions.candidates(node.labels())) {
      first = candidate < first && groups.get(candidate).contains(node) ? candidate : first;
    }
    return first;
  }

  public @Nullable NodeGroup groupOf(Node node) {
    int position = positionOf(node);
    return position < groups.size() ? groups.get(position) : null;
  }
}
