package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.kubernetes.internal.syntax.InputLimits;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Instance types, and where and at what price each is offered. Types and prices may come from
 * different files, in any order; of two for the same thing, the later stands. Not thread-safe.
 */
final class Catalogue {
  static final String ANY_ZONE = "";
  private static final int MOST_TYPES = 20_000;
  private static final int MOST_OFFERS = 500_000;

  /** Where and how a type is bought. */
  record Market(String zone, String capacityType) {}

  private final Map<String, InstanceType> types = new LinkedHashMap<>();
  private final Map<String, Map<Market, OptionalDouble>> prices = new LinkedHashMap<>();
  private final Set<String> zones = new TreeSet<>();

  /** On-demand prices, by region and then by type. */
  private final Map<String, Map<String, Double>> regional = new TreeMap<>();

  /** Each type's zones, if they are listed apart from its prices. */
  private final Map<String, Set<String>> locations = new HashMap<>();

  private int offers;

  void add(InstanceType type) {
    Labels labels = type.labels().with(NodePool.INSTANCE_TYPE, type.name());
    if (!labels.containsKey(WellKnown.ARCH)) {
      labels = labels.with(WellKnown.ARCH, "amd64");
    }
    types.put(type.name(), new InstanceType(type.name(), labels, type.allocatable()));
    if (types.size() > MOST_TYPES) {
      throw new IllegalArgumentException(InputLimits.passed(MOST_TYPES, "instance types"));
    }
  }

  /** Says that a type is offered. That it is so at an unknown price does not undo a known one. */
  void offer(String type, Market market, OptionalDouble price) {
    count();
    prices
        .computeIfAbsent(type, unused -> new LinkedHashMap<>())
        .merge(market, price, (earlier, later) -> later.isPresent() ? later : earlier);
    if (!market.zone().equals(ANY_ZONE)) {
      zones.add(market.zone());
    }
  }

  /** Says that a type is offered only as other entries say. */
  void withhold(String type) {
    prices.computeIfAbsent(type, unused -> new LinkedHashMap<>());
  }

  /** Says that a zone has a type. From then on, no type is in a zone for which that is not said. */
  void locate(String type, String zone) {
    count();
    locations.computeIfAbsent(type, unused -> new HashSet<>()).add(zone);
    zones.add(zone);
  }

  void priceInRegion(String type, String region, double price) {
    count();
    regional.computeIfAbsent(region, unused -> new HashMap<>()).put(type, price);
  }

  private void count() {
    if (++offers > MOST_OFFERS) {
      throw new IllegalArgumentException(InputLimits.passed(MOST_OFFERS, "offerings"));
    }
  }

  /** Returns the region of the prices, if they name exactly one. */
  Optional<String> region() {
    return regional.keySet().stream()
        .filter(name -> regional.size() == 1 && !name.isEmpty())
        .findFirst();
  }

  boolean isEmpty() {
    return types.isEmpty() && offers == 0;
  }

  Collection<InstanceType> types() {
    return types.values();
  }

  @Nullable InstanceType type(String name) {
    return types.get(name);
  }

  /** Returns the zones that any offer names. */
  Set<String> zones() {
    return zones;
  }

  /** Returns whether any type has a price as a capacity type. */
  boolean prices(String capacityType) {
    return (capacityType.equals(WellKnown.ON_DEMAND) && !regional.isEmpty())
        || prices.values().stream()
            .flatMap(markets -> markets.entrySet().stream())
            .anyMatch(
                each ->
                    each.getKey().capacityType().equals(capacityType)
                        && each.getValue().isPresent());
  }

  /** A type that is given with no offer at all is taken to be on demand in every zone. */
  boolean offers(String type, Market market) {
    if (!locations.isEmpty()
        && !market.zone().equals(ANY_ZONE)
        && !locations.getOrDefault(type, Set.of()).contains(market.zone())) {
      return false;
    }
    Map<Market, OptionalDouble> markets = prices.get(type);
    return markets == null
        ? market.capacityType().equals(WellKnown.ON_DEMAND)
        : markets.containsKey(market)
            || markets.containsKey(new Market(ANY_ZONE, market.capacityType()));
  }

  /** Returns a type's price in a zone or else in any, or null if it has none. */
  @Nullable Double price(String type, Market market) {
    Map<Market, OptionalDouble> markets = prices.getOrDefault(type, Map.of());
    OptionalDouble price = markets.getOrDefault(market, OptionalDouble.empty());
    if (price.isEmpty()) {
      price = markets.getOrDefault(new Market(ANY_ZONE, market.capacityType()), price);
    }
    if (price.isPresent()) {
      return price.getAsDouble();
    }
    if (regional.isEmpty() || !market.capacityType().equals(WellKnown.ON_DEMAND)) {
      return null;
    }
    String region = WellKnown.regionOf(market.zone()).or(this::region).orElse("");
    return regional.getOrDefault(region, regional.getOrDefault("", Map.of())).get(type);
  }

  /** Gives a group with no price that of its template's instance type, if there is one. */
  NodeGroup priced(NodeGroup group) {
    Labels labels = group.template().labels();
    Market market =
        new Market(labels.getOrDefault(Labels.ZONE, ANY_ZONE), WellKnown.capacityTypeOf(labels));
    Double price = price(labels.getOrDefault(NodePool.INSTANCE_TYPE, ""), market);
    return group.pricePerHour() != null || price == null
        ? group
        : group.toBuilder().pricePerHour(price).build();
  }

  /** Adds the types that some groups' templates are of, each with the least that any has. */
  void addTypesOf(List<NodeGroup> groups) {
    for (NodeGroup group : groups) {
      Node node = group.template();
      String name = node.labels().get(NodePool.INSTANCE_TYPE);
      if (name != null) {
        InstanceType type =
            new InstanceType(
                name, node.labels().only(WellKnown::describesMachine), node.allocatable());
        add(types.getOrDefault(name, type).atMost(type.allocatable()));
      }
    }
  }
}
