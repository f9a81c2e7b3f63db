package dev.headroom.devices.internal.allocation;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.DeviceClaim;
import dev.headroom.core.Resources;
import dev.headroom.devices.internal.allocation.Claim.Option;
import dev.headroom.devices.internal.pools.DeviceFilter;
import dev.headroom.devices.internal.pools.DeviceUsage;
import dev.headroom.devices.internal.pools.FreeCounts;
import dev.headroom.devices.internal.pools.Pool;
import dev.headroom.devices.internal.pools.PoolUse;
import dev.headroom.devices.internal.pools.Span;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Requires that a node can meet all of a pod's claims at once. */
public final class ClaimConstraint extends Constraint implements BulkCounting {
  /**
   * Once this many searches have hit the limit, the rest are cut short, or many nodes would add up.
   */
  private static final int MAX_FULL_SEARCHES = 16;

  private static final int SHORT_SEARCH = 20_000;

  /** Bounds the copies that are allocated one by one on a node, far above any kubelet's pods. */
  private static final int MAX_COPIES = 65_536;

  private static final Copies ENDLESS = new Copies(UNLIMITED, Outcome.MET);

  /** How many copies a node takes in a row, up to those asked for, and what it says to the next. */
  private record Copies(int count, Outcome next) {}

  private final PodDevices devices;
  private final DeviceUsage usage;
  private final boolean settlesSharedClaim;
  private int searchesGivenUp;

  public ClaimConstraint(PodDevices devices) {
    super(joinsNodes(devices) ? Reads.DOMAIN : Reads.ROOM);
    this.devices = devices;
    this.usage = devices.usage();
    this.settlesSharedClaim = devices.settlesSharedClaim();
  }

  private static boolean joinsNodes(PodDevices devices) {
    return devices.sharesClaims()
        || devices.openAnywhere().stream()
            .flatMap(Claim::options)
            .anyMatch(option -> option.filter().summary().joinsNodes());
  }

  /** Returns false if {@link #error} is null for all the nodes whose devices the cluster lists. */
  public boolean mayFail() {
    return devices.openAnywhere().stream().anyMatch(claim -> claim.mayFail(usage.catalog()));
  }

  /** Returns the error in which the search on a node ends, or null. */
  public @Nullable String error(NodeState node) {
    Outcome outcome = allocate(node, 1).next();
    return outcome.fatal() ? outcome.reason() : null;
  }

  @Override
  public boolean accepts(NodeState node) {
    return copies(node, 1).count() > 0;
  }

  @Override
  public List<String> reasons(NodeState node) {
    return List.of(copies(node, 1).next().reason());
  }

  @Override
  public int room(NodeState node) {
    long pods = node.node().allocatable().get(Resources.PODS) - node.podCount();
    return Math.max(
        1,
        copies(
                node,
                devices.settlesSharedClaim() ? 1 : (int) Math.max(1, Math.min(pods, UNLIMITED)))
            .count());
  }

  @Override
  public boolean expires() {
    return settlesSharedClaim;
  }

  @Override
  public boolean seesNominatedPods() {
    return false;
  }

  @Override
  public BulkCounting bulk() {
    return this;
  }

  @Override
  public List<Dimension> dimensions() {
    return devices.dimensions();
  }

  @Override
  public boolean couplesNodes(DeltaState cluster) {
    return reads() == Reads.DOMAIN;
  }

  @Override
  public boolean limit(DeltaState cluster, int[] room) {
    Option simple = simple(devices.sameEverywhere());
    int[] free =
        simple == null ? new int[0] : usage.freeCounts().column(simple.filter(), room.length);
    for (int slot = 0; slot < room.length; slot++) {
      if (room[slot] > 0) {
        if (simple != null && free[slot] == FreeCounts.UNKNOWN) {
          free[slot] = free(simple, requireNonNull(cluster.at(slot)));
        }
        room[slot] =
            Math.min(
                room[slot],
                simple != null && free[slot] >= 0
                    ? free[slot] / simple.count()
                    : copies(requireNonNull(cluster.at(slot)), room[slot]).count());
      }
    }
    return true;
  }

