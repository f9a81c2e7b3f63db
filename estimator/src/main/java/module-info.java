/** The capacity questions. */
@SuppressWarnings("module") // The modules that share its internals are built after it.
module dev.headroom.estimator {
  requires transitive dev.headroom.predicates;
  requires com.fasterxml.jackson.core;
  requires it.unimi.dsi.fastutil.core;
  requires org.eclipse.collections.impl;
  requires org.slf4j;

  exports dev.headroom.estimator;
  exports dev.headroom.estimator.binpacking;
  exports dev.headroom.estimator.capacity;
  exports dev.headroom.estimator.consolidation;
  exports dev.headroom.estimator.fixes;
  exports dev.headroom.estimator.fleet;
  exports dev.headroom.estimator.forecast;
  exports dev.headroom.estimator.gangs;
  exports dev.headroom.estimator.load;
  exports dev.headroom.estimator.outage;
  exports dev.headroom.estimator.preemption;
  exports dev.headroom.estimator.quota;
  exports dev.headroom.estimator.replicas;
  exports dev.headroom.estimator.scaledown;
  exports dev.headroom.estimator.scaleup;
  exports dev.headroom.estimator.sets;
  exports dev.headroom.estimator.sizing;
  exports dev.headroom.estimator.timeline;
  exports dev.headroom.estimator.internal.lifecycle to
      dev.headroom.testkit;
}
