package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.core.Pod;
import dev.headroom.core.Requirement;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes the node groups that one NodePool stands for: one for each instance type, zone, capacity
 * type and choice of the labels that the pool leaves open.
 */
final class PoolGroups {
  private final PoolSpec spec;
  private final NodeClass nodeClass;
  private final Catalogue catalogue;
  private final List<Node> nodes;
  private final PodDemands demands;
  private final Warnings warnings;
  private final List<String> aliases;

  /** The labels that the pool constrains and its instance types decide. */
  private final Set<String> machineKeys = new TreeSet<>();

  /** The other labels that it constrains, but for those of a zone and the capacity type. */
  private final Set<String> openKeys = new TreeSet<>();

  PoolGroups(
      PoolSpec spec,
      NodeClass nodeClass,
      Catalogue catalogue,
      List<Node> nodes,
      PodDemands demands,
      Warnings warnings) {
    this.spec = spec;
    this.nodeClass = spec.kubelet() == null ? nodeClass : nodeClass.with(spec.kubelet());
    this.catalogue = catalogue;
    this.nodes = nodes;
    this.demands = demands;
    this.warnings = warnings;
    this.aliases = demands.keys().stream().filter(WellKnown.ALIASES::containsKey).toList();
    Set<String> keys = new TreeSet<>(spec.template().labels().keySet());
    spec.requirements().forEach(each -> keys.add(each.key()));
    keys.add(WellKnown.OS);
    keys.removeAll(
        List.of(Labels.ZONE, WellKnown.REGION, WellKnown.ZONE_ID, NodePool.CAPACITY_TYPE));
    for (String key : keys) {
      boolean decided =
          WellKnown.describesMachine(key)
              || catalogue.types().stream().anyMatch(type -> type.labels().containsKey(key));
      (decided ? machineKeys : openKeys).add(key);
    }
  }

  List<NodeGroup> groups() {
    for (String field : nodeClass.kubelet().unsimulated()) {
      warnings.addUnsimulated(
          spec.about("has an expression as its kubelet's " + field + ", so the default is used"));
    }
    if (!spec.idle().isEmpty()) {
      warnings.add(spec.about(spec.idle() + ", so it adds no nodes"));
      return List.of();
    }
    List<InstanceType> types = types();
    List<Venues.Venue> venues =
        types.isEmpty()
            ? List.of()
            : new Venues(spec, nodeClass, catalogue, nodes, demands, warnings)
                .all(openKeys, types.size());
    Map<String, Integer> least = new TreeMap<>(spec.minValues());
    least.keySet().retainAll(machineKeys);
    List<NodeGroup> groups = new ArrayList<>();
    Set<String> unpriced = new LinkedHashSet<>();
    Map<String, Boolean> listed = new HashMap<>();
    List<InstanceType> bought = least.isEmpty() || types.isEmpty() ? types : flexible(types, least);
    for (InstanceType type : bought) {
      for (Venues.Venue venue : venues) {
        Catalogue.Market market = venue.market();
        boolean quoted = listed.computeIfAbsent(market.capacityType(), catalogue::prices);
        // A catalogue with no spot prices does not say that there are no spot machines.
        if (catalogue.offers(type.name(), market)
            || (!quoted
                && catalogue.offers(
                    type.name(), new Catalogue.Market(market.zone(), WellKnown.ON_DEMAND)))) {
          NodeGroup group = group(type, venue);
          groups.add(group);
          if (group.pricePerHour() == null && quoted) {
            unpriced.add(type.name());
          }
        }
      }
    }
    if (groups.isEmpty() && !bought.isEmpty() && !venues.isEmpty()) {
      warnings.add(
          spec.about(
              "adds no nodes: none of its instance types is offered in a zone and as a capacity type that it allows"));
    }
    warnOfPrices(unpriced);
    if (!least.isEmpty()) {
      warnOfNarrowPods(types, groups, least);
    }
    return groups;
  }

