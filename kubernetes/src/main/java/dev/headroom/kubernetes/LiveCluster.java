package dev.headroom.kubernetes;

import dev.headroom.kubernetes.internal.kubeconfig.Context;
import dev.headroom.kubernetes.internal.kubeconfig.Kubeconfigs;
import dev.headroom.kubernetes.internal.transport.Api;
import dev.headroom.kubernetes.internal.transport.Fabric8Api;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A running cluster, which is only ever listed, never changed. Thread-safe.
 *
 * <pre>{@code
 * try (LiveCluster live = LiveCluster.connect(null, null)) {
 *   Cluster cluster = KubernetesReader.readCluster(List.of(live.input()));
 * }
 * }</pre>
 */
public final class LiveCluster implements AutoCloseable {
  private final Api api;
  private final String name;
  private final @Nullable String namespace;

  private LiveCluster(Api api, String context, @Nullable String namespace) {
    this.name = context.isEmpty() ? api.address() : context;
    this.api = api;
    this.namespace = namespace;
  }

  /**
   * Finds a cluster as kubectl does. No request is made, and no credential plugin is run, until it
   * is read.
   *
   * @param kubeconfig a file; or null for {@code KUBECONFIG}, then {@code ~/.kube/config}, then the
   *     in-cluster service account
   * @param context a context's name, or null for the current one
   * @throws InvalidInputException if there is no such configuration, or it is unusable
   */
  public static LiveCluster connect(@Nullable Path kubeconfig, @Nullable String context) {
    return connect(new Kubeconfigs().find(kubeconfig, context, null));
  }

  /**
   * Connects to an API server at an address, as the {@code --master} flag of Kubernetes' own
   * programs does.
   *
   * @param kubeconfig a file with the credentials, or null for none
   * @param context a context's name, or null for the current one
   * @throws InvalidInputException if the configuration is unusable
   */
  public static LiveCluster connectTo(
      URI server, @Nullable Path kubeconfig, @Nullable String context) {
    return connect(new Kubeconfigs().find(kubeconfig, context, server.toString()));
  }

  private static LiveCluster connect(Context context) {
    return new LiveCluster(context.connect(), context.name(), context.namespace());
  }

  /** Reads through a client of your own, which closing this leaves open. */
  public static LiveCluster of(KubernetesClient client) {
    return new LiveCluster(new Fabric8Api(client), "", client.getNamespace());
  }

  /** Returns the name of its context in the kubeconfig, or else the server's address. */
  public String name() {
    return name;
  }

  /** Returns the namespace of the context or the service account, or else {@code default}. */
  public String namespace() {
    return namespace == null || namespace.isEmpty()
        ? KubernetesReader.DEFAULT_NAMESPACE
        : namespace;
  }

  /** Returns {@link #input(ObjIntConsumer)} without reports of progress. */
  public Input input() {
    return input((kind, pages) -> {});
  }

  /**
   * Returns the cluster as an input. Each reading lists it afresh, a page at a time, and throws
   * {@link UncheckedIOException} if the server fails, or refuses nodes or pods. Any other kind that
   * it refuses gives a warning.
   *
   * @param progress told after each page of the kind, in the plural, and its objects so far
   */
  public Input input(ObjIntConsumer<String> progress) {
    return new LiveInput(api, progress);
  }

  Api api() {
    return api;
  }

  @Override
  public void close() {
    api.close();
  }
}
