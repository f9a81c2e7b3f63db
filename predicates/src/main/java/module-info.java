/** The scheduler's filters and scores, and the interfaces of plugins. */
@SuppressWarnings("module") // The modules that share its internals are built after it.
module dev.headroom.predicates {
  requires transitive dev.headroom.snapshot;
  requires com.fasterxml.jackson.core;
  requires it.unimi.dsi.fastutil.core;
  requires org.eclipse.collections.impl;

  exports dev.headroom.predicates;
  exports dev.headroom.predicates.internal.contract to
      dev.headroom.devices,
      dev.headroom.estimator,
      dev.headroom.kubernetes;
  exports dev.headroom.predicates.internal.framework to
      dev.headroom.estimator,
      dev.headroom.kubernetes;

  uses dev.headroom.predicates.internal.contract.DeviceSupport;
}
