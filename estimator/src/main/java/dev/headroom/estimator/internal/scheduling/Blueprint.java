package dev.headroom.estimator.internal.scheduling;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DeviceClass;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.snapshot.internal.index.Assumptions;
import dev.headroom.snapshot.internal.nodes.NodeState;
import dev.headroom.snapshot.internal.nodes.PodRun;
import dev.headroom.snapshot.internal.state.DeltaState;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A template made ready for stamping out nodes, which share its labels' keys, taints and pods. */
public final class Blueprint {
  private final NodeTemplate template;
  private final Node model;
  private final @Nullable PodRun daemons;
  private final String namePrefix;
  private final boolean declaresTerms;

  private final List<String> perNodeKeys;

  public Blueprint(NodeTemplate template) {
    this(template, Set.of());
  }

  /** Each node gets its name as the value of some labels, as it does for the host name. */
  public Blueprint(NodeTemplate template, Set<String> perNodeKeys) {
    this.perNodeKeys = perNodeKeys.stream().filter(key -> !key.equals(Labels.HOSTNAME)).toList();
    this.template = template;
    this.model =
        template.node().toBuilder()
            .annotation(NodeTemplate.SIMULATED, "true")
            .label(Labels.HOSTNAME, "")
            .images(List.of())
            .build();
    this.daemons = PodRun.chainOf(template.daemons());
    this.namePrefix = template.node().name() + "-new-";
    this.declaresTerms =
        template.daemons().stream().anyMatch(pod -> !pod.spec().podAntiAffinity().isEmpty());
  }

  public NodeTemplate template() {
    return template;
  }

  /** Returns whether each of its nodes has a value of its own for a label. */
  public boolean namesEach(String key) {
    return key.equals(Labels.HOSTNAME) || perNodeKeys.contains(key);
  }

  /** Returns the value that all its nodes have for a label, or null. */
  @Nullable String shared(String key) {
    return namesEach(key) ? null : model.labels().get(key);
  }

  /** Returns the new node with a number, counted from 1. */
  Node node(int number, DeltaState state) {
    return node(namePrefix + number, state);
  }

  /** Returns a new node under a name, or under one like it if a cluster has that already. */
  public Node node(String wanted, DeltaState state) {
    String name = wanted;
    for (int step = 1; state.node(name) != null; step++) {
      name = wanted + "-" + step;
    }
    Node node = model.named(name);
    for (int i = 0; i < perNodeKeys.size(); i++) {
      node = node.toBuilder().label(perNodeKeys.get(i), name).build();
    }
    return node;
  }

  public NodeState addTo(DeltaState state, Node node) {
    if (!daemonsUseDevices(state.objects())) {
      return state.addNode(node, daemons);
    }
    // Each node's own devices are chosen for them, so they cannot share a chain.
    NodeState added = state.addNode(node, null);
    for (Pod daemon : template.daemons()) {
      state.addSimulated(added, daemon, List.of(daemon), 0, 1);
      added = requireNonNull(state.at(added.slot()));
    }
    return added;
  }

  private boolean daemonsUseDevices(ClusterObjects objects) {
    return !objects.list(DeviceClass.class).isEmpty()
        && template.daemons().stream().anyMatch(pod -> Assumptions.usesDevices(pod, objects));
  }

  /** Returns whether its pods may repel pods that were placed before the node was added. */
  boolean declaresTerms() {
    return declaresTerms;
  }
}
