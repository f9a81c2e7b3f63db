package dev.headroom.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.collect.PluginKinds;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.workloads.Controllers;
import dev.headroom.kubernetes.internal.live.Contact;
import dev.headroom.kubernetes.internal.live.Contact.State;
import dev.headroom.kubernetes.internal.live.Lists;
import dev.headroom.kubernetes.internal.live.MirrorFeed;
import dev.headroom.kubernetes.internal.live.Reflector;
import dev.headroom.kubernetes.internal.live.VersionPoll;
import dev.headroom.kubernetes.internal.live.WatchLog;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a {@link ClusterMirror} current from a live cluster, and publishes the changes every 50 ms.
 * It only lists and watches, with a thread for each kind. Thread-safe.
 *
 * <p>It never gives up. While the API server is away the mirror keeps its last state; a watch that
 * has expired is followed by a new listing. A kind other than nodes and pods that the server
 * refuses or does not serve is left out, and tried again. A pod that cannot be fully decoded still
 * holds its room, and such a node takes no pods. {@link #status} and the log tell of all these.
 */
public final class ClusterWatch implements AutoCloseable {
  private static final long PUBLISH_MILLIS = 50;

  /** No filter or quota reads these, so the watch needs access to them only on request. */
  private static final Set<String> UNREAD =
      Set.of("DaemonSet", "HorizontalPodAutoscaler", "PodDisruptionBudget", "RuntimeClass");

  /** This group's API can be listed but not watched. */
  private static final String METRICS_GROUP = "metrics.k8s.io";

  /**
   * How far the mirror's published state can be trusted.
   *
   * @param current whether the cluster has been read and is being followed, but for the refused
   *     kinds
   * @param age the time since the server last vouched for the stalest kind that has been read. It
   *     stays under a minute while all is well
   * @param refusedKinds the kinds, in the plural, that the server forbids or fails to give; the
   *     mirror has their last state, if any
   * @param undecodableObjects how many objects could not be fully decoded
   */
  public record Status(
      boolean current, Duration age, List<String> refusedKinds, int undecodableObjects) {
    /** Copies the list. */
    public Status {
      refusedKinds = List.copyOf(refusedKinds);
    }
  }

  private record Published(Status status, long nanos) {}

  private final List<Reflector> reflectors;
  private final MirrorFeed feed;
  private final VersionPoll version;
  private final WatchLog log = new WatchLog();
  private final CountDownLatch synced = new CountDownLatch(1);
  private final ScheduledExecutorService publisher =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "headroom-publisher"));
  private volatile Published published =
      new Published(new Status(false, Duration.ZERO, List.of(), 0), System.nanoTime());

  private ClusterWatch(
      LiveCluster cluster, MirrorFeed feed, VersionChoice choice, Set<String> unread) {
    this.feed = feed;
    this.version = new VersionPoll(cluster.api(), feed);
    List<Kind> kinds =
        Kinds.ALL.stream()
            .map(kind -> unread.isEmpty() ? kind : bare(kind))
            .filter(kind -> !kind.plural().isEmpty() && !kind.group().equals(METRICS_GROUP))
            .filter(kind -> !unread.contains(kind.name()))
            .filter(kind -> unread.isEmpty() || !Kinds.CUSTOM.contains(kind))
            .toList();
    this.reflectors = Reflector.of(cluster.api(), PluginKinds.added(kinds, choice.kept()), feed);
  }

  private static Kind bare(Kind kind) {
    return Controllers.BARE.stream()
        .filter(each -> each.name().equals(kind.name()))
        .findFirst()
        .orElse(kind);
  }

  /** Starts to watch, and returns at once. The mirror should be empty, and have no other writer. */
  public static ClusterWatch start(LiveCluster cluster, ClusterMirror mirror) {
    return start(cluster, mirror, VersionChoice.DETECTED);
  }

  /** As {@link #start(LiveCluster, ClusterMirror)}, but follows a chosen version or gates. */
  public static ClusterWatch start(
      LiveCluster cluster, ClusterMirror mirror, VersionChoice choice) {
    return start(cluster, mirror, choice, UNREAD);
  }

  /**
   * As {@link #start}, but feeds every question. It also watches DaemonSets, HPAs,
   * PodDisruptionBudgets, RuntimeClasses and the custom kinds that files are read for, such as
   * PodGroups, and keeps the controllers' templates and strategies. The account needs the rights to
   * them.
   */
  public static ClusterWatch startWithAllKinds(LiveCluster cluster, ClusterMirror mirror) {
    return startWithAllKinds(cluster, mirror, VersionChoice.DETECTED);
  }

  /** As {@link #startWithAllKinds(LiveCluster, ClusterMirror)}, with a chosen version or gates. */
  public static ClusterWatch startWithAllKinds(
      LiveCluster cluster, ClusterMirror mirror, VersionChoice choice) {
    return start(cluster, mirror, choice, Set.of());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  private static ClusterWatch start(
      LiveCluster cluster, ClusterMirror mirror, VersionChoice choice, Set<String> unread) {
    ClusterWatch watch =
        new ClusterWatch(
            cluster, new MirrorFeed(mirror, choice.detection(), unread.isEmpty()), choice, unread);
    watch.publisher.scheduleWithFixedDelay(
        watch::publish, 0, PUBLISH_MILLIS, TimeUnit.MILLISECONDS);
    return watch;
  }

  /** Waits until the whole cluster has been published, and returns whether that was in time. */
  public boolean awaitSync(Duration timeout) throws InterruptedException {
    return synced.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
  }

  /** Returns how things stand. O(1), and it never waits. A closed watch is not current. */
  public Status status() {
    Published last = published;
    Status then = last.status();
    // Should publishing fail or stall, the state ages whatever the server sends.
    Duration since = Duration.ofNanos(System.nanoTime() - last.nanos());
    return new Status(
        then.current() && since.compareTo(Contact.STALE) < 0 && !publisher.isShutdown(),
        then.age().plus(since),
        then.refusedKinds(),
        then.undecodableObjects());
  }

  private synchronized void publish() {
    if (publisher.isShutdown()) {
      return;
    }
    // Taken first, so that they speak of no change that the publication lacks.
    Map<Kind, Contact.Report> reports = new LinkedHashMap<>();
    reflectors.forEach(each -> reports.put(each.kind(), each.report()));
    long now = System.nanoTime();
    // A server that is starting refuses everything, so only one that has given the nodes is
    // believed when it refuses another kind.
    boolean serving = requireNonNull(reports.get(Kinds.NODE)).state() != State.STARTING;
    reflectors.stream()
        .filter(each -> serving || Lists.isRequired(each.kind()))
        .forEach(Reflector::start);
    if (serving) {
      version.start();
    }
    log.changes(reports);
    Status status = sumUp(reports);
    if (status.current() || synced.getCount() == 0) {
      try {
        feed.publish();
        published = new Published(status, now);
        synced.countDown();
      } catch (RuntimeException e) {
        log.cannotPublish(e);
        Status last = published.status();
        published =
            new Published(
                new Status(false, last.age(), last.refusedKinds(), last.undecodableObjects()),
                published.nanos());
      }
    }
  }

  private Status sumUp(Map<Kind, Contact.Report> reports) {
    return new Status(
        version.hasAsked()
            && reports.values().stream()
                .allMatch(each -> each.state() == State.CURRENT || each.state() == State.EXCUSED),
        reports.values().stream()
            .map(Contact.Report::age)
            .max(Comparator.naturalOrder())
            .orElseThrow(),
        reports.entrySet().stream()
            .filter(each -> each.getValue().state() == State.EXCUSED)
            .map(each -> each.getKey().plural())
            .distinct()
            .toList(),
        reflectors.stream().mapToInt(Reflector::undecodable).sum());
  }

  /** Stops watching. The mirror keeps its last state, and the cluster stays open. */
  @Override
  public synchronized void close() {
    publisher.shutdownNow();
    reflectors.forEach(Reflector::stop);
    version.stop();
  }
}
