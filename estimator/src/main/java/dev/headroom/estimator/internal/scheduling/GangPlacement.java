package dev.headroom.estimator.internal.scheduling;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.estimator.PodGroup;
import dev.headroom.predicates.Reasons;
import dev.headroom.predicates.internal.contract.Reads;
import dev.headroom.predicates.internal.framework.PodCheck;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One gang's turn: a search, in forks, for a placement with enough of its members.
 *
 * <p>It tries all the members on the present nodes, then with new nodes, and then only as many as
 * the minimum asks for. Each confined role tries one domain after another, passing over those whose
 * nodes lack the room; the roles that are left are then placed together. {@link Backtracking} does
 * the placing, so the search is bounded, and a failure leaves neither pods nor nodes behind.
 */
final class GangPlacement {
  /** How often a role may give up a domain because a later role found no place. */
  private static final int RETREATS = 32;

  /** A domain to try: a value, or else the new node that is a domain by itself. */
  private record Domain(String value, @Nullable Blueprint node) {}

  private final Scheduler scheduler;
  private final Simulation simulation;
  private final Gang gang;
  private int retreats = RETREATS;

  GangPlacement(Scheduler scheduler, List<PodGroup> members) {
    this.scheduler = scheduler;
    this.simulation = scheduler.simulation();
    this.gang = new Gang(simulation, members);
  }

  /** Places enough members or none. */
  void place(NodeSource source) {
    if (gang.obstacle() == null
        && !place(0, gang.size, NodeSource.NONE)
        && (source.equals(NodeSource.NONE) || !place(0, gang.size, source))
        && gang.lacking() < gang.size) {
      retreats = RETREATS;
      place(0, gang.lacking(), source);
    }
  }

  /** Places at least some members of the roles from one on, or none. */
  private boolean place(int first, int wanted, NodeSource source) {
    List<Gang.Cast> rest = gang.casts.subList(first, gang.casts.size());
    if (rest.isEmpty()) {
      return wanted <= 0;
    }
    Gang.Cast cast = rest.get(0);
    if (!cast.isConfined()) {
      return scheduler.within(Confinement.NONE, () -> fill(rest, wanted, source));
    }
    int others = rest.stream().skip(1).mapToInt(Gang.Cast::size).sum();
    int own = Math.max(cast.lacking(), wanted - others);
    for (Iterator<Domain> domains = domains(cast, own, source); domains.hasNext(); ) {
      Domain domain = domains.next();
      try (Scheduler.Attempt attempt = scheduler.new Attempt()) {
        int before = scheduler.placements().size();
        if (in(domain, cast, source, within -> fill(List.of(cast), Math.max(1, own), within))) {
          if (place(first + 1, wanted - (scheduler.placements().size() - before), source)) {
            scheduler.latestDomains.put(cast.role().topologyKey(), domain.value());
            return attempt.keep();
          }
          retreats--;
        }
      }
      if (retreats < 0 || simulation.deadline().isSpent()) {
        return false;
      }
    }
    return own <= 0 && place(first + 1, wanted, source);
  }

  /** Does something with only a domain's nodes, present and new. */
  private <T> T in(Domain domain, Gang.Cast cast, NodeSource source, Function<NodeSource, T> work) {
    String key = cast.role().topologyKey();
    String value = domain.node() == null ? domain.value() : scheduler.open(domain.node());
    NodeSource within =
        source.equals(NodeSource.NONE)
            ? source
            : pods ->
                source.offer(pods).stream().filter(each -> value.equals(each.shared(key))).toList();
    return scheduler.within(Confinement.to(simulation, key, value), () -> work.apply(within));
  }

  /** Places each role's minimum and so many pods in all, or none; then as many more as fit. */
  private boolean fill(List<Gang.Cast> casts, int wanted, NodeSource source) {
    List<PodGroup> all = casts.stream().flatMap(cast -> cast.groups().stream()).toList();
    Backtracking search = new Backtracking(scheduler, source, scheduler.gangEffort);
    if (wanted >= Backtracking.count(all)) {
      return search.placeAll(all);
    }
    List<PodGroup> required = new ArrayList<>();
    List<PodGroup> optional = new ArrayList<>();
    casts.forEach(cast -> split(smallestFirst(cast.groups()), cast.lacking(), required, optional));
    long spare = Backtracking.count(all) - wanted;
    try (Scheduler.Attempt attempt = scheduler.new Attempt()) {
      if (search.placeAll(required)
          && Backtracking.count(search.placeMost(smallestFirst(optional))) <= spare) {
        return attempt.keep();
      }
    }
    List<PodGroup> extra = new ArrayList<>();
    split(smallestFirst(optional), wanted - (int) Backtracking.count(required), required, extra);
    if (!search.placeAll(required)) {
      return false;
    }
    scheduler.place(new PodQueue(extra), source);
    return true;
  }

