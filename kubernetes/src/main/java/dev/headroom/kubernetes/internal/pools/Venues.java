package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodePool;
import dev.headroom.core.Requirement;
import dev.headroom.kubernetes.InvalidInputException;
import dev.headroom.kubernetes.internal.syntax.InputLimits;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where and how a NodePool buys: its zones, its capacity types, and the labels that it leaves open.
 */
record Venues(
    PoolSpec spec,
    NodeClass nodeClass,
    Catalogue catalogue,
    List<Node> nodes,
    PodDemands demands,
    Warnings warnings) {
  private static final int MOST_GROUPS = 100_000;

  /** Stand-ins for a cluster that has no nodes yet, in a region that nothing names. */
  private static final List<String> ASSUMED_ZONES = List.of("zone-a", "zone-b", "zone-c");

  private static final List<String> CAPACITY_TYPES =
      List.of(WellKnown.ON_DEMAND, WellKnown.SPOT, WellKnown.RESERVED);

  /** One of them, with its nodes' labels, what selects those nodes, and the end of their names. */
  record Venue(Catalogue.Market market, Labels labels, List<Requirement> members, String suffix) {}

  /**
   * Returns them all.
   *
   * @param openKeys the labels that the pool constrains, and its instance types do not decide
   * @param types how many types are bought in each
   */
  List<Venue> all(Set<String> openKeys, int types) {
    List<Labels> choices = choices(openKeys);
    List<String> capacityTypes = capacityTypes();
    Map<String, Labels> zones = zones();
    if ((long) types * zones.size() * capacityTypes.size() * choices.size() > MOST_GROUPS) {
      throw new InvalidInputException(spec.about(InputLimits.passed(MOST_GROUPS, "offerings")));
    }
    if (zones.isEmpty() || capacityTypes.isEmpty()) {
      warnings.add(
          spec.about(
              "adds no nodes: it allows no "
                  + (zones.isEmpty() ? "zone that is known" : "capacity type that is offered")));
    }
    List<Venue> venues = new ArrayList<>();
    zones.forEach(
        (zone, place) -> {
          for (String capacityType : capacityTypes) {
            for (Labels choice : choices) {
              Labels varied =
                  choice.only(
                      key ->
                          choices.stream()
                              .anyMatch(other -> !Objects.equals(other.get(key), choice.get(key))));
              venues.add(venue(new Catalogue.Market(zone, capacityType), place, choice, varied));
            }
          }
        });
    return venues;
  }

  private Venue venue(Catalogue.Market market, Labels place, Labels choice, Labels varied) {
    Map<String, String> labels = new HashMap<>(choice);
    labels.putAll(place);
    labels.put(NodePool.LABEL, spec.name());
    labels.put(NodePool.CAPACITY_TYPE, market.capacityType());
    labels.put("karpenter.sh/registered", "true");
    labels.put("karpenter.sh/initialized", "true");
    List<Requirement> members = new ArrayList<>(LabelSelector.of(varied).requirements());
    List<String> words = new ArrayList<>();
    members.add(Requirement.in(NodePool.LABEL, spec.name()));
    if (!market.zone().isEmpty()) {
      members.add(Requirement.in(Labels.ZONE, market.zone()));
      words.add(market.zone());
    }
    if (market.capacityType().equals(WellKnown.ON_DEMAND)) {
      members.add(Requirement.notIn(NodePool.CAPACITY_TYPE, WellKnown.SPOT, WellKnown.RESERVED));
    } else {
      members.add(Requirement.in(NodePool.CAPACITY_TYPE, market.capacityType()));
      words.add(market.capacityType());
    }
    words.addAll(varied.values());
    String suffix = words.stream().map(word -> "-" + word).collect(Collectors.joining());
    return new Venue(market, Labels.copyOf(labels), members, suffix);
  }

  /** Returns each way to set the labels that the pool leaves open. */
  private List<Labels> choices(Set<String> openKeys) {
    List<Labels> choices = List.of(nodeClass.labels());
    for (String key : openKeys) {
      List<String> values = values(key);
      if (values.isEmpty() && !spec.allows(key, null)) {
        warnings.add(spec.about("adds no nodes: no value of " + key + " meets its requirements"));
        return List.of();
      }
      if ((long) choices.size() * values.size() > MOST_GROUPS) {
        throw new InvalidInputException(spec.about(InputLimits.passed(MOST_GROUPS, "offerings")));
      }
      if (!values.isEmpty()) {
        choices =
            choices.stream()
                .flatMap(choice -> values.stream().map(value -> choice.with(key, value)))
                .toList();
      }
    }
    return choices;
  }

  private List<String> values(String key) {
    String given = nodeClass.labels().get(key);
    if (given != null) {
      return spec.allows(key, given) ? List.of(given) : List.of();
    }
    List<String> named = spec.named(key);
    if (key.equals(WellKnown.OS)) {
      return spec.allows(key, "linux") ? List.of("linux") : named;
    }
    if (!named.isEmpty() && demands.keys().contains(key)) {
      return named;
    }
    List<String> wanted =
        demands.wanted(key).stream().filter(value -> spec.allows(key, value)).toList();
    if (!wanted.isEmpty()) {
      return wanted;
    }
    // No pod minds which value it is, and Karpenter picks any.
    Stream<String> aboveBounds =
        spec.requirements().stream()
            .filter(each -> each.key().equals(key) && each.operator() == Requirement.Operator.GT)
            .map(each -> Long.toString(Long.parseLong(each.values().get(0)) + 1));
    return Stream.of(named.stream(), aboveBounds, Stream.of("any", "0"))
        .flatMap(values -> values)
        .filter(value -> spec.allows(key, value))
        .limit(1)
        .toList();
  }

  /** One that has no prices is left out, unless the pool or a pod will have no other. */
  private List<String> capacityTypes() {
    List<String> allowed =
        CAPACITY_TYPES.stream()
            // A reservation exists only where a catalogue lists it.
            .filter(each -> !each.equals(WellKnown.RESERVED) || catalogue.prices(each))
            .filter(each -> spec.allows(NodePool.CAPACITY_TYPE, each))
            .toList();
    List<String> used = new ArrayList<>();
    for (String each : allowed) {
      boolean needed =
          each.equals(allowed.get(0)) || demands.wanted(NodePool.CAPACITY_TYPE).contains(each);
      if (catalogue.prices(each)) {
        used.add(each);
      } else if (needed) {
        used.add(each);
        warnings.add(
            spec.about(
                "buys %s nodes, whose prices are not known; give a catalogue that has them"
                    .formatted(each)));
      } else if (catalogue.prices(WellKnown.ON_DEMAND)
          && !spec.named(NodePool.CAPACITY_TYPE).isEmpty()) {
        warnings.add(
            spec.about(
                "allows spot nodes, but the catalogue has no spot prices, so it buys on demand"));
      }
    }
    return used;
  }

  /** Returns the zones that the pool allows, each with the labels of a node there. */
  private Map<String, Labels> zones() {
    Map<String, Labels> present = new TreeMap<>();
    List<String> keys = List.of(Labels.ZONE, WellKnown.REGION, WellKnown.ZONE_ID);
    for (Node node : nodes) {
      String zone = node.labels().get(Labels.ZONE);
      if (zone != null) {
        present.computeIfAbsent(zone, unused -> node.labels().only(keys::contains));
      }
    }
    Collection<String> names =
        Stream.of(
                nodeClass.zoneIds().keySet(),
                spec.named(Labels.ZONE),
                present.keySet(),
                catalogue.zones())
            .filter(each -> !each.isEmpty())
            .findFirst()
            .orElseGet(this::assumedZones);
    Map<String, Labels> zones = new LinkedHashMap<>();
    for (String zone : names) {
      Labels labels = place(zone, present.getOrDefault(zone, Labels.NONE));
      if (keys.stream().allMatch(key -> spec.allows(key, labels.get(key)))) {
        zones.put(zone, labels);
      }
    }
    return zones;
  }

  private Collection<String> assumedZones() {
    if (!nodes.isEmpty()) {
      return List.of(Catalogue.ANY_ZONE);
    }
    Set<String> wanted = demands.wanted(Labels.ZONE);
    Collection<String> zones =
        wanted.isEmpty()
            ? catalogue.region().map(WellKnown::usualZones).orElse(ASSUMED_ZONES)
            : wanted;
    warnings.add(
        "nothing says which zones there are, so they are taken to be " + String.join(", ", zones));
    return zones;
  }

  private Labels place(String zone, Labels seen) {
    Map<String, String> labels = new HashMap<>();
    spec.named(WellKnown.REGION).stream()
        .limit(1)
        .forEach(only -> labels.put(WellKnown.REGION, only));
    if (!zone.isEmpty()) {
      labels.put(Labels.ZONE, zone);
      WellKnown.regionOf(zone).ifPresent(region -> labels.put(WellKnown.REGION, region));
      if (spec.provider().equals(WellKnown.AWS)) {
        labels.put(WellKnown.EBS_ZONE, zone);
      }
    }
    if (!nodeClass.zoneIds().getOrDefault(zone, "").isEmpty()) {
      labels.put(WellKnown.ZONE_ID, nodeClass.zoneIds().get(zone));
    }
    labels.putAll(seen);
    return Labels.copyOf(labels);
  }
}
