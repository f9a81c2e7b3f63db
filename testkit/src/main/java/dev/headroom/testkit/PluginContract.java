package dev.headroom.testkit;

import static dev.headroom.testkit.PlanReplay.require;
import static java.util.stream.Collectors.toMap;

import dev.headroom.core.Cluster;
import dev.headroom.core.GangMember;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.estimator.Headroom;
import dev.headroom.estimator.Limits;
import dev.headroom.estimator.NodeTemplate;
import dev.headroom.estimator.Unplaced;
import dev.headroom.estimator.consolidation.ConsolidationPlanner;
import dev.headroom.estimator.consolidation.ConsolidationRequest;
import dev.headroom.estimator.outage.OutageSimulator;
import dev.headroom.estimator.replicas.ReplicaEstimate;
import dev.headroom.estimator.replicas.ReplicaEstimator;
import dev.headroom.estimator.scaledown.ScaleDownPlanner;
import dev.headroom.estimator.scaledown.ScaleDownRequest;
import dev.headroom.estimator.scaleup.ScaleUpPlan;
import dev.headroom.predicates.Explanation;
import dev.headroom.predicates.NodeScore;
import dev.headroom.predicates.Plugin;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.snapshot.BasicClusterSnapshot;
import dev.headroom.snapshot.ClusterSnapshot;
import dev.headroom.snapshot.DeltaClusterSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

/**
 * The properties that every plugin must have. The engine trusts what a plugin declares, so a wrong
 * count, signature or index gives wrong answers and no error. These compare its shortcuts with
 * asking the plugin afresh about each pod.
 *
 * <p>Extend it in your tests. It takes some seconds; {@code @PropertyDefaults} on your class sets
 * the number of tries. The plugin is called from several threads.
 */
@PropertyDefaults(tries = 300)
public abstract class PluginContract {
  private static final int MOST_REPLICAS = 40;

  /** For subclasses. */
  protected PluginContract() {}

  /** Returns the plugin to test. */
  protected abstract Plugin plugin();

  /** Returns nodes and pods that have the labels and annotations which the plugin reads. */
  protected ClusterArbitraries arbitraries() {
    return ClusterArbitraries.DEFAULT;
  }

  /** Without this, the other properties would pass whatever the plugin did. */
  @Property
  public final void theArbitrariesReachThePlugin(
      @ForAll("contractClusters") Cluster cluster, @ForAll("contractPods") List<Pod> pods) {
    ClusterSnapshot snapshot = BasicClusterSnapshot.of(cluster);
    PredicateChecker checker = checker();
    boolean matters =
        pods.stream()
            .anyMatch(
                pod ->
                    !Answer.of(checker, snapshot, pod)
                        .hasTheEffectOf(Answer.of(PredicateChecker.standard(), snapshot, pod)));
    Statistics.label("the plugin changes a verdict or a score")
        .collect(matters)
        .coverage(seen -> seen.check(true).count(this::requireEffect));
  }

  private void requireEffect(int times) {
    require(
        times > 0,
        "%s changed no verdict and no score; override arbitraries() to draw what it reads",
        plugin().name());
  }

  /** What the plugin keeps about a cluster follows changes, reverts and branches. */
  @Property
  public final void answersDependOnTheClusterAndNotOnItsHistory(
      @ForAll("contractChanges") List<Change> changes, @ForAll("contractPod") Pod pod) {
    PredicateChecker checker = checker();
    Cluster start = changes.get(0).before();
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(start);
    assertAnswersAfresh(checker, snapshot, start, pod, "at first");
    ClusterSnapshot branch = snapshot.branch();
    for (Change change : changes) {
      snapshot.fork();
      change.applyTo(snapshot);
      assertAnswersAfresh(checker, snapshot, change.after(), pod, "once " + change);
    }
    assertAnswersAfresh(checker, branch, start, pod, "in a branch from before the changes");
    for (int i = changes.size() - 1; i >= 0; i--) {
      snapshot.revert();
      assertAnswersAfresh(
          checker,
          snapshot,
          changes.get(i).before(),
          pod,
          "after reverting that " + changes.get(i));
    }
  }

  private void assertAnswersAfresh(
      PredicateChecker checker, ClusterSnapshot snapshot, Cluster cluster, Pod pod, String when) {
    Answer actual = Answer.of(checker, snapshot, pod);
    Answer fresh = Answer.of(checker(), BasicClusterSnapshot.of(cluster), pod);
    require(
        actual.equals(fresh), "%s, %s gets %s, but in a new snapshot %s", when, pod, actual, fresh);
  }

  /** Pods that the plugin does not tell apart get the same verdicts and scores. */
  @Property
  public final void podsThatCountAsAlikeAreJudgedAlike(
      @ForAll("contractClusters") Cluster cluster, @ForAll("contractPods") List<Pod> pods) {
    PredicateChecker checker = checker();
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(cluster);
    // With one spec, only what the plugins declare can keep them apart.
    List<Pod> twins =
        pods.stream().map(pod -> pod.toBuilder().spec(pods.get(0).spec()).build()).toList();
    for (List<Pod> alike : checker.groupAlike(snapshot, twins)) {
      Answer first = Answer.of(checker, snapshot, alike.get(0));
      for (Pod pod : alike) {
        Answer answer = Answer.of(checker, snapshot, pod);
        require(
            answer.equals(first),
            "%s and %s count as alike, but get %s and %s",
            alike.get(0),
            pod,
            first,
            answer);
      }
    }
  }