  private static List<PodGroup> smallestFirst(List<PodGroup> groups) {
    Function<PodGroup, Resources> requests = group -> group.pods().get(0).spec().requests();
    Resources largest = groups.stream().map(requests).reduce(Resources.NONE, Resources::max);
    return groups.stream()
        .sorted(Comparator.comparingDouble(each -> SizeOrder.share(requests.apply(each), largest)))
        .toList();
  }

  private static void split(
      List<PodGroup> groups, int count, List<PodGroup> first, List<PodGroup> others) {
    int wanted = Math.max(0, count);
    for (PodGroup group : groups) {
      List<Pod> pods = group.pods();
      int taken = Math.min(wanted, pods.size());
      wanted -= taken;
      if (taken > 0) {
        first.add(PodGroup.ofAlike(pods.subList(0, taken)));
      }
      if (taken < pods.size()) {
        others.add(PodGroup.ofAlike(pods.subList(taken, pods.size())));
      }
    }
  }

  /** Returns the domains that might take so many of a role's members, best first. */
  private Iterator<Domain> domains(Gang.Cast cast, int wanted, NodeSource source) {
    String running = gang.domainOf(cast);
    if (running != null) {
      return List.of(new Domain(running, null)).iterator();
    }
    List<PodGroup> alike =
        simulation.group(
            cast.groups().stream().flatMap(group -> group.pods().stream()).toList(), List.of());
    String key = cast.role().topologyKey();
    DomainIndex index = DomainIndex.of(simulation, key);
    if (index.size() == 0) {
      return growing(cast, alike, source).iterator();
    }
    // Like gangs follow each other, so the domains before the one that was last taken are full.
    String start = index.from(scheduler.latestDomains.getOrDefault(key, ""), true);
    int count = index.size();
    Supplier<Stream<String>> open =
        () ->
            Stream.iterate(start, each -> DomainIndex.of(simulation, key).from(each, false))
                .limit(count)
                .filter(each -> isOpen(cast, each));
    Stream<String> present =
        open.get().filter(each -> room(alike, key, each) >= Math.max(1, wanted));
    boolean preempts = simulation.preemptions() != null;
    if (wanted == cast.size() && source.equals(NodeSource.NONE) && !preempts) {
      return present.map(each -> new Domain(each, null)).iterator();
    }
    Map<String, Long> rooms = new LinkedHashMap<>();
    present.forEachOrdered(each -> rooms.put(each, room(alike, key, each)));
    Set<Domain> all = new LinkedHashSet<>(growing(cast, alike, source));
    rooms.keySet().stream()
        .sorted(Comparator.comparing(rooms::get, Comparator.reverseOrder()))
        .forEach(each -> all.add(new Domain(each, null)));
    if (preempts) {
      open.get().forEachOrdered(each -> all.add(new Domain(each, null)));
    }
    return all.iterator();
  }

  /**
   * Returns the domains that can grow, in the source's order. Among nodes of one size, the domain
   * that has the most room already comes first.
   */
  private List<Domain> growing(Gang.Cast cast, List<PodGroup> alike, NodeSource source) {
    String key = cast.role().topologyKey();
    Map<Resources, Set<Domain>> bySize = new LinkedHashMap<>();
    for (PodGroup group : alike) {
      for (Blueprint blueprint : source.offer(group)) {
        String value = blueprint.shared(key);
        if (value == null ? blueprint.namesEach(key) && scheduler.mayOpen() : isOpen(cast, value)) {
          bySize
              .computeIfAbsent(
                  blueprint.template().node().allocatable(), unused -> new LinkedHashSet<>())
              .add(value == null ? new Domain("", blueprint) : new Domain(value, null));
        }
      }
    }
    Map<String, Long> rooms = new HashMap<>();
    Comparator<Domain> roomiest =
        Comparator.comparingLong(
            each -> -rooms.computeIfAbsent(each.value(), value -> room(alike, key, value)));
    return bySize.values().stream()
        .flatMap(same -> same.stream().sorted(roomiest))
        .distinct()
        .toList();
  }

