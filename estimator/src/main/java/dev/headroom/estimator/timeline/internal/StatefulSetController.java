package dev.headroom.estimator.timeline.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Controller;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.ReplicaLabels;
import dev.headroom.core.UpdateStrategy;
import dev.headroom.core.Workload;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.timeline.Aftermath;
import dev.headroom.estimator.timeline.internal.Replica.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a StatefulSet's ordinals, and updates them from the highest down. Mirrors {@code
 * pkg/controller/statefulset}.
 */
final class StatefulSetController extends Updater {
  private final UpdateStrategy strategy;
  private final @Nullable Change change;
  private final @Nullable Pod runningTemplate;

  /** Under {@code OnDelete}, the template that its pods take only when they are made anew. */
  private @Nullable Pod deferred;

  private final long first;
  private final int replicas;
  private final NavigableMap<Long, Replica> byOrdinal = new TreeMap<>();

  /** The wanted ordinals without a ready pod, and those whose pod is still to be replaced. */
  private final NavigableSet<Long> unavailable = new TreeSet<>();

  private final NavigableSet<Long> outdated = new TreeSet<>();

  /** Each ordinal's latest pod, whose claims its next one keeps. */
  private final Map<Long, Replica> latest = new HashMap<>();

  private final Set<Replica> updated = new HashSet<>();

  private StatefulSetController(
      Timeline timeline,
      Controller wanted,
      @Nullable Change change,
      @Nullable Pod runningTemplate,
      long first,
      List<Replica> pods) {
    super(timeline, wanted.namespace(), wanted.id(), pods);
    this.strategy = wanted.strategy();
    this.change = change;
    this.runningTemplate = runningTemplate;
    this.first = first;
    this.replicas = wanted.replicas();
    Predicate<Pod> current = change == null ? pod -> true : currentAmong(pods, change);
    for (Replica replica : pods) {
      long ordinal = ordinal(replica.pod, id);
      byOrdinal.put(ordinal, replica);
      latest.put(ordinal, replica);
      if (current.test(replica.pod)) {
        updated.add(replica);
      } else if (isWanted(ordinal) && isPastPartition(ordinal)) {
        outdated.add(ordinal);
      }
    }
    for (long ordinal = first; isWanted(ordinal); ordinal++) {
      Replica replica = byOrdinal.get(ordinal);
      if (replica == null ? change != null || runningTemplate != null : !replica.isReady()) {
        unavailable.add(ordinal);
      }
    }
  }

  static StatefulSetController applying(Timeline timeline, Change change, List<Replica> pods) {
    Controller running = change.running();
    return new StatefulSetController(
        timeline,
        change.applied(),
        change,
        running == null ? null : running.template(),
        firstOrdinal(change.template()),
        pods.stream().filter(each -> ordinal(each.pod, change.applied().id()) >= 0).toList());
  }

  /** Without the object, the pods give its ordinals, and it is taken to be {@code OrderedReady}. */
  static StatefulSetController unchanged(
      Timeline timeline,
      String namespace,
      Owner id,
      @Nullable Controller running,
      List<Replica> pods) {
    LongSummaryStatistics seen =
        pods.stream().mapToLong(each -> ordinal(each.pod, id)).summaryStatistics();
    Pod template = running == null ? null : running.template();
    long first = template == null ? seen.getMin() : firstOrdinal(template);
    long count = running == null ? seen.getMax() - first + 1 : running.replicas();
    Controller wanted =
        new Controller(
            namespace,
            id,
            LabelSelector.NOTHING,
            (int) Math.min(count, ScaleUpPlanner.MAX_REPLICAS),
            running == null ? UpdateStrategy.defaultOf(id.kind()) : running.strategy(),
            null,
            "");
    StatefulSetController set =
        new StatefulSetController(timeline, wanted, null, template, first, pods);
    if (running != null && template != null && defers(running, template)) {
      set.deferred = new Webhooks(pods, unused -> {}).mutated(template, template);
    }
    return set;
  }

  /**
   * Where the state names no revision, the template's is made from its digest, and tells nothing.
   */
  private static boolean defers(Controller running, Pod template) {
    return running.strategy().type() == UpdateStrategy.Type.ON_DELETE
        && !revision(template).endsWith("-" + running.digest());
  }

  private static String revision(Pod pod) {
    return pod.labels().getOrDefault(Controller.REVISION_HASH, "");
  }

  /** Returns the number at the end of a pod's name, or -1 if the name is not the set's. */
  static long ordinal(Pod pod, Owner set) {
    String name = pod.name();
    int start = set.name().length() + 1;
    boolean numbered =
        name.length() > start
            && name.length() <= start + 10
            && name.startsWith(set.name())
            && name.charAt(start - 1) == '-';
    for (int i = start; numbered && i < name.length(); i++) {
      numbered = name.charAt(i) >= '0' && name.charAt(i) <= '9';
    }
    return numbered ? Long.parseLong(name, start, name.length(), 10) : -1;
  }

  private static long firstOrdinal(Pod template) {
    return Long.parseLong(template.labels().getOrDefault(ReplicaLabels.POD_INDEX, "0"));
  }

