package dev.headroom.core;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Deployment, ReplicaSet, StatefulSet or DaemonSet: what it wants, and how it gets there.
 *
 * @param id its kind and name
 * @param replicas how many pods it wants; 0 for a DaemonSet, whose nodes decide
 * @param template the pod that it would make now, as admitted and under the controller's name, as
 *     in a {@link Workload}. Null for a running ReplicaSet, and where the input has none
 * @param digest equal for two controllers whose templates are alike in every field, those that do
 *     not bear on scheduling included; empty if unknown
 */
public record Controller(
    String namespace,
    Owner id,
    LabelSelector selector,
    int replicas,
    UpdateStrategy strategy,
    @Nullable Pod template,
    String digest)
    implements ClusterObject {
  /** A kind. */
  public static final String DEPLOYMENT = "Deployment";

  /** A kind. */
  public static final String REPLICA_SET = "ReplicaSet";

  /** A kind. */
  public static final String STATEFUL_SET = "StatefulSet";

  /** A kind. */
  public static final String DAEMON_SET = "DaemonSet";

  /**
   * The kinds whose ways of replacing pods are known: the four above, and the old
   * ReplicationController.
   */
  public static final Set<String> KINDS =
      Set.of(DEPLOYMENT, REPLICA_SET, STATEFUL_SET, DAEMON_SET, "ReplicationController");

  /** The label that tells the pods of a Deployment's revisions apart. */
  public static final String TEMPLATE_HASH = "pod-template-hash";

  /** The label that tells the pods of a StatefulSet's or a DaemonSet's revisions apart. */
  public static final String REVISION_HASH = "controller-revision-hash";

  /**
   * Checks the count.
   *
   * @throws IllegalArgumentException if it is negative
   */
  public Controller {
    if (replicas < 0) {
      throw new IllegalArgumentException(
          id + ": replicas must not be negative, but is " + replicas);
    }
  }

  /** Returns the controller of a workload, with its kind's default strategy. */
  public static Controller of(Workload workload) {
    Pod template = workload.template();
    Set<String> own = Set.of(TEMPLATE_HASH, REVISION_HASH, "pod-template-generation");
    return new Controller(
        template.namespace(),
        new Owner(workload.kind(), template.name()),
        LabelSelector.of(
            template.labels().only(key -> !own.contains(key) && !ReplicaLabels.KEYS.contains(key))),
        workload.kind().equals(DAEMON_SET) ? 0 : workload.replicas(),
        UpdateStrategy.defaultOf(workload.kind()),
        template,
        "");
  }

  /** Finds a controller by its kind and name. O(1). */
  public static Optional<Controller> find(ClusterObjects objects, String namespace, Owner id) {
    return objects.find(Controller.class, namespace, id.toString());
  }

  /**
   * Returns the workload that a pod belongs to: its ReplicaSet's Deployment, or else its own
   * controller; null for a bare pod. Where the objects do not link a ReplicaSet to a Deployment,
   * its name does. O(1).
   */
  public static @Nullable Owner workloadOf(Pod pod, ClusterObjects objects) {
    Owner owner = pod.controller();
    if (owner == null || !owner.kind().equals(REPLICA_SET)) {
      return owner;
    }
    Optional<Revision> revision = objects.find(Revision.class, pod.namespace(), owner.name());
    if (revision.isPresent()) {
      return new Owner(DEPLOYMENT, revision.get().deployment());
    }
    String name = owner.name();
    String hash = pod.labels().get(TEMPLATE_HASH);
    if (hash != null && name.endsWith("-" + hash)) {
      return new Owner(DEPLOYMENT, name.substring(0, name.length() - hash.length() - 1));
    }
    return Stream.of(name, name.substring(0, Math.max(0, name.lastIndexOf('-'))))
        .flatMap(each -> find(objects, pod.namespace(), new Owner(DEPLOYMENT, each)).stream())
        .filter(deployment -> deployment.selector.matches(pod.labels()))
        .map(Controller::id)
        .findFirst()
        .orElse(owner);
  }

  /** Returns {@code Kind/name}. */
  @Override
  public String name() {
    return id.toString();
  }

  /** Returns a copy that wants another number of pods. */
  public Controller withReplicas(int count) {
    return new Controller(namespace, id, selector, count, strategy, template, digest);
  }

  /** Returns a copy with another strategy. */
  public Controller withStrategy(UpdateStrategy other) {
    return new Controller(namespace, id, selector, replicas, other, template, digest);
  }

  /** Returns a copy with another template and digest. */
  public Controller withTemplate(@Nullable Pod pod, String itsDigest) {
    return new Controller(namespace, id, selector, replicas, strategy, pod, itsDigest);
  }
}
