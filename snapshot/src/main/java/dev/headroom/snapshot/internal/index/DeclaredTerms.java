package dev.headroom.snapshot.internal.index;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The affinity terms of all placed pods, each distinct term once. Every pod must be checked against
 * them, so unlike the other indexes this one is always kept, and branches share it until one
 * writes.
 */
public final class DeclaredTerms {
  private static final class Entry {
    final DeclaredTerm.Spread spread;
    final @Nullable Requirement anchor;

    Entry(DeclaredTerm term, DomainCounts owners, @Nullable Requirement anchor) {
      this.spread = new DeclaredTerm.Spread(term, owners);
      this.anchor = anchor;
    }
  }

  private Map<DeclaredTerm, Entry> entries = new HashMap<>();
  private SelectorIndex<Entry> bySelector = new SelectorIndex<>();
  private boolean shared;
  private int version;

  /** Changes come in streaks for one pod, so its terms are kept at hand. */
  private @Nullable Pod lastPod;

  private List<DeclaredTerm> lastTerms = List.of();

  public DeclaredTerms branch() {
    DeclaredTerms branch = new DeclaredTerms();
    branch.entries = entries;
    branch.bySelector = bySelector;
    branch.shared = true;
    shared = true;
    return branch;
  }

  /** Changes whenever an earlier result of {@link #selecting} may be incomplete or left behind. */
  public int version() {
    return version;
  }

  public void podsChanged(NodeState node, Pod pod, int change) {
    if (!DeclaredTerm.anyIn(pod.spec())) {
      return;
    }
    if (!pod.equals(lastPod)) {
      lastPod = pod;
      lastTerms = DeclaredTerm.allOf(pod);
    }
    List<DeclaredTerm> terms = lastTerms;
    for (int i = 0; i < terms.size(); i++) {
      DeclaredTerm term = terms.get(i);
      String domain = node.label(term.topologyKey());
      if (domain != null) {
        count(term, domain, change);
      }
    }
  }

  private void count(DeclaredTerm term, String domain, int change) {
    if (shared) {
      unshare();
    }
    Entry entry = entries.get(term);
    if (entry == null) {
      entry =
          new Entry(
              term,
              new DomainCounts(),
              bySelector.bestAnchor(term.query().selector(), unused -> 0));
      file(entry);
    }
    entry.spread.owners().add(domain, change);
    if (entry.spread.owners().size() == 0) {
      entries.remove(term);
      bySelector.remove(entry.anchor, entry);
    }
  }

  private void file(Entry entry) {
    entries.put(entry.spread.term(), entry);
    bySelector.add(entry.anchor, entry);
    version++;
  }

  private void unshare() {
    Collection<Entry> originals = entries.values();
    entries = new HashMap<>();
    bySelector = new SelectorIndex<>();
    for (Entry original : originals) {
      file(new Entry(original.spread.term(), original.spread.owners().copy(), original.anchor));
    }
    shared = false;
  }

  public List<DeclaredTerm.Spread> selecting(Pod pod, ClusterObjects objects) {
    List<Entry> candidates = bySelector.candidates(pod.labels());
    if (candidates.isEmpty()) {
      return List.of();
    }
    List<DeclaredTerm.Spread> found = new ArrayList<>(candidates.size());
    for (Entry entry : candidates) {
      if (entry.spread.term().query().matches(pod, objects)) {
        found.add(entry.spread);
      }
    }
    return found;
  }

  public Set<DeclaredTerm> all() {
    return Collections.unmodifiableSet(entries.keySet());
  }
}
