package dev.headroom.snapshot.internal.index;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.NodeTable;
import dev.headroom.snapshot.internal.nodes.PodRun;
import it.unimi.dsi.fastutil.ints.IntIterator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts of matching pods per topology domain. A tally is built when first asked for, from the
 * nodes that the label index points to, and then follows every change and its undoing. It holds no
 * trace of when it was built, so one built inside a fork is still right after the revert.
 */
public final class PodTallies {
  private static final int MAX_TALLIES = 16_384;

  /** Every pod change is checked against each of these, so they must stay few. */
  private static final int MAX_UNANCHORED = 256;

  private record Key(PodQuery query, String topologyKey, NodeScope scope) {}

  private record Tally(Key key, DomainCounts counts) {
    void count(NodeState node, Pod pod, int change, ClusterObjects objects) {
      if (key.query().matches(pod, objects) && key.scope().test(node.node())) {
        counts.add(node.label(key.topologyKey()), change);
      }
    }

    void countAll(NodeState node, ClusterObjects objects) {
      for (PodRun run = node.newest(); run != null; run = run.older()) {
        count(node, run.pod(), run.count(), objects);
      }
    }
  }

  private final NodeTable nodes;
  private final PodLabelIndex labels;
  private final Map<Key, Tally> tallies = new HashMap<>();
  private SelectorIndex<Tally> bySelector = new SelectorIndex<>();

  /** Changes come in streaks for like pods, so the tallies that the last might touch are kept. */
  private @Nullable Labels lastLabels;

  private List<Tally> candidates = List.of();

  public PodTallies(NodeTable nodes) {
    this.nodes = nodes;
    this.labels = new PodLabelIndex(nodes);
  }

  public DomainCounts get(
      PodQuery query, String topologyKey, NodeScope scope, ClusterObjects objects) {
    if (query.selector().equals(LabelSelector.NOTHING)) {
      return new DomainCounts();
    }
    Key key = new Key(query, topologyKey, scope);
    Tally tally = tallies.get(key);
    return (tally != null ? tally : build(key, objects)).counts();
  }

  private Tally build(Key key, ClusterObjects objects) {
    Tally tally = new Tally(key, new DomainCounts());
    Requirement anchor =
        bySelector.bestAnchor(key.query().selector(), each -> labels.slotsWith(each).size());
    if (anchor == null) {
      for (NodeState node : nodes.list()) {
        tally.countAll(node, objects);
      }
    } else {
      for (IntIterator slots = labels.slotsWith(anchor).iterator(); slots.hasNext(); ) {
        tally.countAll(requireNonNull(nodes.at(slots.nextInt())), objects);
      }
    }
    tallies.put(key, tally);
    bySelector.add(anchor, tally);
    lastLabels = null;
    return tally;
  }

  @SuppressWarnings("ReferenceEquality") // Like pods share their labels, and a miss is only slower.
  public void podsChanged(NodeState node, Pod pod, int change, ClusterObjects objects) {
    labels.podsChanged(node.slot(), pod.labels(), change);
    if (!tallies.isEmpty()) {
      if (pod.labels() != lastLabels) {
        lastLabels = pod.labels();
        candidates = bySelector.candidates(pod.labels());
      }
      for (int i = 0; i < candidates.size(); i++) {
        candidates.get(i).count(node, pod, change, objects);
      }
    }
  }

  public boolean isOverfull() {
    return tallies.size() > MAX_TALLIES || bySelector.unanchoredCount() > MAX_UNANCHORED;
  }

  public void clear() {
    tallies.clear();
    bySelector = new SelectorIndex<>();
  }
}
