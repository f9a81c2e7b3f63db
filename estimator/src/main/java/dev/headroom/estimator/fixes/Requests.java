package dev.headroom.estimator.fixes;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.Container;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import dev.headroom.estimator.fixes.Advice.Cause;
import dev.headroom.predicates.internal.contract.BulkCounting;
import dev.headroom.predicates.internal.framework.PodCheck;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a node lacks of a pod's requests, and how to write lower ones. */
final class Requests {
  /** No request is cut to less than this part of itself: the pod would hardly run. */
  private static final int LEAST_PART = 10;

  private static final long MEBIBYTE = 1 << 20;

  private final Pod pod;
  private final String name;
  private final boolean withLimits;
  private final List<Fix.Edit> edits = new ArrayList<>();
  private final List<String> places = new ArrayList<>();
  private boolean emptiesOne;

  private Requests(Pod pod, String name, boolean withLimits) {
    this.pod = pod;
    this.name = name;
    this.withLimits = withLimits;
  }

  /** {@code held} is the number of the node's pods that are only nominated to it. */
  static List<Hindrance> hindrances(PodCheck check, NodeState node, DeltaState state, int held) {
    List<Hindrance> all = new ArrayList<>();
    BulkCounting.Demand demand = requireNonNull(check.demand());
    for (int i = 0; i < demand.size(); i++) {
      String name = demand.resource(i);
      long free = state.free(name).on(node);
      long whole = node.node().allocatable().get(name);
      if (free < demand.amount(i)) {
        String text =
            shortage(name, demand.amount(i), free, whole)
                + (held == 0 || whole == 0
                    ? ""
                    : ", with room held for " + Phrases.count(held, "nominated pod"));
        all.add(
            new Hindrance(
                new Advice.Lack(Cause.RESOURCES, text),
                whole >= demand.amount(i),
                List.of(),
                lowered(check.pod(), name, free)));
      }
    }
    return all;
  }

  private static String shortage(String name, long wanted, long free, long whole) {
    if (name.equals(Resources.PODS)) {
      return "is at its limit of " + Phrases.count(whole, "pod");
    }
    long shown = rounded(name, Math.max(0, free));
    return whole == 0
        ? "has no " + name
        : "lacks %s %s (%s free of %s)"
            .formatted(
                Resources.format(name, wanted - (free < 0 ? free : shown)),
                name,
                Resources.format(name, shown),
                Resources.format(name, rounded(name, whole)));
  }

  /** Rounds bytes down to whole mebibytes, as a person would write them. */
  private static long rounded(String name, long amount) {
    return amount < MEBIBYTE ? amount : amount - amount % unit(name);
  }

  static long unit(String name) {
    return name.equals(Resources.MEMORY) || name.equals(Resources.EPHEMERAL_STORAGE) ? MEBIBYTE : 1;
  }

  /** Returns the least that a request is ever cut to. */
  static long least(PodSpec spec, String name) {
    long overhead = spec.overhead().get(name);
    return overhead + (spec.requests().get(name) - overhead - 1) / LEAST_PART + 1;
  }

  /**
   * Returns the ways to make a pod ask for at most some amount, overhead included, the simplest
   * first. The later ones are for where a LimitRange refuses the earlier.
   */
  static List<Draft> lowered(Pod pod, String name, long most) {
    // Huge pages come in sizes, and a program that lacks some does not start.
    if (name.equals(Resources.PODS)
        || name.startsWith("hugepages-")
        || most < least(pod.spec(), name)) {
      return List.of();
    }
    long total = rounded(name, most - pod.spec().overhead().get(name));
    Set<Draft> ways = new LinkedHashSet<>();
    for (boolean evenly : List.of(false, true)) {
      for (boolean withLimits : List.of(false, true)) {
        // An extended resource's limit must equal its request.
        new Requests(pod, name, withLimits || name.contains("/"))
            .cutTo(total, evenly)
            .ifPresent(ways::add);
      }
    }
    return List.copyOf(ways);
  }

