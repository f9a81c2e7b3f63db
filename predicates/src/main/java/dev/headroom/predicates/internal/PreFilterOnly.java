package dev.headroom.predicates.internal;

import dev.headroom.core.Pod;
import dev.headroom.predicates.PreFilterResult;
import dev.headroom.snapshot.internal.Indexes;

/** A plugin whose Filter is off, but whose PreFilter may still refuse a pod or narrow its nodes. */
final class PreFilterOnly extends NativePlugin {
  private final NativePlugin plugin;

  PreFilterOnly(NativePlugin plugin) {
    super(plugin.name());
    this.plugin = plugin;
  }

  @Override
  public PreFilterResult preFilter(Pod pod, Indexes cluster) {
    PreFilterResult whole = plugin.preFilter(pod, cluster);
    return whole.refusal().isPresent()
        ? whole
        : whole.onlyNodes().map(PreFilterResult.skip()::onlyOn).orElse(PreFilterResult.skip());
  }
}
