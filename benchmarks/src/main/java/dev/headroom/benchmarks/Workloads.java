package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Container;
import dev.headroom.core.HostPort;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodStatus;
import dev.headroom.core.Resources;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.commons.math3.random.MersenneTwister;

/**
 * The benchmark workloads, as a reader would leave them: pods of one service share their spec and
 * labels. The traces {@code openb} and {@code dlrm} are read from a folder; see {@link Traces}.
 */
public final class Workloads {
  static final List<String> ZONES = List.of("zone-a", "zone-b", "zone-c");

  private static final int REPLICAS_PER_SERVICE = 50;
  private static final int PODS_PER_NODE = 30;

  /** A cluster with pending pods, and the groups that may grow for them. */
  public record ScaleUp(Cluster cluster, List<NodeGroup> groups) {}

  private Workloads() {}

  /**
   * Returns {@code uniform}, {@code openb}, {@code dlrm}, {@code antiaffinity} or {@code zonal}.
   */
  public static ScaleUp scaleUp(String name, int scale) {
    return switch (name) {
      case "uniform" -> uniform(scale);
      case "openb" -> Traces.openb(scale);
      case "dlrm" -> Traces.dlrm(scale);
      case "antiaffinity" ->
          constrained(scale, Workloads::onePerHost, List.of(zonalGroup("new", ZONES.get(0))));
      case "zonal" ->
          constrained(
              scale,
              (spec, app) -> spec.spread(overZones(app).withMinDomains(3)),
              ZONES.stream().map(zone -> zonalGroup(zone, zone)).toList());
      default -> throw new IllegalArgumentException("there is no workload named " + name);
    };
  }

  /** Kubernetes' supported maximum, 5,000 nodes and 150,000 pods, times a scale. */
  public static Cluster large(int scale) {
    return running(5000 * scale);
  }

  /** {@code large}, but no pod has anti-affinity. */
  static Cluster largeWithoutRules() {
    return running(5000, (spec, app) -> {});
  }

  /**
   * 30 pods a node, in services of 50 replicas; a tenth of the services keep one replica per host.
   */
  static Cluster running(int nodeCount) {
    return running(nodeCount, Workloads::onePerHost);
  }

  private static Cluster running(int nodeCount, BiConsumer<PodSpec.Builder, String> ruleOfATenth) {
    Node machine = Node.builder("").allocatable("cpu", "32", "memory", "128Gi").build();
    List<Node> nodes = new ArrayList<>();
    for (int i = 0; i < nodeCount; i++) {
      nodes.add(
          machine.named(String.format(Locale.ROOT, "node-%05d", i)).toBuilder()
              .label(Labels.ZONE, ZONES.get(i % 3))
              .build());
    }
    MersenneTwister sizes = new MersenneTwister(new int[] {1});
    PodStatus status = PodStatus.of(PodStatus.Phase.RUNNING);
    List<Pod> pods = new ArrayList<>();
    for (int service = 0; service < nodeCount * PODS_PER_NODE / REPLICAS_PER_SERVICE; service++) {
      String app = "svc-" + service;
      PodSpec.Builder spec = randomSize(sizes);
      if (service % 10 == 0) {
        ruleOfATenth.accept(spec, app);
      }
      for (Pod pod : replicas(app, spec, REPLICAS_PER_SERVICE)) {
        pods.add(
            pod.toBuilder()
                .nodeName(nodes.get(pods.size() % nodeCount).name())
                .status(status)
                .build());
      }
    }
    return Cluster.of(nodes, pods);
  }

  /** The cluster of Karmada's own estimator benchmark: 5,000 nodes with 20 pods each. */
  static Cluster karmada() {
    Node machine =
        Node.builder("")
            .allocatable("cpu", "100", "memory", "200Gi", "ephemeral-storage", "200Gi")
            .build();
    List<Node> nodes = IntStream.range(0, 5000).mapToObj(i -> machine.named("node-" + i)).toList();
    List<Pod> pods = new ArrayList<>();
    for (Pod pod :
        replicas(
            "load",
            PodSpec.builder().requests("cpu", "2", "memory", "3Gi", "ephemeral-storage", "4Gi"),
            100_000)) {
      pods.add(pod.toBuilder().nodeName(nodes.get(pods.size() / 20).name()).build());
    }
    return Cluster.of(nodes, pods);
  }