  /** Returns the types that the pool allows, as its node class makes them. */
  private List<InstanceType> types() {
    List<InstanceType> types = catalogue.types().stream().map(this::configured).toList();
    for (String key : machineKeys) {
      List<InstanceType> before = types;
      types = before.stream().filter(type -> spec.allows(key, type.labels().get(key))).toList();
      if (types.isEmpty()) {
        boolean known = before.stream().anyMatch(type -> type.labels().containsKey(key));
        warnings.add(
            spec.about(
                before.isEmpty()
                    ? "adds no nodes, since no instance type is known; give a catalogue"
                    : "adds no nodes: no instance type "
                        + (known ? "meets its requirement on " : "has the label ")
                        + key));
        return types;
      }
    }
    return types.stream()
        .filter(type -> !nodeClass.isWindows() || "amd64".equals(type.labels().get(WellKnown.ARCH)))
        .toList();
  }

  private InstanceType configured(InstanceType type) {
    Labels labels = type.labels();
    if (spec.provider().equals(WellKnown.AUTO_MODE)) {
      Map<String, String> renamed = new HashMap<>();
      labels.forEach(
          (key, value) -> renamed.put(key.replace(WellKnown.AWS, WellKnown.AUTO_MODE), value));
      labels = Labels.copyOf(renamed);
    }
    return new InstanceType(type.name(), labels, nodeClass.allocatable(type));
  }

  private List<InstanceType> flexible(List<InstanceType> types, Map<String, Integer> least) {
    MinValues.unmet(types.stream(), least)
        .ifPresent(
            key ->
                warnings.add(
                    spec.about(
                        "has instance types with fewer values of " + key + " than its minValues")));
    return MinValues.flexible(types, least);
  }

  /** Karpenter refuses a pod whose own selectors leave too few values, and no group can say so. */
  private void warnOfNarrowPods(
      List<InstanceType> types, List<NodeGroup> groups, Map<String, Integer> least) {
    for (Pod pod : demands.selectingPods()) {
      Optional<Node> taking =
          groups.stream()
              .map(NodeGroup::template)
              .filter(
                  node -> pod.spec().selects(node) && node.isToleratedBy(pod.spec().tolerations()))
              .findFirst();
      if (taking.isPresent() && pod.nodeName().isEmpty()) {
        Node sample = taking.get();
        Stream<InstanceType> left =
            types.stream().filter(type -> pod.spec().selects(retyped(sample, type)));
        MinValues.unmet(left, least)
            .ifPresent(
                key ->
                    warnings.addUnsimulated(
                        spec.about(
                            "would refuse %s, whose selectors leave fewer values of %s than its minValues"
                                .formatted(pod.id(), key))));
      }
    }
  }

  private Node retyped(Node node, InstanceType type) {
    Labels rest = node.labels().only(key -> !WellKnown.describesMachine(key));
    return node.toBuilder().labels(labels(type, rest)).build();
  }

  private NodeGroup group(InstanceType type, Venues.Venue venue) {
    String name = spec.name() + "-" + type.name() + venue.suffix();
    List<Requirement> members = new ArrayList<>();
    members.add(Requirement.in(NodePool.INSTANCE_TYPE, type.name()));
    members.addAll(venue.members());
    Node template =
        Node.builder(name)
            .labels(labels(type, venue.labels()))
            .annotations(spec.template().annotations())
            .taints(spec.template().taints())
            .allocatable(type.allocatable())
            .build();
    return NodeGroup.builder(name, template)
        .members(LabelSelector.of(members))
        .pricePerHour(catalogue.price(type.name(), venue.market()))
        .priority(spec.weight())
        .pool(spec.pool())
        .build();
  }

  private Labels labels(InstanceType type, Labels others) {
    Labels labels = others.withAll(type.labels());
    for (String alias : aliases) {
      String value = labels.get(WellKnown.normalized(alias));
      labels = value == null ? labels : labels.with(alias, value);
    }
    return labels;
  }

  private void warnOfPrices(Set<String> unpriced) {
    if (!unpriced.isEmpty()) {
      warnings.add(
          spec.about(
              "has no price for "
                  + some(unpriced)
                  + "; such a type is bought only where no other will do"));
    }
  }

  /** Returns the first few of some names, for a warning. */
  static String some(Collection<String> names) {
    return names.stream().limit(3).collect(Collectors.joining(", "))
        + (names.size() > 3 ? " and " + (names.size() - 3) + " more" : "");
  }
}
