package dev.headroom.snapshot.internal.index;

import dev.headroom.core.Labels;
import dev.headroom.core.Requirement;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.NodeTable;
import dev.headroom.snapshot.internal.nodes.PodRun;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * For a pod label, the nodes that hold such pods. A key is indexed once a selector asks for it.
 *
 * <p>It is read only when a tally is built, so changes wait in a backlog until then. Most are
 * reverted first, and then cancel out without ever reaching the maps.
 */
final class PodLabelIndex {
  /** Each key costs a scan of all pods, so past this many, one last scan indexes every key. */
  private static final int MAX_SEPARATE_SCANS = 16;

  private static final int MAX_BACKLOG = 1 << 16;

  private record Change(int slot, Labels labels, int pods) {}

  private final NodeTable nodes;
  private final List<Change> backlog = new ArrayList<>();
  private final Map<String, Map<String, Int2IntOpenHashMap>> slotsByLabel = new HashMap<>();
  private boolean allKeys;

  PodLabelIndex(NodeTable nodes) {
    this.nodes = nodes;
  }

  /** Returns the slots of the nodes that hold a pod which meets an {@code In} condition. */
  IntSet slotsWith(Requirement requirement) {
    catchUp();
    if (!allKeys && !slotsByLabel.containsKey(requirement.key())) {
      index(requirement.key());
    }
    Map<String, Int2IntOpenHashMap> byValue =
        slotsByLabel.getOrDefault(requirement.key(), Map.of());
    Int2IntOpenHashMap only =
        requirement.values().size() == 1 ? byValue.get(requirement.values().get(0)) : null;
    if (only != null) {
      return only.keySet();
    }
    IntSet union = new IntOpenHashSet(0);
    for (String value : requirement.values()) {
      Int2IntOpenHashMap slots = byValue.get(value);
      if (slots != null) {
        union.addAll(slots.keySet());
      }
    }
    return union;
  }

  private void index(String key) {
    allKeys = slotsByLabel.size() == MAX_SEPARATE_SCANS;
    if (allKeys) {
      slotsByLabel.clear();
    }
    Map<String, Int2IntOpenHashMap> byValue =
        slotsByLabel.computeIfAbsent(key, unused -> new HashMap<>());
    for (NodeState node : nodes.list()) {
      for (PodRun run = node.newest(); run != null; run = run.older()) {
        Labels labels = run.pod().labels();
        String value = labels.get(key);
        if (allKeys) {
          apply(node.slot(), labels, run.count());
        } else if (value != null) {
          count(byValue, value, node.slot(), run.count());
        }
      }
    }
  }

  void podsChanged(int slot, Labels labels, int change) {
    if (!allKeys && slotsByLabel.isEmpty()) {
      return;
    }
    Change last = backlog.isEmpty() ? null : backlog.get(backlog.size() - 1);
    if (last != null
        && last.slot() == slot
        && last.pods() == -change
        && last.labels().equals(labels)) {
      backlog.remove(backlog.size() - 1);
    } else {
      if (backlog.size() == MAX_BACKLOG) {
        catchUp();
      }
      backlog.add(new Change(slot, labels, change));
    }
  }

  private void catchUp() {
    for (Change change : backlog) {
      apply(change.slot(), change.labels(), change.pods());
    }
    backlog.clear();
  }

  private void apply(int slot, Labels labels, int change) {
    for (int i = 0; i < labels.size(); i++) {
      Map<String, Int2IntOpenHashMap> byValue =
          allKeys
              ? slotsByLabel.computeIfAbsent(labels.key(i), unused -> new HashMap<>())
              : slotsByLabel.get(labels.key(i));
      if (byValue != null) {
        count(byValue, labels.value(i), slot, change);
        if (allKeys && byValue.isEmpty()) {
          slotsByLabel.remove(labels.key(i));
        }
      }
    }
  }

  private static void count(
      Map<String, Int2IntOpenHashMap> byValue, String value, int slot, int change) {
    Int2IntOpenHashMap slots = byValue.computeIfAbsent(value, unused -> new Int2IntOpenHashMap(1));
    if (slots.addTo(slot, change) + change == 0) {
      slots.remove(slot);
      if (slots.isEmpty()) {
        byValue.remove(value);
      }
    }
  }
}