  /**
   * Returns a pod of about 1 CPU and 2 GiB under the rule {@code plain}, {@code one-per-host},
   * {@code spread} or {@code host-port}. With {@code too-big} it has 30 CPUs, which a node of
   * {@code large} has, but not free.
   */
  static Pod probe(String app, String rule, long lessMemory) {
    PodSpec.Builder spec =
        PodSpec.builder()
            .container(
                Container.of(
                    Resources.of("cpu", rule.equals("too-big") ? "30" : "1")
                        .with(Resources.MEMORY, (2L << 30) - lessMemory)));
    switch (rule) {
      case "one-per-host" -> onePerHost(spec, app);
      case "spread" -> spec.spread(overZones(app));
      case "host-port" -> spec.hostPort(HostPort.tcp(8080));
      case "plain", "too-big" -> {}
      default -> throw new IllegalArgumentException("there is no rule named " + rule);
    }
    return service(app, spec);
  }

  private static ScaleUp uniform(int scale) {
    List<Pod> pods =
        replicas(
            "small", PodSpec.builder().requests("cpu", "50m", "memory", "100"), 50_000 * scale);
    pods.addAll(
        replicas("big", PodSpec.builder().requests("cpu", "95m", "memory", "190"), 1000 * scale));
    return onOneGroup(
        pods,
        Node.builder("std").allocatable("cpu", "1", "memory", "5000Mi", "pods", "100").build());
  }

  private static ScaleUp constrained(
      int scale, BiConsumer<PodSpec.Builder, String> rule, List<NodeGroup> groups) {
    Cluster running = running(1000 * scale);
    MersenneTwister sizes = new MersenneTwister(new int[] {2});
    List<Pod> pods = new ArrayList<>(running.pods());
    for (int service = 0; service < 50 * scale; service++) {
      PodSpec.Builder spec = randomSize(sizes).onNodesWith("pool", "new");
      rule.accept(spec, "new-" + service);
      pods.addAll(replicas("new-" + service, spec, 100));
    }
    return new ScaleUp(Cluster.of(running.nodes(), pods), groups);
  }

  static ScaleUp onOneGroup(List<Pod> pending, Node template) {
    return new ScaleUp(
        Cluster.of(List.of(), pending),
        List.of(NodeGroup.builder(template.name(), template).build()));
  }

  private static NodeGroup zonalGroup(String name, String zone) {
    return NodeGroup.builder(
            name,
            Node.builder(name)
                .allocatable("cpu", "16", "memory", "64Gi")
                .label("pool", "new")
                .label(Labels.ZONE, zone)
                .build())
        .build();
  }

  static void onePerHost(PodSpec.Builder spec, String app) {
    spec.awayFrom(PodAffinityTerm.of(LabelSelector.of("app", app), Labels.HOSTNAME));
  }

  static SpreadConstraint overZones(String app) {
    return SpreadConstraint.of(1, Labels.ZONE, LabelSelector.of("app", app));
  }

  static Pod service(String app, PodSpec.Builder spec) {
    return Pod.builder(app)
        .label("app", app)
        .controller(new Owner("ReplicaSet", app))
        .spec(spec.build())
        .build();
  }

  static List<Pod> replicas(String app, PodSpec.Builder spec, int count) {
    return new ArrayList<>(Workload.of(service(app, spec), count).pods());
  }

  private static PodSpec.Builder randomSize(MersenneTwister random) {
    return PodSpec.builder()
        .requests(
            "cpu",
            oneOfFive(random, "100m", "200m", "250m", "500m", "1"),
            "memory",
            oneOfFive(random, "128Mi", "256Mi", "512Mi", "2Gi", "4Gi"));
  }

  /**
   * Draws as Python's {@code random.choice} does, so that a seed gives the same workload in both
   * languages.
   */
  private static String oneOfFive(MersenneTwister random, String... options) {
    int index = random.nextInt() >>> 29;
    return index < options.length ? options[index] : oneOfFive(random, options);
  }
}
