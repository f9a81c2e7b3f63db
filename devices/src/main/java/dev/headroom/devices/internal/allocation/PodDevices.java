package dev.headroom.devices.internal.allocation;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DeviceClaim;
import dev.headroom.core.DeviceClass;
import dev.headroom.core.Namespace;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceClaimTemplate;
import dev.headroom.core.Resources;
import dev.headroom.devices.internal.allocation.Claim.Option;
import dev.headroom.devices.internal.pools.DeviceUsage;
import dev.headroom.devices.internal.pools.Reservation;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.contract.Constraint;
import dev.headroom.snapshot.internal.index.Indexes;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one pod asks of devices. It reads the live usage, so it follows the snapshot. */
public final class PodDevices {
  /** The most devices that the search looks at for one pod on one node. */
  static final int MAX_STEPS = 1_000_000;

  /** The search takes a few frames of the stack for each device. */
  private static final int MAX_CLAIMS = 32;

  private static final int MAX_USERS = 256;
  private static final String ADMIN_LABEL = "resource.kubernetes.io/admin-access";

  /**
   * One of the pod's claims.
   *
   * @param shared the object, or null for a claim that each copy of the pod gets anew
   */
  private record Entry(@Nullable ResourceClaim shared, Claim claim) {}

  private final Pod pod;
  private final Indexes cluster;
  private final ClusterObjects objects;
  private final DeviceUsage usage;
  private final List<Entry> entries = new ArrayList<>();
  private final List<ResourceClaim> shared = new ArrayList<>();
  private final List<Claim> own = new ArrayList<>();

  /** The request for each extended resource, on the nodes that have none of it allocatable. */
  private final Map<String, List<Option>> extended = new TreeMap<>();

  private @Nullable String missing;

  /** Of a pod that is bound, only what no claim records is asked. */
  public PodDevices(Pod pod, boolean bound, Indexes cluster) {
    this.pod = pod;
    this.cluster = cluster;
    this.objects = cluster.objects();
    this.usage = DeviceUsage.of(cluster);
    PodResourceClaims claims = pod.spec().trait(PodResourceClaims.class);
    List<PodResourceClaims.Entry> written = claims == null ? List.of() : claims.entries();
    if (written.size() > MAX_CLAIMS) {
      missing = "the pod has more than Headroom's limit of " + MAX_CLAIMS + " resource claims";
    }
    for (int i = 0; i < written.size() && missing == null; i++) {
      if (written.get(i).claim().isEmpty()) {
        addOwn(written.get(i).template());
      } else if (!bound) {
        addShared(written.get(i).claim());
      }
    }
    if (!bound || claims == null || claims.extendedClaim().isEmpty()) {
      addExtended(pod.spec().requests());
    }
  }

  private void addOwn(String name) {
    ResourceClaimTemplate template =
        objects.find(ResourceClaimTemplate.class, pod.namespace(), name).orElse(null);
    if (template == null) {
      missing = "pod \"" + pod.id() + "\": ResourceClaim not created yet";
      return;
    }
    Claim claim = Claim.of(template.spec(), objects, usage.catalog());
    if (claim.options().anyMatch(Option::admin)
        && objects
            .find(Namespace.class, pod.namespace())
            .filter(known -> !"true".equals(known.labels().get(ADMIN_LABEL)))
            .isPresent()) {
      missing =
          "admin access to devices needs the label "
              + ADMIN_LABEL
              + "=true on namespace "
              + pod.namespace();
    }
    entries.add(new Entry(null, claim));
    own.add(claim);
  }

  private void addShared(String name) {
    ResourceClaim claim = objects.find(ResourceClaim.class, pod.namespace(), name).orElse(null);
    if (claim == null) {
      missing = "could not find ResourceClaim \"" + pod.namespace() + "/" + name + "\"";
    } else if (claim.terminating()) {
      missing = "resourceclaim \"" + name + "\" is being deleted";
    } else if (!shared.contains(claim)) {
      shared.add(claim);
      entries.add(new Entry(claim, Claim.of(claim.spec(), objects, usage.catalog())));
    }
  }

  private void addExtended(Resources requests) {
    for (int i = 0; i < requests.size(); i++) {
      DeviceClass served =
          requests.amount(i) > 0 ? DeviceClass.serving(requests.name(i), objects) : null;
      if (served != null) {
        DeviceClaim spec =
            DeviceClaim.of(served.name(), (int) Math.min(requests.amount(i), Integer.MAX_VALUE));
        extended.put(requests.name(i), Claim.of(spec, objects, usage.catalog()).requests().get(0));
      }
    }
  }

  DeviceUsage usage() {
    return usage;
  }

  private boolean isOpen(Entry entry) {
    return entry.shared() == null || usage.allocationOf(entry.shared()) == null;
  }

  /** Returns why no node can take the pod, or null. */
  public @Nullable String refusal() {
    String refusal = missing;
    for (int i = 0; i < entries.size() && refusal == null; i++) {
      refusal = isOpen(entries.get(i)) ? entries.get(i).claim().refusal() : null;
    }
    return refusal == null && seatsLeft() <= 0 ? Outcome.IN_USE.reason() : refusal;
  }

