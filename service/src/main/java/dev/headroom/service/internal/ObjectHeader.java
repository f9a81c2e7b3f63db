package dev.headroom.service.internal;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;

/** Karmada names the workload that a call is about only in a header, which is for the log. */
final class ObjectHeader implements ServerInterceptor {
  private static final Metadata.Key<String> HEADER =
      Metadata.Key.of("object", Metadata.ASCII_STRING_MARSHALLER);
  private static final Context.Key<String> OBJECT =
      Context.keyWithDefault("object", "an unnamed workload");

  static String current() {
    return OBJECT.get();
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    Context named = Context.current().withValue(OBJECT, headers.get(HEADER));
    return Contexts.interceptCall(named, call, headers, next);
  }
}
