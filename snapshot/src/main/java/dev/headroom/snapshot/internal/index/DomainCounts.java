package dev.headroom.snapshot.internal.index;

import it.unimi.dsi.fastutil.ints.IntIterator;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A count for each value of a topology label. Only domains with a count above 0 are kept. */
public final class DomainCounts {
  private final Object2IntOpenHashMap<String> counts;

  /** The smallest count, valid while {@link #domainsAtSmallest} is above 0. */
  private int smallest;

  private int domainsAtSmallest;

  DomainCounts() {
    this(new Object2IntOpenHashMap<>(4));
  }

  private DomainCounts(Object2IntOpenHashMap<String> counts) {
    this.counts = counts;
  }

  DomainCounts copy() {
    return new DomainCounts(counts.clone());
  }

  /** Changes a domain's count; a node that lacks the label is in no domain, and changes nothing. */
  void add(@Nullable String domain, int change) {
    if (domain == null) {
      return;
    }
    int before = counts.addTo(domain, change);
    int after = before + change;
    if (after == 0) {
      counts.removeInt(domain);
    }
    if (domainsAtSmallest > 0) {
      if (after != 0 && after <= smallest) {
        domainsAtSmallest = after == smallest ? domainsAtSmallest + 1 : 1;
        smallest = after;
      } else if (before == smallest) {
        domainsAtSmallest--;
      }
    }
  }

  public int get(@Nullable String domain) {
    return domain == null || counts.isEmpty() ? 0 : counts.getInt(domain);
  }

  /** Returns the number of domains whose count is above 0. */
  public int size() {
    return counts.size();
  }

  public Set<String> domains() {
    return counts.keySet();
  }

  /** Returns the smallest count above 0; there must be one. O(domains) only when it has risen. */
  public int smallest() {
    if (domainsAtSmallest == 0) {
      smallest = Integer.MAX_VALUE;
      for (IntIterator each = counts.values().iterator(); each.hasNext(); ) {
        int count = each.nextInt();
        if (count <= smallest) {
          domainsAtSmallest = count == smallest ? domainsAtSmallest + 1 : 1;
          smallest = count;
        }
      }
    }
    return smallest;
  }
}