  private boolean isOpen(Gang.Cast cast, String domain) {
    return !cast.role().exclusive() || GangIndex.of(simulation).exclusivePods(gang.id, domain) == 0;
  }

  /** Returns a bound on how many of some pods the present nodes of a domain take. */
  private long room(List<PodGroup> groups, String key, String domain) {
    int[] slots = DomainIndex.of(simulation, key).slots(domain);
    long room = 0;
    for (PodGroup group : groups) {
      PodCheck check = simulation.prepare(group.pods().get(0));
      long own = 0;
      for (int i = 0; i < slots.length && own < group.pods().size(); i++) {
        own += check.ceiling(simulation.at(slots[i]), Reads.ROOM);
      }
      room += Math.min(own, group.pods().size());
    }
    return room;
  }

  /**
   * Says why the members have no place, and changes nothing. The gang's own reason binds; beside it
   * are the nodes' refusals of the first pod that is left when the others are placed.
   */
  Reasons explain(NodeSource source, Function<Pod, Map<String, Integer>> refusals) {
    String obstacle = gang.obstacle();
    if (obstacle != null) {
      return because(obstacle, Map.of());
    }
    try (Scheduler.Attempt unused = scheduler.new Attempt()) {
      List<PodGroup> left = new ArrayList<>();
      StringJoiner where = new StringJoiner(" and ", " in ", "").setEmptyValue("");
      for (Gang.Cast cast : gang.casts) {
        Function<NodeSource, List<PodGroup>> work =
            within -> scheduler.place(new PodQueue(cast.groups()), within);
        if (cast.isConfined()) {
          where.add(describe(cast));
          Domain best = fullest(cast, source, work);
          left.addAll(best == null ? cast.groups() : in(best, cast, source, work));
        } else {
          left.addAll(scheduler.within(Confinement.NONE, () -> work.apply(source)));
        }
      }
      long placed = gang.size - Backtracking.count(left);
      Map<String, Integer> refused = left.isEmpty() ? Map.of() : refusals.apply(first(left));
      if (gang.lacking() <= 0 && where.length() == 0 && !left.isEmpty()) {
        return Reasons.of(refused);
      }
      if (gang.lacking() <= 0) {
        return because("its gang has no more room" + where, refused);
      }
      return because(
          placed < gang.lacking()
              ? "its gang needs %s %s%s, and there is room for %s"
                  .formatted(
                      gang.lacking(),
                      (gang.running > 0 ? "more " : "") + (gang.lacking() == 1 ? "pod" : "pods"),
                      where.length() == 0 ? " at once" : where,
                      placed)
              : "no place was found for the minimum of each role in its gang",
          refused);
    }
  }

  private static Pod first(List<PodGroup> groups) {
    return groups.get(0).pods().get(0);
  }

  private String describe(Gang.Cast cast) {
    String key = cast.role().topologyKey();
    String running = gang.domainOf(cast);
    return running != null
        ? key + "=" + running
        : "one " + key + (cast.role().exclusive() ? " of its own" : "");
  }

  /** Returns the domain that takes the most members, of the few that promise the most. */
  private @Nullable Domain fullest(
      Gang.Cast cast, NodeSource source, Function<NodeSource, List<PodGroup>> work) {
    Domain best = null;
    long fewest = cast.size();
    Iterator<Domain> domains = domains(cast, 0, source);
    for (int tries = 0; tries < RETREATS && domains.hasNext(); tries++) {
      Domain domain = domains.next();
      try (Scheduler.Attempt unused = scheduler.new Attempt()) {
        long left = Backtracking.count(in(domain, cast, source, work));
        best = left < fewest ? domain : best;
        fewest = Math.min(left, fewest);
      }
    }
    return best;
  }

  private Reasons because(String reason, Map<String, Integer> refusals) {
    Reasons others = Reasons.of(refusals);
    Map<String, Integer> onNodes = new HashMap<>(others.onNodes());
    onNodes.put(reason, simulation.state().nodeCount());
    return Reasons.of(onNodes, others.onGroups(), List.of(reason));
  }
}
