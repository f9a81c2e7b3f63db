package dev.headroom.kubernetes;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.Kinds;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a {@link ClusterMirror} current from a live cluster, through informers, and publishes the
 * changes every 50 ms. It only lists and watches. Thread-safe.
 *
 * <p>It never gives up. While the API server is away the mirror keeps its last state; a watch that
 * has expired is followed by a new listing. A kind other than nodes and pods that is forbidden or
 * not served is left out, and tried again.
 */
public final class ClusterWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterWatch.class);
  private static final long PUBLISH_MILLIS = 50;

  /** No filter or quota reads these, so the watch needs no access to them. */
  private static final Set<String> UNREAD =
      Set.of("DaemonSet", "PodDisruptionBudget", "RuntimeClass");

  /** This group's API can be listed but not watched. */
  private static final String METRICS_GROUP = "metrics.k8s.io";

  private final List<SharedIndexInformer<?>> informers = new ArrayList<>();
  private final CountDownLatch synced = new CountDownLatch(1);
  private final Set<Kind> unlisted = ConcurrentHashMap.newKeySet();
  private final MirrorFeed feed;
  private final ScheduledExecutorService publisher =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "headroom-publisher"));

  private ClusterWatch(MirrorFeed feed) {
    this.feed = feed;
  }

  /** Starts to watch, and returns at once. The mirror should be empty, and have no other writer. */
  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  public static ClusterWatch start(LiveCluster cluster, ClusterMirror mirror) {
    ClusterWatch watch = new ClusterWatch(new MirrorFeed(mirror));
    for (Kind kind : Kinds.ALL) {
      if (!kind.plural().isEmpty()
          && !UNREAD.contains(kind.name())
          && !kind.group().equals(METRICS_GROUP)) {
        watch.inform(cluster.client(), kind);
      }
    }
    watch.publisher.scheduleWithFixedDelay(
        watch::publish, 0, PUBLISH_MILLIS, TimeUnit.MILLISECONDS);
    return watch;
  }

  /** Waits until the whole cluster has been published, and returns whether that was in time. */
  public boolean awaitSync(Duration timeout) throws InterruptedException {
    return synced.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
  }

  private void inform(KubernetesClient client, Kind kind) {
    // Without a namespace in it, a path spans all namespaces.
    var everywhere =
        client.genericKubernetesResources(
            new ResourceDefinitionContext.Builder()
                .withGroup(kind.group().isEmpty() ? null : kind.group())
                .withVersion(kind.apiVersion().substring(kind.apiVersion().indexOf('/') + 1))
                .withKind(kind.name())
                .withPlural(kind.plural())
                .withNamespaced(false)
                .build());
    var wanted =
        kind.equals(Kinds.POD)
            ? everywhere
                .withoutField("status.phase", "Succeeded")
                .withoutField("status.phase", "Failed")
            : everywhere;
    AtomicReference<String> lastProblem = new AtomicReference<>("");
    SharedIndexInformer<GenericKubernetesResource> informer =
        wanted
            .withLimit(ApiCalls.PAGE_SIZE)
            .runnableInformer(0)
            .removeNamespaceIndex()
            .itemStore(new DecodingStore(kind, feed))
            .exceptionHandler((started, failure) -> onFailure(kind, failure, lastProblem));
    informers.add(informer);
    unlisted.add(kind);
    informer.start().thenRun(() -> unlisted.remove(kind));
  }

  /** Logs each new problem once, and asks for another try. */
  private boolean onFailure(Kind kind, Throwable failure, AtomicReference<String> lastProblem) {
    int code = 0;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof KubernetesClientException refusal && refusal.getCode() > 0) {
        code = refusal.getCode();
      }
    }
    String problem =
        code == 0
            ? ApiCalls.reason(failure)
            : code == HTTP_FORBIDDEN ? "forbidden" : "HTTP " + code;
    boolean required = ApiCalls.isRequired(kind);
    boolean isNew = !problem.equals(lastProblem.getAndSet(problem));
    if (!required && (code == HTTP_FORBIDDEN || code == HTTP_NOT_FOUND)) {
      if (unlisted.remove(kind) && code == HTTP_FORBIDDEN) {
        LOG.warn("watching {} is forbidden, so answers leave them out", kind.plural());
      }
    } else if (isNew && (required || code != 0)) {
      LOG.warn("cannot watch {}: {}; trying again", kind.plural(), problem);
    }
    return true;
  }

  private void publish() {
    try {
      if (unlisted.isEmpty()) {
        feed.publish();
        synced.countDown();
      }
    } catch (RuntimeException e) {
      LOG.error("cannot publish the cluster's changes", e);
    }
  }

  /** Stops watching. The mirror keeps its last state, and the cluster stays open. */
  @Override
  public void close() {
    publisher.shutdownNow();
    informers.forEach(SharedIndexInformer::stop);
  }
}
