package dev.headroom.devices.internal.allocation;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Device;
import dev.headroom.core.DeviceClaim;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Requirement;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceSlice;
import dev.headroom.devices.internal.allocation.Claim.Option;
import dev.headroom.devices.internal.pools.DeviceFilter.Fit;
import dev.headroom.devices.internal.pools.DeviceUsage;
import dev.headroom.devices.internal.pools.Gates;
import dev.headroom.devices.internal.pools.Pool;
import dev.headroom.devices.internal.pools.PoolUse;
import dev.headroom.devices.internal.pools.Span;
import dev.headroom.snapshot.internal.nodes.NodeState;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds devices on one node for one pod after another. Mirrors {@code
 * structured/internal/incubating/allocator_incubating.go}.
 *
 * <p>It backtracks over requests, their alternatives and sets of devices, in the scheduler's order,
 * and so finds the same devices. It skips what cannot succeed: a request with too few devices left,
 * and a device just like one that has failed in its place. It does not where that could skip an
 * error. What it takes is marked in the live usage, until it is closed.
 */
final class Allocator implements AutoCloseable {
  /** A device that the node reaches. */
  private record Candidate(Span span, int index, PoolUse use) {
    Pool pool() {
      return span.pool();
    }

    Device device() {
      return span.pool().device(index);
    }

    Fit fit(Option option) {
      return option.filter().in(pool()).of(index);
    }

    @Nullable Map<String, BigDecimal> share(Option option) {
      return option.filter().in(pool()).share(index);
    }

    @Nullable Object attribute(DeviceClaim.Constraint constraint) {
      return pool().attribute(index, constraint.attribute());
    }
  }

  private record Pick(int claim, Option option, Candidate taken) {
    void change(int sign) {
      taken.use().change(taken.index(), taken.share(option), sign);
    }
  }

  /** Unwinds the search. */
  private static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1;
    final transient Outcome outcome;

