package dev.headroom.estimator;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeLoad;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSelection;
import dev.headroom.core.Requirement;
import dev.headroom.core.Resources;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Weighted;
import dev.headroom.fixtures.RandomCluster;
import dev.headroom.predicates.LoadAwareArgs;
import dev.headroom.predicates.NodeScore;
import dev.headroom.predicates.PredicateChecker;
import dev.headroom.predicates.ScoringStrategy;
import dev.headroom.snapshot.ClusterSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A random cluster with load and preferences, and a random profile that reads them. */
public final class RandomScheduling {
  private static final Instant NOON = Instant.parse("2025-01-01T12:00:00Z");
  private static final List<String> APPS = List.of("web", "db", "cache");
  private static final List<String> KEYS = List.of(Labels.HOSTNAME, Labels.ZONE);

  private final RandomCluster random;

  public RandomScheduling(RandomCluster random) {
    this.random = random;
  }

  /** Returns a profile, with load-aware scheduling at a given chance. */
  public PredicateChecker checker(double loadChance) {
    PredicateChecker.Builder builder =
        PredicateChecker.builder()
            .scoringStrategy(
                new ScoringStrategy(
                    random.pick(List.of(ScoringStrategy.Type.values())),
                    Map.of("cpu", 2, "memory", 1, "example.com/gpu", 3),
                    Map.of(10, 2, 60, 10, 100, 0)));
    if (random.chance(0.2)) {
      builder.defaultConstraints(
          List.of(SpreadConstraint.of(2, random.pick(KEYS), LabelSelector.NOTHING)));
    }
    if (random.chance(0.1)) {
      builder.plugin(TestCheckers.FILTER_ONLY);
    }
    return (random.chance(loadChance) ? builder.loadAware(loadArgs()) : builder).build();
  }

  private LoadAwareArgs loadArgs() {
    LoadAwareArgs.Builder args =
        LoadAwareArgs.builder(InstantSource.fixed(NOON))
            .usageThresholds(Map.of("cpu", random.between(30, 90), "memory", random.between(0, 95)))
            .enableScheduleWhenNodeMetricsExpired(random.chance(0.5))
            .scoreAccordingProdUsage(random.chance(0.3));
    if (random.chance(0.3)) {
      args.prodUsageThresholds(Map.of("cpu", random.between(20, 70)));
    }
    if (random.chance(0.3)) {
      args.aggregatedThresholds(
          Map.of("cpu", 70), NodeLoad.Statistic.P95, Duration.ofMinutes(5L * random.between(0, 2)));
    }
    return args.build();
  }

  /** Returns a cluster in which most nodes and pods have been measured. */
  public Cluster cluster() {
    return measured(random.cluster());
  }

  /** Adds load, preferences and controllers' selectors to a cluster. */
  public Cluster measured(Cluster plain) {
    List<Pod> pods = plain.pods().stream().map(this::varied).toList();
    ClusterObjects.Builder objects = plain.objects().toBuilder();
    for (Node node : plain.nodes()) {
      if (random.chance(0.9)) {
        objects.add(load(node, pods));
      }
    }
    for (String app : APPS) {
      if (random.chance(0.4)) {
        objects.add(
            new PodSelection(
                "default", new Owner("ReplicaSet", app), LabelSelector.of("app", app)));
      }
    }
    return new Cluster(plain.nodes(), pods, objects.build(), List.of());
  }

  private NodeLoad load(Node node, List<Pod> pods) {
    List<NodeLoad.PodUsage> shares = new ArrayList<>();
    Resources usage = cpu(300);
    for (Pod pod : pods) {
      if (pod.nodeName().equals(node.name()) && random.chance(0.8)) {
        Resources used = cpu(700);
        shares.add(new NodeLoad.PodUsage(pod.namespace(), pod.name(), used, random.chance(0.8)));
        usage = usage.plus(used);
      }
    }
    return new NodeLoad(
        node.name(),
        NOON.minusSeconds(random.between(0, 200)),
        NodeLoad.DEFAULT_INTERVAL,
        usage,
        Resources.NONE,
        List.of(new NodeLoad.Aggregate(NodeLoad.Statistic.P95, Duration.ofMinutes(5), cpu(2000))),
        shares);
  }

  private Resources cpu(int most) {
    return Resources.NONE.with("cpu", random.between(1, most));
  }

  /** Now and then gives a pod another class of load, or a preference. */
  public Pod varied(Pod pod) {
    Pod.Builder varied = pod.toBuilder();
    if (random.chance(0.2)) {
      varied.label(
          "koordinator.sh/priority-class", random.pick(List.of("koord-batch", "koord-free")));
    }
    if (random.chance(0.1)) {
      NodeSelectorTerm term = NodeSelectorTerm.of(Requirement.in(Labels.ZONE, "b"));
      varied.editSpec(spec -> spec.preferredNodes(List.of(new Weighted<>(10, term))));
    }
    if (random.chance(0.1)) {
      PodAffinityTerm term =
          PodAffinityTerm.of(LabelSelector.of("app", random.pick(APPS)), random.pick(KEYS));
      varied.editSpec(spec -> spec.preferredPods(List.of(new Weighted<>(-5, term))));
    }
    return varied.build();
  }

  /**
   * Runs every plugin on every node for every pod, and goes round for as long as that places one.
   */
  public static List<Placement> placeByScore(
      PredicateChecker checker, ClusterSnapshot snapshot, List<Pod> pods) {
    List<Pod> queue = new ArrayList<>(pods);
    List<Placement> placements = new ArrayList<>();
    for (int before = -1; placements.size() > before; ) {
      before = placements.size();
      for (Pod pod : List.copyOf(queue)) {
        List<NodeScore> scores = checker.score(snapshot, pod);
        if (!scores.isEmpty()) {
          snapshot.forceAddPod(pod, scores.get(0).node());
          placements.add(new Placement(pod, scores.get(0).node()));
          queue.remove(pod);
        }
      }
    }
    return placements;
  }
}
