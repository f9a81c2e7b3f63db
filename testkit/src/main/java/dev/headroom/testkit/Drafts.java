package dev.headroom.testkit;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Node;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Workload;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.NodeInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Makes clusters of drawn parts. Names and places are worked out here, not drawn, so that any part
 * can shrink or go and leave a valid cluster.
 */
record Drafts(PredicateChecker checker) {
  /** A workload, whose replicas look for nodes from {@code first} on, {@code stride} apart. */
  record Replicas(Pod template, int count, int first, int stride) {}

  /** A change, whose {@code target} counts round the nodes or the pods. */
  record Edit(Kind kind, int target, Node node, Pod pod) {
    enum Kind {
      ADD_POD,
      DELETE_POD,
      ADD_NODE,
      DELETE_NODE,
      CORDON,
      RELABEL
    }
  }

  Cluster cluster(
      List<Node> drawn,
      List<Replicas> workloads,
      Optional<Integer> webBudget,
      boolean daemons,
      ClusterObjects others) {
    List<Node> nodes =
        IntStream.range(0, drawn.size()).mapToObj(i -> drawn.get(i).named("node-" + i)).toList();
    ClusterObjects.Builder objects = others.toBuilder();
    webBudget.ifPresent(
        allowed ->
            objects.add(
                new DisruptionBudget(
                    "default", "web", LabelSelector.of(Parts.APP, "web"), allowed)));
    List<Pod> pods = new ArrayList<>();
    if (daemons) {
      DaemonSet set = Parts.daemonSet();
      objects.add(set);
      nodes.forEach(
          node -> pods.add(running(set.template().named(set.name() + "-" + node.name()), node)));
    }
    ClusterSnapshot snapshot =
        BasicClusterSnapshot.of(new Cluster(nodes, pods, objects.build(), List.of()));
    for (int i = 0; i < workloads.size(); i++) {
      Replicas workload = workloads.get(i);
      int first = workload.first();
      for (Pod pod : replicas(workload, String.valueOf(i))) {
        pods.add(schedule(snapshot, pod, first));
        first += workload.stride();
      }
    }
    return new Cluster(nodes, pods, snapshot.objects(), List.of());
  }

  static List<Pod> replicas(Replicas workload, String suffix) {
    Pod template = workload.template();
    String name = template.name() + "-" + suffix;
    Owner owner = template.controller();
    return Workload.of(
            template.toBuilder()
                .name(name)
                .controller(owner == null ? null : new Owner(owner.kind(), name))
                .build(),
            workload.count())
        .pods();
  }

  /** Returns the pod on the first node that takes it, or pending. */
  private Pod schedule(ClusterSnapshot snapshot, Pod pod, int first) {
    List<NodeInfo> nodes = snapshot.nodes();
    Collections.rotate(nodes, -first);
    for (NodeInfo node : nodes) {
      if (checker.check(snapshot, pod, node.name()).isEmpty()) {
        Pod bound = running(pod, node.node());
        snapshot.forceAddPod(bound, node.name());
        return bound;
      }
    }
    return pod;
  }

  private static Pod running(Pod pod, Node node) {
    return pod.toBuilder()
        .nodeName(node.name())
        .status(PodStatus.of(PodStatus.Phase.RUNNING))
        .build();
  }

  List<Change> changes(Cluster start, List<Edit> edits) {
    List<Change> changes = new ArrayList<>();
    Cluster before = start;
    for (Edit edit : edits) {
      List<Node> nodes = new ArrayList<>(before.nodes());
      List<Pod> pods = new ArrayList<>(before.pods());
      String description = apply(edit, "late" + changes.size(), before, nodes, pods);
      Cluster after = new Cluster(nodes, pods, before.objects(), List.of());
      changes.add(new Change(description, before, after));
      before = after;
    }
    return List.copyOf(changes);
  }

  private String apply(Edit edit, String suffix, Cluster before, List<Node> nodes, List<Pod> pods) {
    if (edit.kind() == Edit.Kind.DELETE_POD && !pods.isEmpty()) {
      return pods.remove(edit.target() % pods.size()) + " is deleted";
    }
    if (edit.kind() == Edit.Kind.ADD_POD || edit.kind() == Edit.Kind.DELETE_POD) {
      Pod pod = replicas(new Replicas(edit.pod(), 1, 0, 0), suffix).get(0);
      Pod added = schedule(BasicClusterSnapshot.of(before), pod, edit.target());
      pods.add(added);
      return added
          + (added.isPending() ? " is created, and waits" : " starts on " + added.nodeName());
    }
    if (edit.kind() == Edit.Kind.ADD_NODE || nodes.isEmpty()) {
      Node added = edit.node().named("node-" + suffix);
      nodes.add(added);
      return added + " joins";
    }
    int index = edit.target() % nodes.size();
    Node node = nodes.get(index);
    if (edit.kind() == Edit.Kind.DELETE_NODE) {
      pods.removeIf(pod -> pod.nodeName().equals(node.name()));
      return nodes.remove(index) + " is deleted with its pods";
    }
    if (edit.kind() == Edit.Kind.CORDON) {
      nodes.set(index, node.toBuilder().unschedulable(!node.unschedulable()).build());
      return node + (node.unschedulable() ? " is uncordoned" : " is cordoned");
    }
    nodes.set(index, node.toBuilder().labels(edit.node().named(node.name()).labels()).build());
    return node + " is labelled anew";
  }
}
