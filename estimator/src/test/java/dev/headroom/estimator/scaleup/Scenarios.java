package dev.headroom.estimator.scaleup;

import dev.headroom.core.Cluster;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Workload;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Short ways to set up a scale-up question. */
final class Scenarios {
  static final Cluster EMPTY = Cluster.of(List.of(), List.of());
  static final String GPU = "nvidia.com/gpu";

  private Scenarios() {}

  static Node.Builder node(String name, String cpu) {
    return Node.builder(name).allocatable("cpu", cpu, "memory", cpu + "Gi");
  }

  /** Returns a group whose members have its name as their {@code pool} label. */
  static NodeGroup.Builder group(Node.Builder template) {
    String name = template.build().name();
    return NodeGroup.builder(name, template.label("pool", name).build())
        .members(LabelSelector.of("pool", name));
  }

  static NodeGroup.Builder group(String name, String cpu) {
    return group(node(name, cpu));
  }

  static NodeGroup.Builder zone(String name) {
    return group(node(name, "8").label(Labels.ZONE, name));
  }

  static Pod.Builder pod(String name, String cpu) {
    return Pod.builder(name).label("app", name).requests("cpu", cpu);
  }

  static Pod.Builder spread(String name, String cpu, String key, int minDomains) {
    SpreadConstraint rule = SpreadConstraint.of(1, key, LabelSelector.of("app", name));
    return pod(name, cpu).editSpec(spec -> spec.spread(rule.withMinDomains(minDomains)));
  }

  static Workload copies(int replicas, Pod.Builder pod) {
    return Workload.of(pod.build(), replicas);
  }

  static ScaleUpRequest.Builder request(Workload workload, NodeGroup.Builder... groups) {
    return request(List.of(workload), groups);
  }

  static ScaleUpRequest.Builder request(List<Workload> workloads, NodeGroup.Builder... groups) {
    return ScaleUpRequest.builder()
        .workloads(workloads)
        .groups(Stream.of(groups).map(NodeGroup.Builder::build).toList());
  }

  static ScaleUpPlanner.Builder planner() {
    return ScaleUpPlanner.builder(PredicateChecker.standard());
  }

  static ScaleUpPlan plan(Cluster cluster, ScaleUpRequest.Builder request) {
    return plan(planner(), cluster, request);
  }

  static ScaleUpPlan plan(
      ScaleUpPlanner.Builder planner, Cluster cluster, ScaleUpRequest.Builder request) {
    return planner
        .build()
        .plan(DeltaClusterSnapshot.of(cluster), request.pods(cluster.pendingPods()).build());
  }

  /** Returns the new nodes of each group that grows. */
  static Map<String, Integer> growth(ScaleUpPlan plan) {
    return plan.groups().stream()
        .filter(each -> each.newNodes() > 0)
        .collect(Collectors.toMap(each -> each.group().name(), GroupGrowth::newNodes));
  }

  static List<String> placedOn(ScaleUpPlan plan) {
    return plan.placements().stream().map(each -> each.pod().name() + "@" + each.node()).toList();
  }
}
