package dev.headroom.estimator.fleet;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.predicates.PredicateChecker;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A cluster's state, kept current by changes while any number of threads ask questions of it.
 *
 * <p>Changes may come in any order: a pod may precede its node. They stay unseen until {@link
 * #publish}, and a question sees one published state throughout. Thread-safe; questions never wait
 * for changes. A change costs O(pods on the node), its publication included.
 */
public final class ClusterMirror {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterMirror.class);

  private final ChangeLog log = new ChangeLog();
  private final MirroredLoad load = new MirroredLoad();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  /** Makes the mirror of an empty cluster. */
  public ClusterMirror() {}

  /** Returns a mirror in which a cluster is published. O(nodes + pods). */
  public static ClusterMirror of(Cluster cluster) {
    ClusterMirror mirror = new ClusterMirror();
    mirror.setObjects(Quotas.withUsage(cluster).objects());
    cluster.nodes().forEach(mirror::put);
    cluster.pods().forEach(mirror::put);
    mirror.publish();
    return mirror;
  }

  /** Adds or replaces a node. */
  public synchronized void put(Node node) {
    load.podsChanged(node.name());
    log.apply(state -> state.put(node));
  }

  /** Adds or replaces a pod, or forgets it if it has finished. */
  public synchronized void put(Pod pod) {
    noteLeaving(pod.namespace(), pod.name());
    load.podsChanged(pod.nodeName());
    log.apply(state -> state.put(pod));
  }

  /** Replaces everything but nodes and pods. O(1), or O(load reports) if one has changed. */
  public synchronized void setObjects(ClusterObjects objects) {
    load.setObjects(objects);
    updateObjects();
  }

  /** Removes a node, if it is there. Its pods count again should it return. */
  public synchronized void removeNode(String name) {
    load.podsChanged(name);
    log.apply(state -> state.removeNode(name));
  }

  /** Removes a pod, if it is there. */
  public synchronized void removePod(String namespace, String name) {
    noteLeaving(namespace, name);
    log.apply(state -> state.removePod(namespace, name));
  }

  private void noteLeaving(String namespace, String name) {
    if (load.hasReports()) {
      log.latest()
          .snapshot()
          .nodeOf(namespace, name)
          .ifPresent(node -> load.podsChanged(node.name()));
    }
  }

  private void updateObjects() {
    ClusterObjects objects = load.changedAmong(log.latest().snapshot());
    if (objects != null) {
      log.latest().snapshot().setObjects(objects);
    }
  }

  /**
   * Shows the changes so far to the questions that follow and, if there were any, runs the
   * listeners. Amortized O(changes).
   */
  public void publish() {
    synchronized (this) {
      updateObjects();
      if (!log.publish()) {
        return;
      }
    }
    for (Runnable listener : listeners) {
      try {
        listener.run();
      } catch (RuntimeException e) {
        LOG.warn("a listener of the cluster's mirror failed", e);
      }
    }
  }

  /**
   * Runs a listener after each publication that has changes. It runs on the publishing thread, and
   * holds up later changes, so it should only wake a thread of your own. What it throws is logged.
   */
  public void addListener(Runnable listener) {
    listeners.add(listener);
  }

  /** Stops running a listener, but for a publication that is under way. */
  public void removeListener(Runnable listener) {
    listeners.remove(listener);
  }

  /**
   * Returns the published state, with its pending pods, for any question under a checker's plugins.
   * It is the caller's own to keep and change, and no later change reaches it. O(nodes + pending
   * pods).
   */
  public Headroom branch(PredicateChecker checker) {
    MirrorState copy = log.copy();
    return Headroom.of(copy.snapshot(), copy.pending(), checker);
  }

  /**
   * Returns the published state's pending pods, by namespace and name. To ask about them, take them
   * from a {@link #branch}, in which none can have been bound meanwhile. O(pending pods + changes).
   */
  public List<Pod> pendingPods() {
    return log.ask(MirrorState::pending);
  }

  /** Sums up the published state, without grades. O(nodes). */
  public ResourceSummary summary() {
    return log.ask(state -> ResourceSummary.of(state.snapshot(), state.pending()));
  }

  /** Returns the published state's objects other than nodes and pods. O(1). */
  public ClusterObjects objects() {
    return log.objects();
  }

  <T> T ask(Function<MirrorState, T> question) {
    return log.ask(question);
  }
}
