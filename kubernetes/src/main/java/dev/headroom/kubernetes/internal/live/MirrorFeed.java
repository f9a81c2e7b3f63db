package dev.headroom.kubernetes.internal.live;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DeviceClass;
import dev.headroom.core.DeviceTaintRule;
import dev.headroom.core.Features;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.RequiredDriver;
import dev.headroom.core.ResourceSlice;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.internal.collect.Detection;
import dev.headroom.kubernetes.internal.collect.Joins;
import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.gangs.Memberships;
import dev.headroom.kubernetes.internal.decode.pods.Gating;
import dev.headroom.kubernetes.internal.decode.policy.PriorityClass;
import dev.headroom.kubernetes.internal.pools.PoolSpec;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.eclipse.collections.api.multimap.set.MutableSetMultimap;
import org.eclipse.collections.impl.factory.Multimaps;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins decoded objects into a mirror. Pods pass straight through; nodes and the rest wait for the
 * next publication, so that a burst of changes is joined once. Thread-safe.
 */
public final class MirrorFeed {
  private static final Logger LOG = LoggerFactory.getLogger(MirrorFeed.class);

  /** The classes, of few objects each, that can have a field whose gate is off. */
  private static final List<Class<?>> GATED =
      List.of(DeviceClass.class, DeviceTaintRule.class, RequiredDriver.class);

  private final ClusterMirror mirror;
  private final Detection detection;
  private final Set<String> said = new HashSet<>();
  private final Map<String, Node> nodes = new HashMap<>();
  private final Set<String> changedNodes = new TreeSet<>();
  private final Map<String, Map<String, Pod>> podsByNamespace = new HashMap<>();
  private final LiveJoins joins =
      new LiveJoins(
          each -> podsByNamespace.getOrDefault(each, Map.of()).values(), nodes::containsKey);
  private List<ClusterObject> features = List.of();

  /** A gang, by the name of the object that declares it. */
  private record Gang(String namespace, String name) {}

  private final boolean readsGangs;
  private final MutableSetMultimap<Gang, Pod> members = Multimaps.mutable.set.empty();
  private Set<Gang> changedGangs = new HashSet<>();
  private final Warnings warnings = new Warnings();

  /** Null until the first publication, when the version is known and every pod is joined. */
  private @Nullable Gating gating;

  private int serverMinor;
  private boolean versionUnsettled = true;

  /** Without {@code readsGangs}, a pod that names a group is marked as not simulated. */
  public MirrorFeed(ClusterMirror mirror, Detection detection, boolean readsGangs) {
    this.readsGangs = readsGangs;
    this.mirror = mirror;
    this.detection = detection;
    joins.replace(List.of(), List.of(detection.kept()));
  }

  synchronized void serverRuns(int minor) {
    if (minor > 0 && minor != serverMinor) {
      serverMinor = minor;
      versionUnsettled = true;
    }
  }

  /**
   * Applies an object's new state.
   *
   * @param before what its last state became, other than a node or a pod
   */
  synchronized void put(ObjectDecoder.Result decoded, List<ClusterObject> before) {
    for (Node node : decoded.nodes()) {
      Node old = nodes.put(node.name(), node);
      if (old == null) {
        joins.noteComingOrGoing(node.name());
      }
      if (!node.equals(old)) {
        changedNodes.add(node.name());
      }
    }
    for (Pod pod : decoded.pods()) {
      Map<String, Pod> pods =
          podsByNamespace.computeIfAbsent(pod.namespace(), unused -> new HashMap<>());
      if (!pod.equals(pods.get(pod.name()))) {
        forgetPod(pod.namespace(), pod.name());
        pods.put(pod.name(), pod);
        joins.note(pod, true);
        gangOf(pod).ifPresent(gang -> members.put(gang, pod));
        put(pod);
      }
    }
    joins.replace(before, decoded.objects());
  }

  /** A gang's members are joined together, at the next publication. */
  private void put(Pod pod) {
    Optional<Gang> gang = gangOf(pod);
    if (gang.isPresent()) {
      changedGangs.add(gang.get());
    } else if (gating != null) {
      mirror.put(Memberships.unread(joined(pod)));
    }
  }

