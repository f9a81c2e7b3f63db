package dev.headroom.predicates;

import dev.headroom.core.Pod;

/**
 * A plugin that says what it reads, and so runs as the built-in ones do: PreFilter serves all like
 * pods at once, and replicas are counted by arithmetic.
 *
 * <p>Its {@link #preFilter} returns {@link Rule}s, which stay in use while pods and nodes come and
 * go. So take an {@linkplain dev.headroom.snapshot.ClusterView#index index} in PreFilter, but read
 * it only inside the rules. A PreFilter that looks at the cluster's nodes, or returns any other
 * filter, is still right, and runs again for each pod and after each change.
 */
public interface RulePlugin extends PreFilterPlugin {
  /**
   * Returns all that the plugin and its indexes read of a pod, placed or not, beyond its spec and
   * namespace: some labels and annotations, say. Pods with equal signatures are taken to be alike.
   * It has value equality, is never null, and does not depend on the pod's name or status.
   */
  Object signature(Pod pod);
}