    Stop(Outcome outcome) {
      super(null, null, false, false);
      this.outcome = outcome;
    }
  }

  private final NodeState node;
  private final Gates gates;
  private final List<Span> spans;
  private final List<Candidate> candidates = new ArrayList<>();
  private final List<Pick> earlier = new ArrayList<>();
  private final List<Pick> picks = new ArrayList<>();
  private final IdentityHashMap<Option, List<Candidate>> everything = new IdentityHashMap<>(2);
  private final int maxSteps;
  private List<Claim> claims = List.of();
  private boolean prunes;
  private int steps;

  /** Takes the most devices that may be looked at for one pod. */
  Allocator(DeviceUsage usage, NodeState node, int maxSteps) {
    this.node = node;
    this.gates = usage.catalog().gates();
    this.spans = usage.catalog().reachedBy(node);
    this.maxSteps = maxSteps;
    for (Span span : spans) {
      if (!gates.skipsFaultyPools() || (span.pool().isComplete() && span.pool().isValid())) {
        PoolUse use = usage.of(span.pool(), node);
        for (int i = span.first(); i < span.end(); i++) {
          candidates.add(new Candidate(span, i, use));
        }
      }
    }
  }

  /** Meets the claims of one more pod, beside those of the pods before it. */
  Outcome next(List<Claim> wanted) {
    for (Pick pick : picks) {
      if (pick.option().admin()) {
        pick.change(-1);
      } else {
        earlier.add(pick);
      }
    }
    picks.clear();
    claims = wanted;
    steps = 0;
    prunes = true;
    try {
      claims.forEach(this::prepare);
      if ((!prunes || eachHasEnough()) && meet(0, 0)) {
        return Outcome.MET;
      }
      return gates.skipsFaultyPools()
              && spans.stream().anyMatch(span -> span.pool().isComplete() && !span.pool().isValid())
          ? Outcome.INVALID_POOLS
          : Outcome.NO_DEVICES;
    } catch (Stop stop) {
      dropFrom(0);
      return stop.outcome;
    }
  }

  private void prepare(Claim claim) {
    if (claim.error() != null) {
      throw new Stop(Outcome.error(claim.error()));
    }
    long devices = 0;
    for (List<Option> options : claim.requests()) {
      long fewest = Long.MAX_VALUE;
      for (Option option : options) {
        if (option.takesAll()) {
          everything.put(option, allFor(option));
          prunes &= option.constraints().isEmpty() && !strays(option, options);
        }
        for (Span span : spans) {
          prunes &=
              option.filter().in(span.pool()).fault() == null
                  && (gates.skipsFaultyPools() || span.pool().isValid());
        }
        fewest = Math.min(fewest, countOf(option));
      }
      devices += fewest;
    }
    if (devices > DeviceClaim.MAX_DEVICES) {
      throw new Stop(
          Outcome.error(
              "number of requested devices "
                  + devices
                  + " exceeds the claim limit of "
                  + DeviceClaim.MAX_DEVICES));
    }
  }

  private List<Candidate> allFor(Option option) {
    for (Span span : spans) {
      Pool pool = span.pool();
      if (!pool.isComplete() || !pool.isValid()) {
        throw error(
            option,
            "asks for all devices, but resource pool "
                + pool.driver()
                + "/"
                + pool.name()
                + (pool.isComplete() ? " is currently invalid" : " is currently being updated"));
      }
    }
    return candidates.stream()
        .filter(each -> fit(option, each) != Fit.NO && hasCapacity(option, each))
        .toList();
  }

  private int countOf(Option option) {
    return option.takesAll() ? requireNonNull(everything.get(option)).size() : option.count();
  }

  /** Spares the search all the ways to meet early requests, where a late one is hopeless. */
  private boolean eachHasEnough() {
    for (int claim = 0; claim < claims.size(); claim++) {
      for (List<Option> options : claims.get(claim).requests()) {
        boolean enough = false;
        for (Option option : options) {
          enough = enough || hasEnough(claim, option, Math.max(1, countOf(option)), 0);
        }
        if (!enough) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean hasEnough(int claim, Option option, int count, int from) {
    int found = 0;
    for (int i = from; i < candidates.size() && found < count; i++) {
      found +=
          isFree(claim, option, candidates.get(i))
                  && keepsConstraints(claim, option, candidates.get(i))
              ? 1
              : 0;
    }
    return found == count;
  }

  /** Meets a request and all those after it, or leaves the picks as they were. */
  private boolean meet(int claim, int request) {
    if (claim == claims.size()) {
      return true;
    }
    List<List<Option>> requests = claims.get(claim).requests();
    if (request == requests.size()) {
      return meet(claim + 1, 0);
    }
    int taken = picks.size() - firstPickOf(claim);
    for (Option option : requests.get(request)) {
      step();
      if (countOf(option) <= DeviceClaim.MAX_DEVICES - taken && resume(claim, request, option, 0)) {
        return true;
      }
    }
    return false;
  }

  /** Meets a request by one alternative, of whose devices some count as taken. */
  private boolean resume(int claim, int request, Option option, int done) {
    int count = countOf(option);
    return count > 0
        && (option.takesAll()
            ? takeAll(claim, request, option, done)
            : take(claim, request, option, count - done, 0));
  }

  /**
   * Before 1.36, the scheduler takes only the first device of a later alternative that asks for
   * all, and goes on as if that had been the first alternative's.
   */
  @SuppressWarnings("ReferenceEquality") // It is the position that counts.
  private boolean strays(Option option, List<Option> alternatives) {
    return !gates.keepsToAlternative() && option != alternatives.get(0);
  }

  private boolean takeAll(int claim, int request, Option option, int done) {
    int before = picks.size();
    List<Option> alternatives = claims.get(claim).requests().get(request);
    List<Candidate> all = requireNonNull(everything.get(option));
    for (Candidate each : all.subList(done, all.size())) {
      if (!isFree(claim, option, each)) {
        return dropFrom(before);
      }
      if (!keepsConstraints(claim, option, each)) {
        throw error(
            option,
            "cannot add device "
                + each.device().name()
                + " because a claim constraint would not be satisfied");
      }
      add(new Pick(claim, option, each));
      if (strays(option, alternatives)) {
        Option first = alternatives.get(0);
        return (countOf(first) <= DeviceClaim.MAX_DEVICES - (before - firstPickOf(claim))
                && resume(claim, request, first, 1))
            || dropFrom(before);
      }
    }
    return meet(claim, request + 1) || dropFrom(before);
  }

  private boolean take(int claim, int request, Option option, int count, int from) {
    if (count == 0) {
      return meet(claim, request + 1);
    }
    if (prunes && count > 1 && !hasEnough(claim, option, count, from)) {
      return false;
    }
    Set<Object> failed = new HashSet<>();
    for (int i = from; i < candidates.size(); i++) {
      Candidate each = candidates.get(i);
      if (!each.pool().isValid()) {
        throw error(
            option,
            "resource pool " + each.pool().driver() + "/" + each.pool().name() + " is invalid");
      }
      if (isFree(claim, option, each)
          && keepsConstraints(claim, option, each)
          && (failed.isEmpty() || !failed.contains(likeness(each)))) {
        add(new Pick(claim, option, each));
        if (take(claim, request, option, count - 1, i + 1)) {
          return true;
        }
        dropFrom(picks.size() - 1);
        if (prunes && each.pool().isPlain(each.device())) {
          failed.add(likeness(each));
        }
      }
    }
    return false;
  }

  /** Returns all that the rest of the search can tell about a device that is taken whole. */
  private Object likeness(Candidate candidate) {
    List<@Nullable Object> traits = new ArrayList<>();
    traits.add(candidate.pool().isPlain(candidate.device()));
    traits.add(candidate.use().isHeld(candidate.index()));
    for (Claim claim : claims) {
      for (List<Option> options : claim.requests()) {
        for (Option option : options) {
          step();
          traits.add(candidate.fit(option));
          option.constraints().forEach(constraint -> traits.add(candidate.attribute(constraint)));
        }
      }
    }
    return traits;
  }

  private boolean isFree(int claim, Option option, Candidate each) {
    step();
    boolean taken = option.admin() ? isWhollyPicked(claim, each) : each.use().isHeld(each.index());
    return !taken
        && fit(option, each) == Fit.YES
        && hasCapacity(option, each)
        && each.use().hasCounters(each.index());
  }

  @SuppressWarnings("ReferenceEquality") // Each device has one candidate.
  private boolean isWhollyPicked(int claim, Candidate each) {
    return !each.pool().isShareable(each.device())
        && picks.subList(firstPickOf(claim), picks.size()).stream()
            .anyMatch(pick -> pick.taken() == each);
  }

  private static Fit fit(Option option, Candidate each) {
    Fit fit = each.fit(option);
    if (fit == Fit.FAULT) {
      throw error(option, String.valueOf(option.filter().in(each.pool()).fault()));
    }
    return fit;
  }

  private static boolean hasCapacity(Option option, Candidate each) {
    Map<String, BigDecimal> share = each.share(option);
    return share == null || each.use().hasCapacity(each.index(), share);
  }

  private boolean keepsConstraints(int claim, Option option, Candidate each) {
    for (DeviceClaim.Constraint constraint : option.constraints()) {
      Object value = each.attribute(constraint);
      if (value == null) {
        return false;
      }
      for (int i = picks.size() - 1; i >= 0 && picks.get(i).claim() == claim; i--) {
        Pick pick = picks.get(i);
        step();
        if (pick.option().constraints().contains(constraint)) {
          if (value.equals(pick.taken().attribute(constraint)) == constraint.distinct()) {
            return false;
          }
          if (!constraint.distinct()) {
            break;
          }
        }
      }
    }
    return true;
  }

  private int firstPickOf(int claim) {
    int first = picks.size();
    while (first > 0 && picks.get(first - 1).claim() == claim) {
      first--;
    }
    return first;
  }

  private void step() {
    if (++steps > maxSteps) {
      throw new Stop(Outcome.GAVE_UP);
    }
  }

  private static Stop error(Option option, String why) {
    return new Stop(Outcome.error("request " + option.name() + ": " + why));
  }

  private void add(Pick pick) {
    pick.change(1);
    picks.add(pick);
  }

  /** Returns false. */
  private boolean dropFrom(int first) {
    while (picks.size() > first) {
      picks.remove(picks.size() - 1).change(-1);
    }
    return false;
  }

  /** Returns whether the last pod has left any less for the next. */
  boolean tookAnything() {
    for (Pick pick : picks) {
      Map<String, BigDecimal> share = pick.taken().share(pick.option());
      if (!pick.option().admin()
          && (share == null || share.values().stream().anyMatch(amount -> amount.signum() > 0))) {
        return true;
      }
    }
    return false;
  }

  /** Returns what one of the last pod's claims has got. */
  ResourceClaim.Allocation allocationOf(int claim) {
    List<ResourceClaim.Result> results = new ArrayList<>();
    Set<Requirement> labels = new LinkedHashSet<>();
    Set<Requirement> fields = new LinkedHashSet<>();
    for (Pick pick : picks) {
      if (pick.claim() == claim) {
        Candidate taken = pick.taken();
        results.add(
            new ResourceClaim.Result(
                pick.option().name(),
                taken.pool().driver(),
                taken.pool().name(),
                taken.device().name(),
                pick.option().admin(),
                taken.share(pick.option())));
        ResourceSlice.Reach reach = taken.span().reach();
        List<NodeSelectorTerm> terms =
            reach.selector() == null ? List.of() : reach.selector().terms();
        // The API server allows a slice one term.
        if (!reach.nodeName().isEmpty() || taken.device().bindsToNode() || terms.size() > 1) {
          fields.add(Requirement.in(NodeSelectorTerm.NAME_FIELD, node.name()));
        } else if (!terms.isEmpty()) {
          labels.addAll(terms.get(0).labels());
          fields.addAll(terms.get(0).fields());
        }
      }
    }
    return new ResourceClaim.Allocation(
        results,
        labels.isEmpty() && fields.isEmpty()
            ? null
            : new NodeSelector(
                List.of(new NodeSelectorTerm(List.copyOf(labels), List.copyOf(fields)))));
  }

  @Override
  public void close() {
    dropFrom(0);
    earlier.forEach(pick -> pick.change(-1));
  }
}
