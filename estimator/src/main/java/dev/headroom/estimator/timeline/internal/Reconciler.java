package dev.headroom.estimator.timeline.internal;

import dev.headroom.core.Controller;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.QueueQuota;
import dev.headroom.core.Workload;
import dev.headroom.estimator.quota.QuotaLimit;
import dev.headroom.estimator.quota.Quotas;
import dev.headroom.estimator.timeline.Aftermath;
import dev.headroom.estimator.timeline.internal.Replica.State;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The controller of one workload. It acts whenever one of its pods has changed. */
abstract class Reconciler {
  /** A pod that was never created. */
  record Refused(Pod pod, QuotaLimit quota) {}

  final Timeline timeline;
  final String namespace;
  final Owner id;

  /** Its pods that are not gone. */
  final Set<Replica> members = new LinkedHashSet<>();

  /** Set if a quota refused its latest pod. */
  @Nullable Refused refused;

  int active;
  int available;
  int fewestAvailable;
  int peak;

  /** In how many steps it has created or deleted pods. */
  int steps;

  final ProgressLog progress = new ProgressLog();

  private final int activeAtFirst;
  private long latestStep;

  /** Takes over some pods. */
  Reconciler(Timeline timeline, String namespace, Owner id, List<Replica> pods) {
    this.timeline = timeline;
    this.namespace = namespace;
    this.id = id;
    for (Replica replica : pods) {
      replica.owner = this;
      members.add(replica);
      progress.count(replica, replica.state, 1);
      active += replica.isActive() ? 1 : 0;
      available += replica.isReady() ? 1 : 0;
    }
    activeAtFirst = active;
    peak = active;
    fewestAvailable = available;
  }

  /** Returns the controller of a workload that does not change, and so only replaces its losses. */
  static Reconciler ofRunning(Timeline timeline, String namespace, Owner id, List<Replica> pods) {
    Controller running = Controller.find(timeline.objects(), namespace, id).orElse(null);
    return id.kind().equals(Controller.STATEFUL_SET)
            && pods.stream().allMatch(each -> StatefulSetController.ordinal(each.pod, id) >= 0)
        ? StatefulSetController.unchanged(timeline, namespace, id, running, pods)
        : new Replacer(timeline, namespace, id, running, pods);
  }

  /** Lets go of a pod that it leaves as it is, before the first step. */
  void release(Replica replica) {
    members.remove(replica);
    replica.owner = null;
    progress.count(replica, replica.state, -1);
    active -= replica.isActive() ? 1 : 0;
    available -= replica.isReady() ? 1 : 0;
    peak = active;
    fewestAvailable = available;
  }

  /** Creates and deletes the pods that are due now. */
  abstract void reconcile();

  /** Returns how many pods it wants. */
  abstract int wanted();

  /** Hears of a change to one of its pods. A new one comes from {@code GONE}. */
  void changed(Replica replica, State before) {
    boolean wasActive = before.compareTo(State.READY) <= 0;
    active += (replica.isActive() ? 1 : 0) - (wasActive ? 1 : 0);
    available += (replica.isReady() ? 1 : 0) - (before == State.READY ? 1 : 0);
    peak = Math.max(peak, active);
    fewestAvailable = Math.min(fewestAvailable, available);
    if (before == State.GONE) {
      members.add(replica);
    } else if (replica.state == State.GONE) {
      members.remove(replica);
    }
    if (wasActive != replica.isActive() && latestStep != timeline.step()) {
      latestStep = timeline.step();
      steps++;
      progress.beginStep();
    }
    progress.changed(replica, before);
  }

  /** Returns the next pod that it lacks and does not create, if any. */
  Optional<Aftermath.Uncreated> owed() {
    return Optional.ofNullable(active < wanted() ? refused : null)
        .map(each -> new Aftermath.Uncreated(each.pod(), each.quota().reason()));
  }

  /** Returns the Kueue queue that has no quota for a further pod, if any. */
  Optional<QuotaLimit> queueRefusal(Pod pod) {
    int further = active + 1 - activeAtFirst;
    return pod.spec().trait(QueueQuota.class) == null || further <= 0
        ? Optional.empty()
        : Quotas.limit(
                timeline.simulation.snapshot(), List.of(Workload.of(pod, further)), List.of())
            .filter(limit -> limit.copies() == 0 && !limit.quota().contains("/"));
  }

  /** Returns the replacement of one of its pods. */
  Pod replacementOf(Replica replica) {
    if (replica.serial == 0) {
      timeline.warnAbout(replica.pod);
    }
    return replica.pod.replacement();
  }
}
