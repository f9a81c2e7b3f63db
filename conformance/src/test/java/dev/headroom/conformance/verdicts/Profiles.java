package dev.headroom.conformance.verdicts;

import static dev.headroom.conformance.plane.Manifests.documents;
import static dev.headroom.conformance.plane.Manifests.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.kubernetes.Input;
import dev.headroom.kubernetes.SchedulerConfiguration;
import dev.headroom.predicates.PredicateChecker;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/** Scheduler profiles that between them use every scoring strategy and argument. */
final class Profiles {
  private static final String ALL =
      """
      {}
      ---
      pluginConfig:
      - name: NodeResourcesFit
        args:
          scoringStrategy:
            type: MostAllocated
            resources: [{name: cpu, weight: 3}, {name: memory}, {name: nvidia.com/gpu, weight: 5}]
      - name: InterPodAffinity
        args: {hardPodAffinityWeight: 40}
      ---
      pluginConfig:
      - name: NodeResourcesFit
        args:
          scoringStrategy:
            type: RequestedToCapacityRatio
            resources: [{name: cpu, weight: 2}, {name: memory}, {name: ephemeral-storage}]
            requestedToCapacityRatio:
              shape: [{utilization: 10, score: 0}, {utilization: 60, score: 10}, {utilization: 90, score: 3}]
      - name: NodeResourcesBalancedAllocation
        args:
          resources: [{name: cpu}, {name: memory}, {name: ephemeral-storage}, {name: nvidia.com/gpu}]
      - name: InterPodAffinity
        args: {ignorePreferredTermsOfExistingPods: true}
      ---
      plugins:
        multiPoint:
          enabled: [{name: NodeAffinity, weight: 7}]
          disabled: [{name: NodePorts}]
        score:
          enabled: [{name: PodTopologySpread, weight: 5}]
          disabled: [{name: NodeResourcesBalancedAllocation}]
      pluginConfig:
      - name: PodTopologySpread
        args:
          defaultingType: List
          defaultConstraints:
          - {maxSkew: 2, topologyKey: rack, whenUnsatisfiable: ScheduleAnyway}
          - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}
      - name: NodeResourcesFit
        args: {ignoredResourceGroups: [nvidia.com]}
      - name: NodeAffinity
        args:
          addedAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: NotIn, values: [r4]}]}]
            preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 20, preference: {matchExpressions: [{key: disk, operator: Exists}]}}
      """;

  private Profiles() {}

  /** Returns Headroom's reading of a profile, or its default if there is none. */
  static PredicateChecker checker(JsonNode profile) {
    if (profile == null || profile.isEmpty()) {
      return PredicateChecker.standard();
    }
    ObjectNode file =
        yaml(
            "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, profiles: [%s]}",
            profile);
    return SchedulerConfiguration.read(
            Input.ofText("profile.json", file.toString()), InstantSource.fixed(Instant.EPOCH))
        .checker();
  }

  static List<ObjectNode> all() {
    return documents(ALL);
  }
}
