package dev.headroom.predicates;

import dev.headroom.core.Pod;
import dev.headroom.snapshot.ClusterView;

/**
 * A plugin that looks at a pod and the cluster once, and then judges nodes. What it works out is
 * held, fully typed, by the {@link NodeFilter} that it returns.
 *
 * <p>The engine assumes nothing about such a plugin: it runs it afresh for every pod, and places
 * pods one at a time. Implement {@link CountingPlugin} to allow bulk placement.
 */
public interface PreFilterPlugin extends Plugin {
  /** Prepares to judge nodes for a pod. It must not change the cluster. */
  PreFilterResult preFilter(Pod pod, ClusterView cluster);
}
