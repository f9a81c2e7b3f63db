package dev.headroom.estimator.capacity;

import dev.headroom.core.Labels;
import dev.headroom.core.Pod;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.capacity.CapacityReport.Risk;
import dev.headroom.estimator.capacity.CapacityReport.ZoneLoss;
import dev.headroom.estimator.internal.lifecycle.PodLifecycle;
import dev.headroom.estimator.internal.scheduling.Simulation;
import dev.headroom.estimator.outage.OutageGate;
import dev.headroom.estimator.outage.OutageReport;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.outage.OutageVerdict;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.Fork;
import dev.headroom.snapshot.NodeInfo;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds the workloads that one zone or one node takes down, and whether they come back. */
final class Losses {
  /** Marks the nodes that are worth losing, under their names. */
  private static final String SOLE_HOST = "headroom.dev/sole-host";

  private final ClusterSnapshot snapshot;
  private final OutageSimulator simulator;
  private final Findings findings;

  Losses(Simulation simulation, Findings findings) {
    this.snapshot = simulation.snapshot();
    this.simulator = new OutageSimulator(simulation.checker()).withoutReasons();
    this.findings = findings;
  }

  List<ZoneLoss> ofZones() {
    if (snapshot.nodes().stream()
        .noneMatch(node -> node.node().labels().containsKey(Labels.ZONE))) {
      return List.of();
    }
    OutageReport outages = simulator.each(snapshot, Labels.ZONE);
    findings.warnings.addAll(outages.warnings());
    judge(outages, Risk.Kind.ZONE_LOSS);
    return outages.scenarios().stream()
        .map(each -> new ZoneLoss(each.name(), each.displaced(), each.stranded().size()))
        .toList();
  }

  /** Loses only the nodes that have all the ready pods of some workload. */
  void ofHosts() {
    Map<WorkloadId, Set<String>> hosts = new HashMap<>();
    for (NodeInfo node : snapshot.nodes()) {
      for (Pod pod : node.pods()) {
        if (!PodLifecycle.staysBehind(pod) && !pod.status().unready()) {
          hosts
              .computeIfAbsent(WorkloadId.of(pod, snapshot.objects()), unused -> new HashSet<>())
              .add(node.name());
        }
      }
    }
    Set<String> sole = new TreeSet<>();
    hosts.forEach(
        (id, nodes) -> sole.addAll(nodes.size() == 1 && Findings.isLasting(id) ? nodes : Set.of()));
    if (!sole.isEmpty()) {
      try (Fork unused = snapshot.openFork()) {
        for (String name : sole) {
          snapshot.updateNode(
              snapshot.node(name).orElseThrow().node().toBuilder().label(SOLE_HOST, name).build());
        }
        judge(simulator.each(snapshot, SOLE_HOST), Risk.Kind.HOST_LOSS);
      }
    }
  }

  private void judge(OutageReport outages, Risk.Kind kind) {
    for (OutageVerdict.Impact impact : OutageGate.DEFAULT.judge(snapshot, outages).impacts()) {
      String where = impact.scenario().name();
      for (OutageVerdict.Replicas each : impact.workloads()) {
        if (each.hasNoneLeft() && Findings.isLasting(each.workload())) {
          // Its unready pods elsewhere are no way back.
          int back = Math.max(0, each.ready() - (each.replicas() - each.rescheduled()));
          findings.risks.add(
              new Risk(
                  kind,
                  each.workload(),
                  each.ready(),
                  where,
                  back == 0,
                  cause(where, each.ready(), back)));
        }
      }
    }
  }

  private static String cause(String where, int ready, int back) {
    if (ready == 1) {
      return "losing %s takes its only ready pod, which %s"
          .formatted(where, back == 0 ? "fits nowhere else" : "restarts elsewhere");
    }
    return "losing %s takes all its ready pods; %s"
        .formatted(
            where,
            back == 0
                ? "none fits elsewhere"
                : back == ready
                    ? "they restart elsewhere"
                    : "only " + back + " can restart elsewhere");
  }
}
