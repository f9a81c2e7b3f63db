package dev.headroom.devices.internal.pools;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.ResourceClaim;
import dev.headroom.snapshot.internal.index.ClusterIndex;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which devices are in use, and where each claim is allocated. It follows from the claims among the
 * objects and from the pods in the snapshot alone, so it needs no history.
 */
public final class DeviceUsage implements ClusterIndex {
  /** Compares claims by the identity of their list, which is the same while none changes. */
  private static final class Of implements Key<DeviceUsage> {
    final Catalog catalog;
    final ClusterObjects objects;
    final List<ResourceClaim> claims;

    Of(ClusterObjects objects) {
      this.catalog = Catalog.of(objects);
      this.objects = objects;
      this.claims = objects.list(ResourceClaim.class);
    }

    @Override
    public DeviceUsage create() {
      return new DeviceUsage(catalog, objects);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
      return other instanceof Of that && catalog == that.catalog && claims == that.claims;
    }

    @Override
    public int hashCode() {
      return 31 * catalog.hashCode() + System.identityHashCode(claims);
    }
  }

  private record ClaimId(String namespace, String name) {}

  /** An allocation, the node from which its devices were found, and its number of users. */
  private static final class Holding {
    final ResourceClaim.Allocation allocation;
    final @Nullable NodeState node;
    int users;

    Holding(ResourceClaim.Allocation allocation, @Nullable NodeState node) {
      this.allocation = allocation;
      this.node = node;
    }
  }

  private final Catalog catalog;
  private final ClusterObjects objects;
  private final @Nullable PoolUse[] listed;
  private final FreeCounts freeCounts = new FreeCounts();
  private final Map<String, Map<Pool, PoolUse>> carried = new HashMap<>();

  /** A claim has several only if a pod that had left is forced back. */
  private final Map<ClaimId, List<Holding>> holdings = new HashMap<>();

  private DeviceUsage(Catalog catalog, ClusterObjects objects) {
    this.catalog = catalog;
    this.objects = objects;
    this.listed = new PoolUse[catalog.poolCount()];
    for (ResourceClaim claim : objects.list(ResourceClaim.class)) {
      if (claim.allocation() != null && !claim.freedWithPods()) {
        hold(
            new ClaimId(claim.namespace(), claim.name()),
            claim.allocation(),
            null,
            Math.max(1, claim.reservedFor().size()));
      }
    }
  }

  /** O(1), but O(pods + claims) when a snapshot is first asked. */
  public static DeviceUsage of(Indexes cluster) {
    return cluster.index(new Of(cluster.objects()));
  }

  public Catalog catalog() {
    return catalog;
  }

  public FreeCounts freeCounts() {
    return freeCounts;
  }

  /** Returns the use of a pool that a node reaches. */
  public PoolUse of(Pool pool, @Nullable NodeState node) {
    if (pool.number == Pool.CARRIED) {
      return carried
          .computeIfAbsent(requireNonNull(node).name(), unused -> new HashMap<>(2))
          .computeIfAbsent(pool, PoolUse::new);
    }
    PoolUse use = listed[pool.number];
    if (use == null) {
      use = new PoolUse(pool);
      listed[pool.number] = use;
    }
    return use;
  }

  /** Returns a claim's devices as things stand, or null if it has none. */
  public ResourceClaim.@Nullable Allocation allocationOf(ResourceClaim claim) {
    List<Holding> held = holdings.get(new ClaimId(claim.namespace(), claim.name()));
    return held == null ? null : held.get(0).allocation;
  }

  public int usersOf(ResourceClaim claim) {
    List<Holding> held = holdings.get(new ClaimId(claim.namespace(), claim.name()));
    return held == null ? 0 : held.get(0).users;
  }

  @Override
  public void nodeChanged(NodeState node, int sign) {
    freeCounts.forget(node.slot());
    if (sign < 0) {
      forgetIfIdle(node);
    }
  }

  private void forgetIfIdle(NodeState node) {
    carried.computeIfPresent(
        node.name(),
        (name, uses) -> uses.values().stream().allMatch(PoolUse::isIdle) ? null : uses);
  }

  @Override
  public void runChanged(NodeState node, PodRun run, int sign) {
    Pod pod = run.pod();
    PodResourceClaims claims = pod.spec().trait(PodResourceClaims.class);
    if (claims != null && run.isNamed() && !pod.nodeName().isEmpty()) {
      for (String name : claims.claimNames()) {
        ResourceClaim claim = objects.find(ResourceClaim.class, pod.namespace(), name).orElse(null);
        if (claim != null && claim.allocation() != null && claim.freedWithPods()) {
          hold(new ClaimId(pod.namespace(), name), claim.allocation(), node, sign);
        }
      }
    }
    for (int i = 0; i < run.assumed().size(); i++) {
      if (run.assumed().get(i) instanceof Reservation reservation) {
        change(reservation.own(), node, sign);
        reservation
            .shared()
            .forEach(
                (name, allocation) ->
                    hold(new ClaimId(pod.namespace(), name), allocation, node, sign * run.count()));
        forgetIfIdle(node);
      }
    }
  }

  private void hold(
      ClaimId claim, ResourceClaim.Allocation allocation, @Nullable NodeState node, int users) {
    List<Holding> all = holdings.computeIfAbsent(claim, unused -> new ArrayList<>(1));
    Holding held = null;
    for (Holding each : all) {
      held = each.allocation.equals(allocation) ? each : held;
    }
    if (held == null) {
      held = new Holding(allocation, node);
      all.add(held);
      change(allocation.results(), node, 1);
    }
    held.users += users;
    if (held.users == 0) {
      change(allocation.results(), held.node, -1);
      all.remove(held);
      holdings.remove(claim, List.of());
    }
  }

  private void change(List<ResourceClaim.Result> results, @Nullable NodeState node, int sign) {
    for (ResourceClaim.Result result : results) {
      Pool pool = result.adminAccess() ? null : catalog.poolOf(result, node);
      int index = pool == null ? -1 : pool.indexOf(result.device());
      if (pool != null && index >= 0) {
        of(pool, node).change(index, result.share(), sign);
        if (node != null && pool.belongsTo(node.name())) {
          freeCounts.forget(node.slot());
        } else {
          freeCounts.forgetAll();
        }
      }
    }
  }
}
