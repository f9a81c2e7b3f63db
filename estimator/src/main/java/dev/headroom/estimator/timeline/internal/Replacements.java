package dev.headroom.estimator.timeline.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Requirement;
import dev.headroom.estimator.internal.lifecycle.NodeLabels;
import dev.headroom.estimator.internal.lifecycle.NodeLifecycle;
import dev.headroom.estimator.internal.scheduling.Blueprint;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.scaleup.internal.supply.NodeSupply;
import dev.headroom.estimator.timeline.Upgrade;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Chooses what replaces each node of an upgrade, and makes it. */
final class Replacements {
  private final Simulation simulation;
  private final Map<String, Blueprint> byNode = new HashMap<>();
  private final Map<Blueprint, Integer> made = new HashMap<>();

  /** Like any {@link NodeSupply}, this finishes the nodes that are starting. */
  Replacements(Timeline timeline, Upgrade upgrade, List<String> nodes) {
    this.simulation = timeline.simulation;
    Map<String, NodeGroup> groups = new LinkedHashMap<>();
    Map<Object, String> chosen = new HashMap<>();
    Map<String, String> groupByNode = new HashMap<>();
    boolean byHost =
        upgrade.groups().stream()
            .flatMap(each -> each.members().requirements().stream())
            .anyMatch(each -> each.key().equals(Labels.HOSTNAME));
    for (String name : nodes) {
      Node node = timeline.node(name).node();
      // Groups may be thousands, and a cluster's kinds of node are few.
      Object kind =
          List.of(
              node.labels().only(key -> !NodeLabels.isOwn(key, node)),
              node.allocatable(),
              node.taints());
      String group =
          chosen.computeIfAbsent(
              byHost ? name : kind,
              unused -> {
                NodeGroup found = groupFor(node, upgrade);
                groups.putIfAbsent(found.name(), found);
                return found.name();
              });
      groupByNode.put(name, group);
    }
    NodeSupply supply =
        new NodeSupply(
            simulation, ScaleUpRequest.builder().groups(List.copyOf(groups.values())).build());
    Map<String, Blueprint> blueprints = new HashMap<>();
    supply.pools().forEach(pool -> blueprints.put(pool.group().name(), pool.blueprint()));
    groupByNode.forEach((node, group) -> byNode.put(node, requireNonNull(blueprints.get(group))));
  }

  private static NodeGroup groupFor(Node node, Upgrade upgrade) {
    NodeGroup group =
        upgrade.onto().stream()
            .max(Comparator.comparingLong(each -> likeness(each.template(), node)))
            .or(() -> upgrade.groups().stream().filter(each -> each.contains(node)).findFirst())
            .orElseGet(() -> ownGroup(node));
    NodeGroup.Builder settled = group.toBuilder().targetSize(0);
    String zone = node.labels().get(Labels.ZONE);
    if (zone == null || group.template().labels().containsKey(Labels.ZONE)) {
      return settled.build();
    }
    // A group that spans zones replaces a node in its own.
    return NodeGroup.builder(
            group.name() + "-" + zone,
            group.template().toBuilder().label(Labels.ZONE, zone).build())
        .members(group.members().and(Requirement.in(Labels.ZONE, zone)))
        .build();
  }

  private static NodeGroup ownGroup(Node node) {
    Labels shared = node.labels().only(key -> !NodeLabels.isOwn(key, node));
    return NodeGroup.builder(node.name(), NodeLifecycle.asNew(node))
        .members(LabelSelector.of(shared))
        .build();
  }

  /** The zone outweighs all other labels, since volumes are tied to it. */
  private static long likeness(Node template, Node node) {
    return node.labels().entrySet().stream()
        .filter(label -> label.getValue().equals(template.labels().get(label.getKey())))
        .mapToLong(label -> label.getKey().equals(Labels.ZONE) ? node.labels().size() : 1)
        .sum();
  }

  /** Adds a node's replacement, with its daemon pods, and returns its name. */
  String add(String replaced) {
    Blueprint blueprint = requireNonNull(byNode.get(replaced));
    String name =
        blueprint.template().node().name() + "-new-" + made.merge(blueprint, 1, Integer::sum);
    return blueprint.addTo(simulation.state(), blueprint.node(name, simulation.state())).name();
  }
}