  private Optional<Draft> cutTo(long total, boolean evenly) {
    PodSpec spec = pod.spec();
    List<Container> containers = new ArrayList<>(spec.containers());
    List<Container> inits = new ArrayList<>(spec.initContainers());
    long running =
        Stream.concat(containers.stream(), inits.stream().filter(Container::sidecar))
            .mapToLong(this::request)
            .sum();
    if (running > total && !evenly) {
      Container largest =
          containers.stream().max(Comparator.comparingLong(this::request)).orElse(null);
      long left = largest == null ? 0 : rounded(name, request(largest) - (running - total));
      if (largest == null || left < request(largest) / LEAST_PART) {
        return Optional.empty();
      }
      set("containers", containers, containers.indexOf(largest), left);
    }
    double factor = evenly && running > total ? (double) total / (double) running : 1;
    for (int i = 0; i < containers.size() && factor < 1; i++) {
      set("containers", containers, i, scaled(request(containers.get(i)), factor));
    }
    long sidecars = 0;
    for (int i = 0; i < inits.size(); i++) {
      boolean sidecar = inits.get(i).sidecar();
      long amount =
          sidecar ? scaled(request(inits.get(i)), factor) : rounded(name, total - sidecars);
      set("initContainers", inits, i, amount);
      sidecars += sidecar ? request(inits.get(i)) : 0;
    }
    PodSpec.Builder changed = spec.toBuilder().containers(containers).initContainers(inits);
    if (spec.podRequests().get(name) > total) {
      changed.podRequests(spec.podRequests().with(name, total));
      write("resources.requests", total);
      places.add("the pod's resources");
    }
    return emptiesOne || edits.isEmpty() ? Optional.empty() : Optional.of(draft(changed.build()));
  }

  private long scaled(long amount, double factor) {
    return factor == 1 ? amount : rounded(name, (long) ((double) amount * factor));
  }

  private long request(Container container) {
    return container.requests().get(name);
  }

  private void set(String list, List<Container> containers, int index, long amount) {
    Container old = containers.get(index);
    if (amount >= request(old)) {
      return;
    }
    emptiesOne |= amount <= 0;
    long request = Math.max(0, amount);
    String place = list + "[" + index + "]";
    write(place + ".resources.requests", request);
    Resources limits = old.limits();
    if (withLimits && limits.has(name)) {
      double ratio = (double) limits.get(name) / (double) request(old);
      limits = limits.with(name, Math.max(request, scaled(request, ratio)));
      write(place + ".resources.limits", limits.get(name));
    }
    places.add(place + " to " + Resources.format(name, request));
    containers.set(
        index, new Container(old.requests().with(name, request), limits, old.sidecar(), null));
  }

  private void write(String map, long amount) {
    edits.add(new Fix.Edit(map + "[" + name + "]", Phrases.quoted(Resources.format(name, amount))));
  }

  private Draft draft(PodSpec changed) {
    PodSpec spec = pod.spec();
    long before = spec.requests().get(name) - spec.overhead().get(name);
    long after = changed.requests().get(name) - spec.overhead().get(name);
    boolean plain =
        spec.containers().size() + spec.initContainers().size() == 1
            && spec.podRequests().isEmpty();
    String text =
        "lower the %s request from %s to %s%s%s"
            .formatted(
                name,
                Resources.format(name, before) + inUnitOf(after, before),
                Resources.format(name, after),
                edits.size() > places.size() ? ", and the limit with it" : "",
                plain ? "" : " (" + String.join(", ", places) + ")");
    return new Draft(
        pod.toBuilder().spec(changed).build(),
        List.of(new Fix.Step(Fix.Kind.LOWER_REQUEST, text, edits)),
        Draft.CUT * (1 - (double) after / (double) before));
  }

  /** From 52Gi to 53176Mi would read as a rise. */
  private String inUnitOf(long after, long before) {
    boolean differs =
        Resources.format(name, after).endsWith("Mi")
            && Resources.format(name, before).endsWith("Gi");
    return differs ? " (" + before / MEBIBYTE + "Mi)" : "";
  }
}
