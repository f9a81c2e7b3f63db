package dev.headroom.estimator;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.Labels;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import dev.headroom.core.Workload;
import dev.headroom.estimator.binpacking.BinpackingEstimator;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaledown.ScaleDownPlanner;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaleup.ClusterLimits;
import dev.headroom.estimator.scaleup.PackingMode;
import dev.headroom.estimator.scaleup.PackingProblem;
import dev.headroom.estimator.scaleup.PackingSolution;
import dev.headroom.estimator.scaleup.ScaleUpPlanner;
import dev.headroom.estimator.scaleup.ScaleUpRequest;
import dev.headroom.estimator.sets.SetEstimator;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every question about one random cluster, so that two checkers' answers can be compared. */
public final class EveryQuestion {
  private final Cluster cluster;
  private final List<Pod> pending = new ArrayList<>();
  private final List<Workload> workloads = new ArrayList<>();
  private final List<NodeGroup> groups = new ArrayList<>();
  private final NodeTemplate template;

  public EveryQuestion(RandomCluster random) {
    Cluster plain = new RandomScheduling(random).measured(random.cluster(random.between(1, 7)));
    ClusterObjects objects =
        plain.objects().toBuilder()
            .addAll(random.daemons().stream().map(DaemonSet::new).toList())
            .build();
    cluster = new Cluster(plain.nodes(), plain.pods(), objects, List.of());
    // Like pods need not be neighbours.
    random.pendingPods().forEach(pod -> pending.add(random.between(0, pending.size()), pod));
    for (int i = random.between(1, 3); i > 0; i--) {
      workloads.add(Workload.of(random.pod(), random.between(1, 4)));
    }
    boolean priced = random.chance(0.5);
    for (int i = random.between(1, 4); i > 0; i--) {
      groups.add(
          NodeGroup.builder("group-" + i, random.node())
              .maxSize(random.chance(0.4) ? random.between(0, 4) : Integer.MAX_VALUE)
              .pricePerHour(priced ? random.pick(List.of(0.2, 0.3, 1.0)) : null)
              .build());
    }
    template = new NodeTemplate(random.node(), random.daemons());
  }

  /** Returns each answer, by the question's name. */
  public Map<String, Object> answers(PredicateChecker checker) {
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(cluster);
    Pod probe = workloads.get(0).template();
    ScaleUpRequest request =
        ScaleUpRequest.builder().pods(pending).workloads(workloads).groups(groups).build();
    ScaleUpPlanner.Builder planner = ScaleUpPlanner.builder(checker);
    ScaleUpPlanner firstFit = planner.build();
    Map<String, Object> answers = new LinkedHashMap<>();
    answers.put("fit", new ReplicaEstimator(checker).estimate(snapshot, probe));
    answers.put("sets", new SetEstimator(checker).estimate(snapshot, workloads));
    answers.put(
        "grow",
        firstFit.replicasWithGrowth(
            snapshot, probe, groups, new ClusterLimits(12, Resources.NONE), null));
    answers.put("binpack", new BinpackingEstimator(checker).estimate(snapshot, pending, template));
    answers.put("first-fit", firstFit.plan(snapshot, request));
    answers.put(
        "scheduler", planner.packing(PackingMode.scheduler()).build().plan(snapshot, request));
    List<PackingProblem> problems = new ArrayList<>();
    answers.put(
        "tight",
        planner
            .packing(
                PackingMode.tight(
                    (problem, late) -> {
                      problems.add(problem);
                      return new PackingSolution(List.of(), 0);
                    }))
            .build()
            .plan(snapshot, request));
    answers.put("tight problems", problems);
    answers.put(
        "scale-down",
        new ScaleDownPlanner(checker)
            .plan(
                snapshot,
                ScaleDownRequest.builder()
                    .pendingPods(pending.subList(0, Math.min(3, pending.size() - 1)))
                    .build()));
    answers.put(
        "outage",
        new OutageSimulator(checker)
            .withRecovery(firstFit, groups, null)
            .each(snapshot, Labels.HOSTNAME));
    return answers;
  }
}
