module example {
  requires dev.headroom.kubernetes;
  requires kubernetes.client.api;
  requires kubernetes.model.common;
  requires kubernetes.model.core;
  // fabric8's jars are automatic modules, and cannot say that they need these.
  requires com.fasterxml.jackson.dataformat.yaml;
  requires com.fasterxml.jackson.datatype.jsr310;
  requires org.snakeyaml.engine;
  requires java.net.http;
  requires static org.jspecify;
}