  /**
   * Tells the pods that have the applied template already. If none has the running one's revision,
   * although a rolling update would have begun, the state just does not say which that is.
   */
  private static Predicate<Pod> currentAmong(List<Replica> pods, Change change) {
    Controller running = change.running();
    if (running == null || !change.keeps(running)) {
      return pod -> false;
    }
    Pod template = running.template();
    String hash = template == null ? null : template.labels().get(Controller.REVISION_HASH);
    Predicate<Pod> labelled =
        pod ->
            hash == null || hash.equals(pod.labels().getOrDefault(Controller.REVISION_HASH, hash));
    boolean held =
        running.strategy().partition() > 0
            || running.strategy().type() == UpdateStrategy.Type.ON_DELETE;
    return held || pods.stream().anyMatch(each -> labelled.test(each.pod)) ? labelled : pod -> true;
  }

  private boolean isWanted(long ordinal) {
    return ordinal >= first && ordinal - first < replicas;
  }

  private boolean isPastPartition(long ordinal) {
    return ordinal - first >= strategy.partition();
  }

  @Override
  int wanted() {
    return replicas;
  }

  @Override
  boolean isUpdated(Replica replica) {
    return updated.contains(replica);
  }

  @Override
  boolean isFinal(Replica replica) {
    long ordinal = ordinal(replica.pod, id);
    return isWanted(ordinal) && (isUpdated(replica) || !isPastPartition(ordinal));
  }

  @Override
  void changed(Replica replica, State before) {
    super.changed(replica, before);
    long ordinal = ordinal(replica.pod, id);
    if (replica.state == State.GONE) {
      byOrdinal.remove(ordinal);
      outdated.remove(ordinal);
    } else if (before == State.GONE) {
      byOrdinal.put(ordinal, replica);
      latest.put(ordinal, replica);
    }
    if (replica.isReady()) {
      unavailable.remove(ordinal);
    } else if (isWanted(ordinal)) {
      unavailable.add(ordinal);
    }
  }

  @Override
  Optional<Aftermath.Uncreated> owed() {
    return super.owed()
        .or(
            () ->
                unavailable.stream()
                    .filter(ordinal -> !byOrdinal.containsKey(ordinal))
                    .flatMap(ordinal -> Stream.ofNullable(latest.get(ordinal)))
                    .findFirst()
                    .map(
                        lost ->
                            new Aftermath.Uncreated(
                                lost.pod,
                                "its StatefulSet waits for "
                                    + id.name()
                                    + "-"
                                    + unavailable.first()
                                    + " to be ready")));
  }

  @Override
  void reconcile() {
    if (createMissing()
        && deleteSurplus()
        && strategy.type() == UpdateStrategy.Type.ROLLING_UPDATE) {
      // It waits only for the pods above the next one to replace.
      if (!outdated.isEmpty() && unavailable.higher(outdated.last()) == null) {
        timeline.delete(requireNonNull(byOrdinal.get(outdated.last())));
      }
    }
  }

  /** Returns whether it may go on. */
  private boolean createMissing() {
    for (Long ordinal = unavailable.ceiling(first);
        ordinal != null;
        ordinal = unavailable.higher(ordinal)) {
      if ((!byOrdinal.containsKey(ordinal) && !create(ordinal)) || strategy.ordered()) {
        return false;
      }
    }
    return true;
  }

  private boolean create(long ordinal) {
    Replica before = latest.get(ordinal);
    boolean renews =
        change != null && (isPastPartition(ordinal) || (before == null && runningTemplate == null));
    Pod pod =
        change != null && renews
            ? numbered(change.template(), ordinal)
            : before != null
                ? successor(before, ordinal)
                : numbered(requireNonNull(runningTemplate), ordinal);
    // A pod of another owner that has the name keeps the controller from making its own.
    Replica replica =
        timeline.roster(namespace).find(pod.name()) == null ? timeline.create(this, pod, "") : null;
    if (replica != null
        && (renews
            || (before != null
                ? isUpdated(before)
                : change == null || change.keeps(change.running())))) {
      updated.add(replica);
    }
    return replica != null;
  }

  private Pod successor(Replica before, long ordinal) {
    if (deferred == null || revision(deferred).equals(revision(before.pod))) {
      return replacementOf(before);
    }
    timeline.warn(
        "StatefulSet %s/%s updates on delete, so its pods come back with its newer template"
            .formatted(namespace, id.name()));
    timeline.warnAbout(deferred);
    return numbered(deferred, ordinal);
  }

  private Pod numbered(Pod template, long ordinal) {
    Pod pod = new Workload(id.kind(), template, 1).pods(ordinal).get(0);
    String name = id.name() + "-" + ordinal;
    return pod.name().equals(name) ? pod : pod.named(name);
  }

  /** Deletes the pods outside the wanted ordinals, and returns whether it may go on. */
  private boolean deleteSurplus() {
    List<Replica> surplus = new ArrayList<>(byOrdinal.headMap(first).values());
    surplus.addAll(byOrdinal.tailMap(first + replicas).values());
    if (surplus.isEmpty() || change == null) {
      return true;
    }
    if (!strategy.ordered()) {
      surplus.forEach(timeline::delete);
      return true;
    }
    Replica highest = surplus.get(surplus.size() - 1);
    if (highest.isReady() || surplus.stream().filter(each -> !each.isReady()).count() == 1) {
      timeline.delete(highest);
    }
    return false;
  }
}