  @Override
  public boolean refusalsAfter(DeltaState cluster, int[] copies, BitSet slots, Refusals into) {
    if (couplesNodes(cluster)) {
      return false;
    }
    Option simple = simple(devices.sameEverywhere());
    int[] free =
        simple == null ? new int[0] : usage.freeCounts().column(simple.filter(), slots.length());
    Map<String, BitSet> byReason = new LinkedHashMap<>();
    for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
      int placed = slot < copies.length ? copies[slot] : 0;
      Copies room =
          simple != null && free[slot] >= 0
              ? new Copies(free[slot] / simple.count(), Outcome.NO_DEVICES)
              : copies(requireNonNull(cluster.at(slot)), Math.max(placed, placed + 1));
      if (room.count() <= placed && !room.next().isMet()) {
        byReason.computeIfAbsent(room.next().reason(), unused -> new BitSet()).set(slot);
      }
    }
    byReason.forEach((reason, refused) -> into.add(refused, List.of(reason)));
    return true;
  }

  private Copies copies(NodeState node, int most) {
    if (!devices.sharesClaims()) {
      return allocate(node, most);
    }
    // The claims' state may have changed since PreFilter.
    String refusal = devices.refusal();
    if (refusal != null) {
      return new Copies(0, new Outcome(refusal, false));
    }
    boolean reaches = devices.reaches(node);
    Copies found = allocate(node, reaches ? most : 1);
    if (!reaches && found.count() > 0) {
      return new Copies(0, Outcome.OUT_OF_REACH);
    }
    int seats = devices.seatsLeft();
    return found.count() < seats ? found : new Copies(seats, Outcome.IN_USE);
  }

  private Copies allocate(NodeState node, int most) {
    List<Claim> claims = devices.open(node);
    if (claims.isEmpty()) {
      return ENDLESS;
    }
    Option simple = simple(claims);
    int free = simple == null ? -1 : free(simple, node);
    if (simple != null && free >= 0) {
      return new Copies(free / simple.count(), Outcome.NO_DEVICES);
    }
    try (Allocator allocator =
        new Allocator(
            usage,
            node,
            searchesGivenUp < MAX_FULL_SEARCHES ? PodDevices.MAX_STEPS : SHORT_SEARCH)) {
      for (int count = 0; count < most; count++) {
        Outcome outcome = count == MAX_COPIES ? Outcome.GAVE_UP : allocator.next(claims);
        if (!outcome.isMet()) {
          searchesGivenUp += outcome.equals(Outcome.GAVE_UP) ? 1 : 0;
          return new Copies(count, outcome);
        }
        if (!allocator.tookAnything()) {
          return ENDLESS;
        }
      }
      return new Copies(most, Outcome.MET);
    }
  }

  /** Returns the one request of some claims, if it is just for a number of devices. */
  private static @Nullable Option simple(List<Claim> claims) {
    if (claims.size() != 1 || claims.get(0).error() != null) {
      return null;
    }
    List<List<Option>> requests = claims.get(0).requests();
    Option option =
        requests.size() == 1 && requests.get(0).size() == 1 ? requests.get(0).get(0) : null;
    return option == null
            || option.takesAll()
            || option.admin()
            || !option.constraints().isEmpty()
            || option.count() > DeviceClaim.MAX_DEVICES
        ? null
        : option;
  }

  /**
   * Counts the free devices that suit, or returns -1 if only the search can tell what they hold.
   */
  private int free(Option option, NodeState node) {
    int free = 0;
    for (Span span : usage.catalog().reachedBy(node)) {
      Pool pool = span.pool();
      DeviceFilter.Fits fits = option.filter().in(pool);
      if (fits.fault() != null || !pool.isComplete() || !pool.isValid()) {
        return -1;
      }
      PoolUse use = usage.of(pool, node);
      for (int i = span.first(); i < span.end(); i++) {
        if (fits.of(i) == DeviceFilter.Fit.YES) {
          if (!pool.isPlain()) {
            return -1;
          }
          free += use.isHeld(i) ? 0 : 1;
        }
      }
    }
    return free;
  }
}
