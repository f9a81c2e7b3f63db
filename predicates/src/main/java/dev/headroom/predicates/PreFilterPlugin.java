package dev.headroom.predicates;

import dev.headroom.core.Pod;
import dev.headroom.snapshot.ClusterView;

/**
 * A plugin that looks at a pod and the cluster once, and then judges nodes. What it works out is
 * held, fully typed, by the {@link NodeFilter} that it returns.
 *
 * <p>The engine runs it afresh for every pod, and places pods one at a time; implement {@link
 * RulePlugin} or {@link CountingPlugin} to allow bulk placement. A pod that it skips without a look
 * at the cluster's nodes or nominated pods is not slowed down. A count of replicas, whose names are
 * invented, takes such a skip of the first to hold for all.
 */
public interface PreFilterPlugin extends Plugin {
  /** Prepares to judge nodes for a pod. It must not change the cluster. */
  PreFilterResult preFilter(Pod pod, ClusterView cluster);
}
