/** The gRPC estimator, server and client. */
module dev.headroom.service {
  requires transitive dev.headroom.kubernetes;
  requires com.google.protobuf;
  requires io.grpc;
  requires io.grpc.netty.shaded;
  requires io.grpc.protobuf;
  requires io.grpc.services;
  requires io.grpc.stub;
  requires io.prometheus.metrics.core;
  requires io.prometheus.metrics.instrumentation.jvm;
  requires io.prometheus.metrics.model;
  requires io.prometheus.writer.text;
  requires jdk.httpserver;
  requires org.bouncycastle.pkix;
  requires org.bouncycastle.provider;
  requires org.slf4j;

  // gRPC's and Prometheus' jars are automatic modules, and cannot say that they need these.
  requires com.google.common;
  requires java.logging;
  requires java.management;
  requires java.naming;
  requires jdk.unsupported;

  exports dev.headroom.service;

  // Protocol Buffers reads the messages by reflection.
  opens dev.headroom.service.internal.pb to
      com.google.protobuf;
}