  private Pod joined(Pod pod) {
    return Joins.pod(requireNonNull(gating).pod(pod), joins.joined());
  }

  private Optional<Gang> gangOf(Pod pod) {
    return Optional.ofNullable(readsGangs ? Memberships.groupOf(pod) : null)
        .map(name -> new Gang(pod.namespace(), name));
  }

  private void forgetPod(String namespace, String name) {
    Map<String, Pod> pods = podsByNamespace.get(namespace);
    Pod old = pods == null ? null : pods.remove(name);
    if (old != null) {
      joins.note(old, false);
      gangOf(old).filter(gang -> members.remove(gang, old)).ifPresent(changedGangs::add);
    }
  }

  synchronized void remove(Kind kind, String namespace, String name, List<ClusterObject> before) {
    joins.replace(before, List.of());
    if (kind.equals(Kinds.POD)) {
      forgetPod(namespace, name);
      podsByNamespace.remove(namespace, Map.of());
      mirror.removePod(namespace, name);
    } else if (kind.equals(Kinds.NODE)) {
      nodes.remove(name);
      joins.noteComingOrGoing(name);
      changedNodes.add(name);
    }
  }

  /** O(the changes, and what depends on them). */
  public synchronized void publish() {
    if (versionUnsettled || (serverMinor == 0 && !changedNodes.isEmpty())) {
      settleVersion();
    }
    follow(joins.join());
    for (Gang gang : changedGangs) {
      List<Pod> pods = members.get(gang).toSortedListBy(Pod::name).collect(this::joined);
      Memberships.join(pods, joins.joined());
      pods.forEach(mirror::put);
    }
    changedGangs = new HashSet<>();
    for (String name : changedNodes) {
      Node node = nodes.get(name);
      if (node == null) {
        mirror.removeNode(name);
      } else {
        mirror.put(Joins.node(node, joins.joined()));
      }
    }
    changedNodes.clear();
    warnings.drain().forEach(this::warnOnce);
    mirror.publish();
  }

  private void settleVersion() {
    versionUnsettled = false;
    int kubelet = Detection.newestKubelet(nodes.values());
    Features found;
    try {
      found = detection.features(serverMinor, kubelet, warnings);
    } catch (IllegalArgumentException locked) {
      // An upgrade must not end the service.
      warnings.add(locked.getMessage() + "; answers follow that version's default gates");
      found = new Detection(0, Map.of()).features(serverMinor, kubelet, warnings);
    }
    if (!found.equals(Features.of(joins.joined()))) {
      LOG.info("following the scheduler of Kubernetes 1.{}", found.minor());
    }
    joins.replace(features, List.of(found));
    features = List.of(found);
  }

  private void warnOnce(String warning) {
    if (said.add(warning)) {
      LOG.warn("{}", warning);
    }
  }

  /** Passes a join on to the mirror, and to the nodes and pods that depend on it. */
  private void follow(LiveJoins.Outcome outcome) {
    ClusterObjects joined = joins.joined();
    mirror.setObjects(joined);
    boolean otherFeatures = outcome.touches(Features.class);
    if (gating == null || otherFeatures) {
      gating = new Gating(Features.of(joined), warnings);
    }
    if (otherFeatures || GATED.stream().anyMatch(outcome::touches)) {
      gating.check(joined, ClusterObjects.NONE);
    } else if (outcome.touches(ResourceSlice.class)) {
      gating.check(
          ClusterObjects.NONE.toBuilder()
              .addAll(outcome.changed())
              .addAll(joined.list(DeviceClass.class))
              .addAll(joined.list(DeviceTaintRule.class))
              .build(),
          ClusterObjects.NONE);
    }
    changedNodes.addAll(outcome.touches(PoolSpec.class) ? nodes.keySet() : outcome.nodes());
    if (otherFeatures || outcome.touches(PriorityClass.class)) {
      podsByNamespace.values().stream().flatMap(pods -> pods.values().stream()).forEach(this::put);
    }
    outcome.changed().stream()
        .map(object -> new Gang(object.namespace(), object.name()))
        .filter(members::containsKey)
        .forEach(changedGangs::add);
  }
}
