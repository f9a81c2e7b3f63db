package dev.headroom.snapshot;

import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Counts pods by domain, and within a domain by a group of the plugin's choosing. A domain is the
 * nodes that have one value of a label, such as a rack. Look-ups and changes are O(1). It belongs
 * to its snapshot's thread.
 */
public final class DomainTally implements SnapshotIndex {
  private static final class Domain {
    final Object2IntOpenHashMap<Object> byGroup = new Object2IntOpenHashMap<>(2);
    int all;
  }

  private final String topologyKey;
  private final Function<Pod, @Nullable Object> groupOf;
  private final Map<String, Domain> domains = new HashMap<>();

  private DomainTally(String topologyKey, Function<Pod, @Nullable Object> groupOf) {
    this.topologyKey = topologyKey;
    this.groupOf = groupOf;
  }

  /**
   * Returns a key for {@link ClusterView#index}. Each call names another index, so keep it.
   *
   * @param topologyKey the node label whose values are the domains
   * @param groupOf gives a pod's group, with value equality, or null to leave the pod out
   */
  public static Key<DomainTally> key(String topologyKey, Function<Pod, @Nullable Object> groupOf) {
    return () -> new DomainTally(topologyKey, groupOf);
  }

  /** Returns the number of pods in a domain that have any group. */
  public int count(String domain) {
    Domain counts = domains.get(domain);
    return counts == null ? 0 : counts.all;
  }

  /** Returns the number of a group's pods in a domain. */
  public int count(String domain, Object group) {
    Domain counts = domains.get(domain);
    return counts == null ? 0 : counts.byGroup.getInt(group);
  }

  @Override
  public void podsChanged(Node node, Pod pod, int count) {
    Object group = groupOf.apply(pod);
    String domain = group == null ? null : node.labels().get(topologyKey);
    if (domain != null) {
      Domain counts = domains.computeIfAbsent(domain, unused -> new Domain());
      counts.all += count;
      if (counts.all == 0) {
        domains.remove(domain);
      } else if (counts.byGroup.addTo(group, count) == -count) {
        counts.byGroup.removeInt(group);
      }
    }
  }
}
