/** Forkable cluster state. */
@SuppressWarnings("module") // The modules that share its internals are built after it.
module dev.headroom.snapshot {
  requires transitive dev.headroom.core;
  requires it.unimi.dsi.fastutil.core;

  exports dev.headroom.snapshot;
  exports dev.headroom.snapshot.internal.index to
      dev.headroom.devices,
      dev.headroom.estimator,
      dev.headroom.predicates;
  exports dev.headroom.snapshot.internal.nodes to
      dev.headroom.devices,
      dev.headroom.estimator,
      dev.headroom.predicates;
  exports dev.headroom.snapshot.internal.plugin to
      dev.headroom.predicates;
  exports dev.headroom.snapshot.internal.state to
      dev.headroom.devices,
      dev.headroom.estimator,
      dev.headroom.predicates;

  uses dev.headroom.snapshot.internal.index.DeviceReserver;
}