  /**
   * A count of replicas equals placing them one at a time, each on the first node that takes it.
   */
  @Property
  public final void countsEqualPlacingOneAtATime(
      @ForAll("contractClusters") Cluster cluster, @ForAll("contractPod") Pod drawn) {
    // Under affinity, the count is that of the best first node.
    Pod pod = drawn.toBuilder().editSpec(spec -> spec.podAffinity(List.of())).build();
    PredicateChecker checker = checker();
    int counted =
        new ReplicaEstimator(checker, Limits.DEFAULT.withMaxReplicas(MOST_REPLICAS))
            .estimate(DeltaClusterSnapshot.of(cluster), pod)
            .replicas();
    ClusterSnapshot snapshot = BasicClusterSnapshot.of(cluster);
    int placed = 0;
    for (; placed < MOST_REPLICAS; placed++) {
      Pod next = pod.named(pod.name() + "-replica-" + placed);
      Optional<String> node = checker.findNode(snapshot, next);
      if (node.isEmpty()) {
        break;
      }
      snapshot.forceAddPod(next, node.get());
    }
    require(
        counted == placed,
        "%s copies of %s are counted, but one at a time %s fit",
        counted,
        pod,
        placed);
  }

  /** Plans that add nodes replay, and leave over no pod that fits. */
  @Property
  public final void plansToGrowReplay(
      @ForAll("contractClusters") Cluster cluster,
      @ForAll("contractPods") List<Pod> pods,
      @ForAll("contractGroups") List<NodeGroup> groups) {
    PredicateChecker checker = checker();
    Headroom headroom = Headroom.of(cluster, checker);
    ScaleUpPlan plan = headroom.scaleUp(pods, groups);
    ClusterSnapshot after = PlanReplay.on(cluster, checker).assertReplays(plan).snapshot();
    for (Unplaced left : plan.unschedulable()) {
      Optional<String> node = checker.findNode(after, left.pod());
      require(
          node.isEmpty() || GangMember.of(left.pod()) != null,
          "%s is left over, but fits on %s",
          left.pod(),
          node.orElse(""));
    }
    Node template = groups.get(0).template();
    PlanReplay.on(cluster, checker)
        .assertReplays(headroom.binpack(pods, template), NodeTemplate.of(template));
  }

  /** Scale-downs, consolidations and outages replay. */
  @Property
  public final void plansThatMovePodsReplay(
      @ForAll("contractClusters") Cluster cluster,
      @ForAll("contractGroups") List<NodeGroup> groups) {
    PredicateChecker checker = checker();
    ClusterSnapshot snapshot = DeltaClusterSnapshot.of(cluster);
    ScaleDownRequest request = ScaleDownRequest.builder().groups(groups).build();
    PlanReplay.on(cluster, checker)
        .assertReplays(new ScaleDownPlanner(checker).plan(snapshot, request));
    PlanReplay.on(cluster, checker)
        .assertReplays(
            new ConsolidationPlanner(checker).plan(snapshot, ConsolidationRequest.of(request)));
    PlanReplay.on(cluster, checker)
        .assertReplays(new OutageSimulator(checker.preempting()).each(snapshot, Labels.HOSTNAME));
  }

  /** One instance gives several threads the answers that it gives one. */
  @Property(tries = 30)
  public final void threadsGetTheSameAnswers(
      @ForAll("contractClusters") Cluster cluster, @ForAll("contractPods") List<Pod> pods) {
    PredicateChecker checker = checker();
    Function<Pod, ReplicaEstimate> count = pod -> Headroom.of(cluster, checker).fit(pod);
    List<ReplicaEstimate> alone = pods.stream().map(count).toList();
    List<ReplicaEstimate> together = pods.parallelStream().map(count).toList();
    require(together.equals(alone), "several threads get %s, but one gets %s", together, alone);
  }

  private PredicateChecker checker() {
    return PredicateChecker.builder().plugin(plugin()).build();
  }

  @Provide
  final Arbitrary<Cluster> contractClusters() {
    return arbitraries().withChecker(checker()).clusters();
  }

  @Provide
  final Arbitrary<List<Change>> contractChanges() {
    return arbitraries().withChecker(checker()).changes();
  }

  @Provide
  final Arbitrary<Pod> contractPod() {
    return arbitraries().pods();
  }

  @Provide
  final Arbitrary<List<Pod>> contractPods() {
    return arbitraries().pendingPods();
  }

  @Provide
  final Arbitrary<List<NodeGroup>> contractGroups() {
    return arbitraries().groups();
  }

  private record Answer(Explanation verdicts, List<NodeScore> scores) {
    static Answer of(PredicateChecker checker, ClusterSnapshot snapshot, Pod pod) {
      return new Answer(checker.explain(snapshot, pod), checker.score(snapshot, pod));
    }

    boolean hasTheEffectOf(Answer other) {
      return totals().equals(other.totals());
    }

    private Map<String, Long> totals() {
      return scores.stream().collect(toMap(NodeScore::node, NodeScore::total));
    }
  }
}
