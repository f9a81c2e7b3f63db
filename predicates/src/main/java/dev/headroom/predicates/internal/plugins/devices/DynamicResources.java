package dev.headroom.predicates.internal.plugins.devices;

import dev.headroom.core.Pod;
import dev.headroom.predicates.internal.contract.DeviceSupport;
import dev.headroom.predicates.internal.contract.IncrementalPlugin;
import dev.headroom.predicates.internal.contract.Scorer;
import dev.headroom.snapshot.internal.index.Assumptions;
import dev.headroom.snapshot.internal.index.Indexes;
import org.jspecify.annotations.Nullable;

/**
 * Requires devices for a pod's claims, and scores its preferred ones. Mirrors kube-scheduler's
 * {@code plugins/dynamicresources}. The work is the devices module's, which only a pod that needs
 * it loads.
 */
public final class DynamicResources extends IncrementalPlugin {

  public DynamicResources() {
    super("DynamicResources", true, 2);
  }

  private static @Nullable DeviceSupport supportFor(Pod pod, Indexes cluster) {
    return Assumptions.usesDevices(pod, cluster.objects()) ? DeviceSupport.find() : null;
  }

  @Override
  public void preFilter(Pod pod, Indexes cluster, Decision decision) {
    DeviceSupport support = supportFor(pod, cluster);
    if (support != null) {
      support.preFilter(pod, cluster, decision);
    }
  }

  @Override
  public @Nullable Scorer preScore(Pod pod, Indexes cluster) {
    DeviceSupport support = supportFor(pod, cluster);
    return support == null ? null : support.preScore(pod, cluster);
  }
}
