package dev.headroom.kubernetes.internal.live;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Controller;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.Features;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceSlice;
import dev.headroom.core.Revision;
import dev.headroom.core.StorageClass;
import dev.headroom.kubernetes.internal.collect.Joins;
import dev.headroom.kubernetes.internal.decode.devices.DeviceJoins;
import dev.headroom.kubernetes.internal.decode.policy.BudgetRule;
import dev.headroom.kubernetes.internal.decode.policy.LimitRange;
import dev.headroom.kubernetes.internal.decode.policy.NamespacePolicy;
import dev.headroom.kubernetes.internal.decode.policy.PodsByLabel;
import dev.headroom.kubernetes.internal.decode.policy.PriorityClass;
import dev.headroom.kubernetes.internal.decode.policy.RuntimeClass;
import dev.headroom.kubernetes.internal.decode.storage.Csi;
import dev.headroom.kubernetes.internal.decode.workloads.ControllerManifest;
import dev.headroom.kubernetes.internal.decode.workloads.Controllers.DaemonManifest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.eclipse.collections.api.multimap.set.MutableSetMultimap;
import org.eclipse.collections.impl.factory.Multimaps;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Joins} of the objects other than nodes and pods, kept up change by change. A change
 * marks what depends on it as stale, and only that is joined again. Not thread-safe.
 */
final class LiveJoins {
  /** The classes that are read only to be replaced by another. */
  private static final Map<Class<?>, Class<? extends ClusterObject>> BECOMES =
      Map.of(
          DaemonManifest.class,
          DaemonSet.class,
          ControllerManifest.class,
          Controller.class,
          BudgetRule.class,
          DisruptionBudget.class);

  /** The classes under which every template is admitted. */
  private static final Set<Class<?>> ADMITTING =
      Set.of(Features.class, PriorityClass.class, RuntimeClass.class, StorageClass.class);

  private record Key(Class<? extends ClusterObject> type, String namespace, String name) {
    Key(ClusterObject object) {
      this(object.getClass(), object.namespace(), object.name());
    }

    Key joined() {
      return new Key(BECOMES.getOrDefault(type, type), namespace, name);
    }

    @Nullable ClusterObject in(ClusterObjects objects) {
      return objects.find(type, namespace, name).orElse(null);
    }
  }

  private final Function<String, Collection<Pod>> podsOfNamespace;
  private final Predicate<String> hasNode;
  private final ClusterObjects.Builder reading = ClusterObjects.NONE.toBuilder();
  private ClusterObjects read = ClusterObjects.NONE;
  private ClusterObjects joined = ClusterObjects.NONE;

  /** The versions of objects that have come or gone since the last join. */
  private final List<ClusterObject> changed = new ArrayList<>();

  /** Made anew after each join, since clearing a table that once was large takes as long. */
  private Set<Key> stale = new LinkedHashSet<>();

  private final MutableSetMultimap<Key, Revision> revisionsByDeployment =
      Multimaps.mutable.set.empty();
  private final MutableSetMultimap<List<String>, ResourceSlice> slicesByPool =
      Multimaps.mutable.set.empty();
  private final MutableSetMultimap<String, ResourceSlice> slicesByNode =
      Multimaps.mutable.set.empty();
  private final MutableSetMultimap<Key, Pod> usersByClaim = Multimaps.mutable.set.empty();
  private final MutableSetMultimap<String, Pod> usersByNode = Multimaps.mutable.set.empty();

  /**
   * What a join has done.
   *
   * @param changed the versions of objects that came or went
   * @param nodes those into which one of them is folded
   */
  record Outcome(List<ClusterObject> changed, Set<String> nodes) {
    boolean touches(Class<?> type) {
      return changed.stream().anyMatch(type::isInstance);
    }
  }

  LiveJoins(Function<String, Collection<Pod>> podsOfNamespace, Predicate<String> hasNode) {
    this.podsOfNamespace = podsOfNamespace;
    this.hasNode = hasNode;
  }

  /** Returns the objects as of the last join. */
  ClusterObjects joined() {
    return joined;
  }

  /** Applies the change of one manifest, from the objects that it was to those that it is. */
  void replace(List<ClusterObject> before, List<ClusterObject> after) {
    before.stream().filter(each -> !after.contains(each)).forEach(each -> note(each, false));
    after.stream().filter(each -> !before.contains(each)).forEach(each -> note(each, true));
  }

  private void note(ClusterObject object, boolean present) {
    changed.add(object);
    if (present) {
      reading.add(object);
    } else {
      reading.remove(object.getClass(), object.namespace(), object.name());
    }
    if (object instanceof Revision revision) {
      file(revisionsByDeployment, deploymentOf(revision), revision, present);
    } else if (object instanceof ResourceSlice slice) {
      file(slicesByPool, poolOf(slice), slice, present);
      file(slicesByNode, slice.nodeName(), slice, present);
    }
  }

  /** Tells of a version of a pod that has come or gone. */
  void note(Pod pod, boolean present) {
    markAll(read.list(BudgetRule.class, pod.namespace()));
    for (Key claim : claimsOf(pod)) {
      file(usersByClaim, claim, pod, present);
      file(usersByNode, pod.nodeName(), pod, present);
      stale.add(claim);
    }
  }

  /** A pod whose node is missing does not keep its claims allocated by itself. */
  void noteComingOrGoing(String node) {
    usersByNode.get(node).forEach(pod -> stale.addAll(claimsOf(pod)));
  }

