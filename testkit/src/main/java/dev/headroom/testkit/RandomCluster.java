package dev.headroom.testkit;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.HostPort;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Namespace;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Owner;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodStatus;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Requirement;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.StorageClass;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.core.VolumeClaim;
import dev.headroom.core.Workload;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Small random clusters and pods from one seed. Labels come from tiny vocabularies, so that rules
 * often bite. Each seed favours some kinds of rule, since all at once would leave nothing fitting.
 */
public final class RandomCluster {
  public static final String DRIVER = "disk.example.com";

  private static final List<String> ZONES = List.of("a", "b", "c");
  private static final List<String> APPS = List.of("web", "db", "cache");
  private static final List<String> NAMESPACES = List.of("default", "default", "default", "ops");
  private static final List<String> TOPOLOGY_KEYS =
      List.of(Labels.HOSTNAME, Labels.HOSTNAME, Labels.ZONE, Labels.ZONE, "rack");
  private static final int CLAIMS = 6;

  private enum Family {
    SELECTION,
    PORTS,
    AFFINITY,
    ANTI_AFFINITY,
    SPREAD,
    VOLUMES,
    NOMINATION
  }

  private final SplittableRandom random;
  private final Set<Family> favoured = EnumSet.noneOf(Family.class);
  private int serial;

  public RandomCluster(long seed) {
    random = new SplittableRandom(seed);
    for (Family family : Family.values()) {
      if (chance(0.35)) {
        favoured.add(family);
      }
    }
  }

  public boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  /** Returns a number from {@code least} to {@code most}, both included. */
  public int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  public <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private String pick(String... options) {
    return pick(List.of(options));
  }

  private boolean uses(Family family, double probability) {
    return favoured.contains(family) && chance(probability);
  }

  /** Returns a cluster of up to 8 nodes. */
  public Cluster cluster() {
    return cluster(between(1, 8));
  }

  /** Returns a cluster whose pods were bound without regard to the filters, as can happen. */
  public Cluster cluster(int nodeCount) {
    List<Node> nodes = new ArrayList<>();
    List<Pod> pods = new ArrayList<>();
    for (int i = 0; i < nodeCount; i++) {
      Node node = node();
      nodes.add(node);
      for (int count = between(0, 3); count > 0; count--) {
        PodStatus running =
            PodStatus.of(chance(0.05) ? PodStatus.Phase.SUCCEEDED : PodStatus.Phase.RUNNING);
        pods.add(
            pod(0.3).toBuilder()
                .nodeName(node.name())
                .status(chance(0.1) ? running.asTerminating() : running)
                .build());
      }
      if (uses(Family.NOMINATION, 0.3)) {
        pods.add(pod().toBuilder().status(PodStatus.PENDING.nominatedTo(node.name())).build());
      }
    }
    return new Cluster(nodes, pods, objects(), List.of());
  }

  /** Returns namespaces, and the classes, volumes and claims that {@link #pod} refers to. */
  public ClusterObjects objects() {
    ClusterObjects.Builder objects =
        ClusterObjects.NONE.toBuilder()
            .add(new Namespace("default", Labels.of("tier", pick("product", "ops"))))
            .add(new Namespace("ops", Labels.of("tier", "ops")))
            .add(new StorageClass("dynamic", DRIVER, true, chance(0.5) ? null : inZone(), null))
            .add(StorageClass.of("static", StorageClass.NO_PROVISIONER));
    for (int i = 0; i < CLAIMS; i++) {
      ClaimSpec spec =
          new ClaimSpec(
              pick("dynamic", "static"),
              List.of(chance(0.15) ? "ReadWriteOncePod" : "ReadWriteOnce"),
              between(1, 2),
              false,
              LabelSelector.EVERYTHING,
              "");
      VolumeClaim claim = VolumeClaim.pending("default", "data-" + i, spec);
      if (chance(0.6)) {
        Labels labels = chance(0.2) ? Labels.of(Labels.ZONE, "a__b") : Labels.NONE;
        objects.add(
            new PersistentVolume(
                "bound-" + i,
                labels,
                spec,
                chance(0.4) ? inZone() : null,
                DRIVER,
                "handle-" + i,
                false,
                "default/data-" + i,
                true));
        claim = claim.boundTo("bound-" + i);
      }
      objects.add(claim);
      objects.add(
          PersistentVolume.of(
              "spare-" + i,
              ClaimSpec.of("static", pick("1", "2", "3")),
              chance(0.7) ? inZone() : null));
    }
    return objects.build();
  }

  private NodeSelector inZone() {
    return NodeSelector.of(Requirement.in(Labels.ZONE, pick(ZONES), pick(ZONES)));
  }

  /** Returns a node with a new name. */
  public Node node() {
    Node.Builder node =
        Node.builder("node-" + serial++)
            .allocatable(
                "cpu",
                pick("2", "4", "7500m"),
                "memory",
                pick("4Gi", "8Gi", "16G"),
                "pods",
                pick("4", "7", "12"));
    if (chance(0.9)) {
      node.label(Labels.ZONE, pick(ZONES));
    }
    if (chance(0.9)) {
      node.label("rack", pick("r1", "r2", "r3", "r4"));
    }
    if (chance(0.4)) {
      node.allocatable("example.com/gpu", pick("1", "4"));
    }
    if (uses(Family.SELECTION, 0.3)) {
      node.taint(new Taint("dedicated", pick("x", "y"), pick(List.of(Taint.Effect.values()))));
    }
    if (uses(Family.VOLUMES, 0.7)) {
      node.volumeLimits(Map.of(DRIVER, between(1, 5)));
    }
    return node.unschedulable(uses(Family.SELECTION, 0.08)).build();
  }

