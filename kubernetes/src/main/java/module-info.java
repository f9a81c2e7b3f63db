/** Reads manifests, dumps and live clusters. Only callers who bring its objects need fabric8. */
@SuppressWarnings("module") // The modules that share its internals are built after it.
module dev.headroom.kubernetes {
  requires transitive dev.headroom.estimator;
  requires static kubernetes.client.api;
  requires static kubernetes.model.core;
  requires com.fasterxml.jackson.core;
  requires com.fasterxml.jackson.databind;
  requires de.siegmar.fastcsv;
  requires it.unimi.dsi.fastutil.core;
  requires okhttp3;
  requires org.bouncycastle.pkix;
  requires org.bouncycastle.provider;
  requires org.eclipse.collections.api;
  requires org.eclipse.collections.impl;
  requires org.slf4j;
  requires org.yaml.snakeyaml;

  exports dev.headroom.kubernetes;
  exports dev.headroom.kubernetes.internal.encode to
      dev.headroom.testkit;
}
