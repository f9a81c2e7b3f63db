/** The immutable model. */
module dev.headroom.core {
  requires static transitive org.jspecify;
  requires org.eclipse.collections.impl;

  exports dev.headroom.core;
}
