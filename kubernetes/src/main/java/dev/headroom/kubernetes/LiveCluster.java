package dev.headroom.kubernetes;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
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
  private final KubernetesClient client;
  private final boolean owned;

  private LiveCluster(KubernetesClient client, boolean owned) {
    this.client = client;
    this.owned = owned;
  }

  /**
   * Finds a cluster as kubectl does. No request is made until it is read.
   *
   * @param kubeconfig a file; or null for {@code KUBECONFIG}, then {@code ~/.kube/config}, then the
   *     in-cluster service account
   * @param context a context's name, or null for the current one
   * @throws InvalidInputException if there is no such configuration, or it is unusable
   */
  public static LiveCluster connect(@Nullable Path kubeconfig, @Nullable String context) {
    return connect(Kubeconfigs.load(kubeconfig, context));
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
    Config config = kubeconfig == null ? Config.empty() : Kubeconfigs.load(kubeconfig, context);
    config.setMasterUrl(server.toString());
    return connect(config);
  }

  private static LiveCluster connect(Config config) {
    // fabric8 doubles this up to five times, so a watch is back within 7 s of the server.
    config.setWatchReconnectInterval(200);
    try {
      return new LiveCluster(new KubernetesClientBuilder().withConfig(config).build(), true);
    } catch (KubernetesClientException | IllegalArgumentException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new InvalidInputException(
          "cannot use the settings for " + config.getMasterUrl() + ": " + cause.getMessage(), e);
    }
  }

  /** Reads through a client of your own, which closing this leaves open. */
  public static LiveCluster of(KubernetesClient client) {
    return new LiveCluster(client, false);
  }

  /** Returns the namespace of the context or the service account, or else {@code default}. */
  public String namespace() {
    String namespace = client.getNamespace();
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
    return new LiveInput(client, progress);
  }

  KubernetesClient client() {
    return client;
  }

  @Override
  public void close() {
    if (owned) {
      client.close();
    }
  }
}