  /** Returns a pending pod with a new name, owned by a ReplicaSet. */
  public Pod pod() {
    return pod(1);
  }

  /** Returns up to two small pods for a template to start with. */
  public List<Pod> daemons() {
    List<Pod> daemons = new ArrayList<>();
    for (int count = between(-1, 2); count > 0; count--) {
      daemons.add(
          pod(0.2).toBuilder()
              .controller(new Owner("DaemonSet", "agent"))
              .editSpec(
                  spec -> spec.containers(List.of()).requests("cpu", "100m").volumes(List.of()))
              .build());
    }
    return daemons;
  }

  /** Returns the pods of a few workloads, each pod with a label of its own. */
  public List<Pod> pendingPods() {
    List<Pod> pods = new ArrayList<>();
    for (int count = between(1, 5); count > 0; count--) {
      for (Pod pod : Workload.of(pod(), between(1, 9)).pods()) {
        pods.add(pod.toBuilder().label("pod-name", pod.name()).build());
      }
    }
    return pods;
  }

  private Pod pod(double strictness) {
    String app = pick(APPS);
    PodSpec.Builder spec =
        PodSpec.builder()
            .requests(
                "cpu",
                pick("0", "250m", "500m", "1", "1500m"),
                "memory",
                pick("0", "256Mi", "1Gi", "3Gi"))
            .priority(between(0, 2));
    if (chance(0.12)) {
      spec.requests("example.com/gpu", "1");
    }
    addNodeRules(spec, strictness);
    if (uses(Family.AFFINITY, 0.5 * strictness)) {
      spec.near(term(app));
    }
    for (int i = 0; i < 2; i++) {
      if (uses(Family.ANTI_AFFINITY, 0.4 * strictness)) {
        spec.awayFrom(term(app));
      }
      if (uses(Family.SPREAD, 0.55 * strictness)) {
        spec.spread(constraint(app));
      }
      if (uses(Family.VOLUMES, 0.45)) {
        spec.volume(volume("volume-" + i));
      }
    }
    return Pod.builder("pod-" + serial++)
        .namespace(pick(NAMESPACES))
        .label("app", app)
        .label("rev", pick("1", "2"))
        .controller(new Owner("ReplicaSet", app))
        .spec(spec.build())
        .build();
  }

  private void addNodeRules(PodSpec.Builder spec, double strictness) {
    if (uses(Family.SELECTION, 0.3 * strictness)) {
      spec.onNodesWith(Labels.ZONE, pick(ZONES));
    }
    if (uses(Family.SELECTION, 0.3 * strictness)) {
      NodeSelectorTerm byName =
          new NodeSelectorTerm(
              List.of(), List.of(Requirement.in(NodeSelectorTerm.NAME_FIELD, "node-0")));
      spec.nodeAffinity(
          pick(
              List.of(
                  inZone(),
                  NodeSelector.of(Requirement.notIn("rack", "r1")),
                  new NodeSelector(List.of(byName)))));
    }
    if (uses(Family.SELECTION, 0.5)) {
      spec.tolerate(
          pick(
              List.of(
                  Toleration.exists(""),
                  Toleration.exists("dedicated"),
                  Toleration.equal("dedicated", "x"))));
    }
    if (uses(Family.PORTS, 0.4)) {
      spec.hostPort(
          new HostPort(
              pick(HostPort.ANY_ADDRESS, "127.0.0.2", "127.0.0.3"), "TCP", between(80, 81)));
    }
  }

  private LabelSelector selector(String app) {
    if (chance(0.65)) {
      return LabelSelector.of("app", app);
    }
    return pick(
        List.of(
            LabelSelector.of("app", pick(APPS)),
            LabelSelector.of("app", app, "rev", "1"),
            LabelSelector.of(List.of(Requirement.in("app", pick(APPS), pick(APPS)))),
            LabelSelector.of(List.of(Requirement.notIn("app", pick(APPS)))),
            LabelSelector.of(List.of(Requirement.exists("pod-name"))),
            LabelSelector.EVERYTHING,
            LabelSelector.NOTHING));
  }

  private PodAffinityTerm term(String app) {
    LabelSelector namespaces =
        chance(0.7)
            ? LabelSelector.NOTHING
            : pick(
                List.of(
                    LabelSelector.EVERYTHING,
                    LabelSelector.of("tier", "ops"),
                    LabelSelector.of(List.of(Requirement.notIn("tier", "ops")))));
    return new PodAffinityTerm(
        selector(app), pick(TOPOLOGY_KEYS), chance(0.15) ? List.of("ops") : List.of(), namespaces);
  }

  private SpreadConstraint constraint(String app) {
    return new SpreadConstraint(
        between(1, 2),
        pick(TOPOLOGY_KEYS),
        selector(app),
        chance(0.9),
        chance(0.25) ? between(2, 4) : 1,
        chance(0.7),
        chance(0.3),
        chance(0.2) ? List.of("rev") : List.of());
  }

  private PodVolume volume(String name) {
    if (chance(0.15)) {
      return new PodVolume.Disk(
          "gcePersistentDisk", pick("disk-1", "disk-2"), List.of(), chance(0.6), DRIVER);
    }
    return chance(0.5)
        ? new PodVolume.Claim("data-" + between(0, CLAIMS - 1))
        : new PodVolume.OwnClaim(
            name, ClaimSpec.of(pick("dynamic", "dynamic", "static"), pick("1", "2")), chance(0.5));
  }
}
