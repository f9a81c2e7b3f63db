package dev.headroom.devices.internal.pools;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.MapMaker;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DeviceClaim;
import dev.headroom.core.DeviceClass;
import dev.headroom.core.DeviceTaintRule;
import dev.headroom.core.Features;
import dev.headroom.core.Node;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceSlice;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's devices by pool and by node, and what each kind of request makes of them. Mirrors
 * {@code structured/internal/incubating/pools_incubating.go}. It depends on no pod, so all the
 * snapshots that have the same slices share one. Thread-safe.
 */
public final class Catalog {
  private static final int MAX_FILTERS = 256;

  /** By the identity of the list, which a cluster's objects keep while no slice changes. */
  private static final Map<List<ResourceSlice>, Map<Setting, Catalog>> KEPT =
      new MapMaker().weakKeys().makeMap();

  private record Setting(Features features, List<DeviceTaintRule> rules) {}

  private record PoolId(String driver, String name) {}

  private record Reached(List<Span> spans) {}

  private final Gates gates;
  private final List<DeviceTaintRule> rules;
  private final Map<PoolId, Pool> pools = new HashMap<>();
  private final Map<String, List<Span>> byNode = new HashMap<>();
  private final List<Span> networked = new ArrayList<>();
  private final Map<List<ResourceSlice>, List<Span>> carried = new MapMaker().weakKeys().makeMap();
  private final Cache<DeviceFilter.Key, DeviceFilter> filters =
      CacheBuilder.newBuilder().maximumSize(MAX_FILTERS).build();
  private final boolean faulty;
  private final boolean invalid;

  /** Keys what nodes remember, without keeping the catalog alive. */
  private final Object identity = new Object();

  private Catalog(List<ResourceSlice> slices, Setting setting) {
    this.gates = Gates.of(setting.features());
    this.rules = setting.rules();
    for (List<ResourceSlice> newest : newestByPool(slices)) {
      Pool pool = new Pool(pools.size(), newest, gates);
      pools.put(new PoolId(pool.driver(), pool.name()), pool);
    }
    for (Span span : spansOf(pools.values().stream())) {
      String node = span.reach().nodeName();
      (node.isEmpty() ? networked : byNode.computeIfAbsent(node, unused -> new ArrayList<>(2)))
          .add(span);
    }
    this.invalid = !pools.values().stream().allMatch(Pool::isValid);
    this.faulty = invalid || !pools.values().stream().allMatch(Pool::isComplete);
  }

  /** O(1), but O(devices) for slices that are new. */
  public static Catalog of(ClusterObjects objects) {
    List<ResourceSlice> slices = objects.list(ResourceSlice.class);
    return KEPT.computeIfAbsent(slices, unused -> new ConcurrentHashMap<>(2))
        .computeIfAbsent(
            new Setting(Features.of(objects), objects.list(DeviceTaintRule.class)),
            setting -> new Catalog(slices, setting));
  }

  private Collection<List<ResourceSlice>> newestByPool(List<ResourceSlice> slices) {
    Map<PoolId, List<ResourceSlice>> newest = new LinkedHashMap<>();
    for (ResourceSlice slice : slices) {
      if (gates.partitions() || (slice.reach() != null && slice.counters().isEmpty())) {
        List<ResourceSlice> known =
            newest.computeIfAbsent(
                new PoolId(slice.driver(), slice.pool()), unused -> new ArrayList<>(1));
        if (!known.isEmpty() && known.get(0).generation() < slice.generation()) {
          known.clear();
        }
        if (known.isEmpty() || known.get(0).generation() == slice.generation()) {
          known.add(slice);
        }
      }
    }
    return newest.values();
  }

  private static List<Span> spansOf(Stream<Pool> pools) {
    return pools.sorted(Pool.ORDER).flatMap(pool -> pool.spans().stream()).toList();
  }

  public Gates gates() {
    return gates;
  }

  /** Returns whether some pool is incomplete or invalid. */
  public boolean hasFaultyPool() {
    return faulty;
  }

  public boolean hasInvalidPool() {
    return invalid;
  }

  List<DeviceTaintRule> rules() {
    return rules;
  }

  int poolCount() {
    return pools.size();
  }

  Collection<List<Span>> localSpans() {
    return byNode.values();
  }

  List<Span> networkedSpans() {
    return networked;
  }

  /** Returns the devices that a node reaches, in the order in which they are tried. */
  public List<Span> reachedBy(NodeState node) {
    return node.memo(identity, Reached.class, state -> new Reached(gather(state.node()))).spans();
  }

  private List<Span> gather(Node node) {
    List<Span> local = byNode.getOrDefault(node.name(), List.of());
    List<Span> others = new ArrayList<>();
    for (Span span : networked) {
      if (span.reach().includes(node)) {
        others.add(span);
      }
    }
    for (Span span : carriedBy(node)) {
      if (local.stream().noneMatch(own -> own.pool().driver().equals(span.pool().driver()))) {
        others.add(span);
      }
    }
    if (others.isEmpty()) {
      return local;
    }
    others.addAll(local);
    others.sort(Comparator.comparing(Span::pool, Pool.ORDER).thenComparingInt(Span::first));
    return others;
  }

  private List<Span> carriedBy(Node node) {
    List<ResourceSlice> slices = node.resourceSlices();
    Set<String> recorded = new HashSet<>();
    boolean copied = false;
    for (ResourceSlice slice : slices) {
      if (slice.nodeName().equals(node.name())) {
        recorded.add(slice.driver());
      } else {
        copied = true;
      }
    }
    if (!copied) {
      return List.of();
    }
    List<Span> all =
        carried.computeIfAbsent(
            slices,
            unused ->
                spansOf(
                    newestByPool(slices).stream()
                        .map(newest -> new Pool(Pool.CARRIED, newest, gates))));
    return recorded.isEmpty()
        ? all
        : all.stream().filter(span -> !recorded.contains(span.pool().driver())).toList();
  }

  /** Returns the pool of an allocated device, or null if it is gone. */
  @Nullable Pool poolOf(ResourceClaim.Result result, @Nullable NodeState node) {
    Pool listed = pools.get(new PoolId(result.driver(), result.pool()));
    if (listed != null || node == null) {
      return listed;
    }
    for (Span span : reachedBy(node)) {
      if (span.pool().name().equals(result.pool())
          && span.pool().driver().equals(result.driver())) {
        return span.pool();
      }
    }
    return null;
  }

  public DeviceFilter filter(DeviceClass deviceClass, DeviceClaim.Alternative asked) {
    DeviceFilter.Key key =
        new DeviceFilter.Key(
            deviceClass.selectors(), asked.selectors(), asked.tolerations(), asked.capacity());
    return filters.asMap().computeIfAbsent(key, unused -> new DeviceFilter(key, this));
  }
}