  private static <K, V> void file(MutableSetMultimap<K, V> index, K key, V value, boolean present) {
    if (present) {
      index.put(key, value);
    } else {
      index.remove(key, value);
    }
  }

  Outcome join() {
    if (changed.isEmpty() && stale.isEmpty()) {
      return new Outcome(List.of(), Set.of());
    }
    read = reading.build();
    Outcome outcome = new Outcome(List.copyOf(changed), new HashSet<>());
    if (ADMITTING.stream().anyMatch(outcome::touches)) {
      markAll(read.list(ControllerManifest.class));
      markAll(read.list(DaemonManifest.class));
    }
    for (ClusterObject object : changed) {
      markDependents(object);
      Optional.ofNullable(Csi.nodeOf(object)).ifPresent(outcome.nodes()::add);
    }
    ClusterObjects.Builder next = joined.toBuilder();
    boolean differs = joinStale(next);
    differs |= joinSlices(next, outcome.nodes());
    if (differs) {
      joined = next.build();
    }
    changed.clear();
    return outcome;
  }

  private void markDependents(ClusterObject object) {
    stale.add(new Key(object));
    markAll(Csi.classesOf(object, read));
    if (object instanceof Revision revision) {
      Optional.ofNullable(deploymentOf(revision).in(read)).map(Key::new).ifPresent(stale::add);
    } else if (object instanceof LimitRange) {
      markTemplates(object.namespace());
    } else if (object instanceof NamespacePolicy) {
      markTemplates(object.name());
    }
  }

  private void markTemplates(String namespace) {
    markAll(read.list(ControllerManifest.class, namespace));
    markAll(read.list(DaemonManifest.class, namespace));
  }

  private void markAll(List<? extends ClusterObject> objects) {
    objects.forEach(object -> stale.add(new Key(object)));
  }

  /** What comes out the same is left alone, so that the indexes built on its class stay valid. */
  private boolean joinStale(ClusterObjects.Builder next) {
    Map<String, PodsByLabel> pods = new HashMap<>();
    // A budget that gains a status goes as one class and comes as another, under one joined key.
    Map<Key, Optional<ClusterObject>> results = new HashMap<>();
    for (Key key : stale) {
      Optional<ClusterObject> result =
          Optional.ofNullable(key.in(read)).map(object -> joined(object, pods));
      results.merge(key.joined(), result, (one, other) -> one.or(() -> other));
    }
    stale = new LinkedHashSet<>();
    results
        .entrySet()
        .removeIf(each -> each.getValue().equals(Optional.ofNullable(each.getKey().in(joined))));
    results.forEach(
        (key, result) ->
            result.ifPresentOrElse(
                next::add, () -> next.remove(key.type(), key.namespace(), key.name())));
    return !results.isEmpty();
  }

  private ClusterObject joined(ClusterObject object, Map<String, PodsByLabel> pods) {
    if (object instanceof StorageClass own) {
      return Csi.joined(own, read);
    } else if (object instanceof DaemonManifest manifest) {
      return manifest.joined(read);
    } else if (object instanceof ControllerManifest manifest) {
      return manifest.joined(read, revisionsByDeployment.get(new Key(manifest)));
    } else if (object instanceof BudgetRule rule) {
      return rule.among(
          pods.computeIfAbsent(
              rule.namespace(), each -> new PodsByLabel(podsOfNamespace.apply(each))),
          List.of());
    } else if (object instanceof ResourceClaim claim) {
      return DeviceJoins.claim(
          claim,
          usersByClaim
              .get(new Key(claim))
              .select(pod -> hasNode.test(pod.nodeName()))
              .collect(Pod::name));
    }
    return object;
  }

  /** A slice of a new generation outdates the rest of its pool, on whichever nodes. */
  private boolean joinSlices(ClusterObjects.Builder next, Set<String> changedNodes) {
    Set<String> nodes = new HashSet<>();
    Set<List<String>> pools = new HashSet<>();
    for (ClusterObject object : changed) {
      if (object instanceof ResourceSlice slice) {
        nodes.add(slice.nodeName());
        if (pools.add(poolOf(slice))) {
          slicesByPool.get(poolOf(slice)).forEach(other -> nodes.add(other.nodeName()));
        }
      }
    }
    nodes.remove("");
    List<ResourceSlice> slices =
        nodes.stream()
            .flatMap(node -> slicesByNode.get(node).stream())
            .map(LiveJoins::poolOf)
            .distinct()
            .flatMap(pool -> slicesByPool.get(pool).stream())
            .sorted(Comparator.comparing(ResourceSlice::name))
            .toList();
    DeviceJoins.refile(nodes, slices, next);
    changedNodes.addAll(nodes);
    return !nodes.isEmpty();
  }

  private static Key deploymentOf(Revision revision) {
    return new Key(
        ControllerManifest.class,
        revision.namespace(),
        new Owner(Controller.DEPLOYMENT, revision.deployment()).toString());
  }

  private static List<String> poolOf(ResourceSlice slice) {
    return List.of(slice.driver(), slice.pool());
  }

  private static List<Key> claimsOf(Pod pod) {
    return DeviceJoins.claimNames(pod).stream()
        .map(name -> new Key(ResourceClaim.class, pod.namespace(), name))
        .toList();
  }
}