  /** Returns how many more pods the claims that it names can be reserved for. */
  int seatsLeft() {
    int seats = Constraint.UNLIMITED;
    for (ResourceClaim claim : shared) {
      boolean hasOne = !claim.freedWithPods() && claim.reservedFor().contains(pod.name());
      seats = Math.min(seats, Math.max(hasOne ? 1 : 0, MAX_USERS - usage.usersOf(claim)));
    }
    return seats;
  }

  boolean sharesClaims() {
    return !shared.isEmpty();
  }

  /** Returns whether the next copy decides where a claim that all copies share is allocated. */
  boolean settlesSharedClaim() {
    for (ResourceClaim claim : shared) {
      if (usage.allocationOf(claim) == null) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the claims that have their devices can be used on a node. */
  boolean reaches(NodeState node) {
    for (ResourceClaim claim : shared) {
      ResourceClaim.Allocation allocation = usage.allocationOf(claim);
      if (allocation != null
          && allocation.nodes() != null
          && !allocation.nodes().matches(node.node())) {
        return false;
      }
    }
    return true;
  }

  /** Returns the claims that the next copy must have met on a node. */
  List<Claim> open(NodeState node) {
    return withExtended(
        shared.isEmpty() ? own : entries.stream().filter(this::isOpen).map(Entry::claim).toList(),
        node);
  }

  /** Returns the claims that every copy has on every node, or none if they vary. */
  List<Claim> sameEverywhere() {
    return shared.isEmpty() && extended.isEmpty() ? own : List.of();
  }

  /** Returns those that might be open on any node. */
  List<Claim> openAnywhere() {
    return Stream.concat(
            entries.stream().filter(this::isOpen).map(Entry::claim),
            Stream.of(new Claim(List.copyOf(extended.values()), null, null)))
        .toList();
  }

  private List<Claim> withExtended(List<Claim> claims, NodeState node) {
    if (extended.isEmpty()) {
      return claims;
    }
    List<List<Option>> requests = new ArrayList<>(extended.size());
    extended.forEach(
        (resource, options) -> {
          if (node.node().allocatable().get(resource) == 0) {
            requests.add(options);
          }
        });
    List<Claim> all = new ArrayList<>(claims);
    if (!requests.isEmpty()) {
      all.add(new Claim(requests, null, null));
    }
    return all;
  }

  /** Returns the fewest devices of each class that every copy takes for itself. */
  List<BulkCounting.Dimension> dimensions() {
    Map<DeviceClass, Long> fewest = new HashMap<>();
    Stream.concat(
            own.stream().flatMap(claim -> claim.requests().stream()), extended.values().stream())
        .filter(
            options ->
                options.stream()
                    .allMatch(
                        each ->
                            !each.admin()
                                && each.deviceClass().equals(options.get(0).deviceClass())))
        .forEach(
            options ->
                fewest.merge(
                    options.get(0).deviceClass(),
                    options.stream()
                        .mapToLong(each -> Math.max(1, each.count()))
                        .min()
                        .orElseThrow(),
                    Long::sum));
    return fewest.entrySet().stream()
        .map(
            each ->
                new BulkCounting.Dimension(
                    each.getKey().name(),
                    each.getValue(),
                    new ClassDevices(each.getKey(), cluster)::free))
        .toList();
  }

  /** Takes devices for some copies, as far as they can be had. */
  public Reservation reserve(NodeState node, int copies) {
    List<ResourceClaim.Result> taken = new ArrayList<>();
    Map<String, ResourceClaim.Allocation> held = new HashMap<>();
    for (ResourceClaim claim : shared) {
      held.compute(claim.name(), (name, none) -> usage.allocationOf(claim));
    }
    List<Entry> first = entries.stream().filter(this::isOpen).toList();
    List<Claim> later = withExtended(own, node);
    try (Allocator allocator = new Allocator(usage, node, MAX_STEPS)) {
      for (int copy = 0; copy < copies; copy++) {
        List<Claim> claims = copy == 0 ? open(node) : later;
        if (!allocator.next(claims).isMet()) {
          break;
        }
        for (int i = 0; i < claims.size(); i++) {
          ResourceClaim named = copy == 0 && i < first.size() ? first.get(i).shared() : null;
          if (named != null) {
            held.put(named.name(), allocator.allocationOf(i));
          } else {
            taken.addAll(allocator.allocationOf(i).results());
          }
        }
        if (!allocator.tookAnything()) {
          break;
        }
      }
    }
    return new Reservation(List.copyOf(taken), Map.copyOf(held));
  }

  /** Returns whether some request has alternatives that nodes may meet differently. */
  public boolean hasPreferences() {
    return openAnywhere().stream()
        .flatMap(Claim::options)
        .anyMatch(option -> option.preference() > 0);
  }

  /** Returns 8 for each request's first choice, 7 for its second, and so on. */
  public long score(NodeState node) {
    long score = 0;
    for (Entry entry : entries) {
      ResourceClaim.Allocation allocation =
          entry.shared() == null ? null : usage.allocationOf(entry.shared());
      score += allocation == null ? 0 : entry.claim().score(allocation.results());
    }
    List<Claim> claims = open(node);
    try (Allocator allocator = new Allocator(usage, node, MAX_STEPS)) {
      allocator.next(claims);
      for (int i = 0; i < claims.size(); i++) {
        score += claims.get(i).score(allocator.allocationOf(i).results());
      }
    }
    return score;
  }
}
