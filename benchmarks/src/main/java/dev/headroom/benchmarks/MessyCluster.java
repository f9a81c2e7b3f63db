package dev.headroom.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.headroom.core.ClaimSpec;
import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Container;
import dev.headroom.core.Controller;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.DisruptionBudget;
import dev.headroom.core.DisruptionRule;
import dev.headroom.core.HostPort;
import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.NodeSelectorTerm;
import dev.headroom.core.Owner;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodSelection;
import dev.headroom.core.PodSpec;
import dev.headroom.core.PodStatus;
import dev.headroom.core.PodVolume;
import dev.headroom.core.Requirement;
import dev.headroom.core.Resources;
import dev.headroom.core.Revision;
import dev.headroom.core.Share;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.StorageClass;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import dev.headroom.core.VolumeClaim;
import dev.headroom.core.Weighted;
import dev.headroom.core.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A cluster like one in production, at any size: six pools in three zones, DaemonSets, and a
 * Deployment or StatefulSet for every two nodes, with long-tailed sizes and a random mix of spread,
 * anti-affinity, host ports, priorities, zonal volumes and budgets. The same size gives the same
 * cluster.
 */
final class MessyCluster {
  private record Pool(
      String name,
      double share,
      String type,
      int cpu,
      int mib,
      int pods,
      int gpus,
      double price,
      boolean tainted) {}

  /** A node, with what is used of it and how many of its pods have each mark. */
  private record Host(
      Node node, Pool pool, String zone, Map<String, Long> used, Map<String, Integer> marks) {
    boolean hasRoom(Resources needs) {
      return needs.names().stream()
          .allMatch(
              name ->
                  used.getOrDefault(name, 0L) + needs.get(name) <= node.allocatable().get(name));
    }

    void take(Resources needs) {
      needs.names().forEach(name -> used.merge(name, needs.get(name), Long::sum));
    }

    int count(String mark) {
      return marks.getOrDefault(mark, 0);
    }
  }

  /**
   * A workload before it is placed.
   *
   * @param exclusive marks of which a node takes one pod
   */
  private record App(
      Pod template,
      boolean stateful,
      Resources needs,
      List<String> exclusive,
      int zoneSkew,
      int hostSkew,
      boolean onePerZone,
      double weight) {}

  private static final String GPU = "nvidia.com/gpu";
  private static final String DRIVER = "ebs.csi.aws.com";
  private static final String DISK = "disk";
  private static final int DISKS_PER_NODE = 25;
  private static final double LOAD = 0.58;
  private static final List<String> ZONES = List.of("zone-a", "zone-b", "zone-c");
  private static final ClaimSpec CLAIM = ClaimSpec.of("gp3", "20Gi");
  private static final List<Pool> POOLS =
      List.of(
          new Pool("general", .40, "m5.4xlarge", 15890, 58000, 110, 0, .768, false),
          new Pool("small", .15, "m5.xlarge", 3920, 14500, 58, 0, .192, false),
          new Pool("spot", .20, "m5.2xlarge", 7910, 29000, 58, 0, .150, true),
          new Pool("compute", .10, "c6g.4xlarge", 15890, 27000, 110, 0, .544, true),
          new Pool("memory", .10, "r5.4xlarge", 15890, 120000, 110, 0, 1.008, true),
          new Pool("gpu", .05, "g4dn.12xlarge", 47810, 178000, 110, 4, 3.912, true));

  private final SplittableRandom random;
  private final boolean shutBudgets;
  private final List<Host> hosts = new ArrayList<>();
  private final List<Pod> pods = new ArrayList<>();
  private final ClusterObjects.Builder objects = ClusterObjects.NONE.toBuilder();

  private MessyCluster(long seed, boolean shutBudgets) {
    this.random = new SplittableRandom(seed);
    this.shutBudgets = shutBudgets;
  }

  /**
   * Returns a cluster of about so many nodes.
   *
   * @param shutBudgets whether one budget in twenty allows no eviction at all
   */
  static Cluster of(int nodes, boolean shutBudgets) {
    return new MessyCluster(1, shutBudgets).build(nodes);
  }

  /** Returns a new workload for every four nodes. Together they ask for as much as runs. */
  static List<Workload> added(int nodes) {
    List<Workload> added = new ArrayList<>();
    for (Map.Entry<App, Integer> each : new MessyCluster(2, false).sizedApps("new-", nodes, 4)) {
      App app = each.getKey();
      added.add(
          new Workload(
              app.stateful() ? Controller.STATEFUL_SET : Controller.DEPLOYMENT,
              app.template(),
              app.onePerZone() ? 1 : each.getValue()));
    }
    return added;
  }

  /** Returns a priced group for each pool and zone. */
  static List<NodeGroup> groups() {
    List<NodeGroup> groups = new ArrayList<>();
    for (Pool pool : POOLS) {
      for (String zone : ZONES) {
        String name = pool.name() + "-" + zone;
        groups.add(
            NodeGroup.builder(name, machine(name, pool, zone))
                .members(
                    LabelSelector.of("pool", pool.name()).and(Requirement.in(Labels.ZONE, zone)))
                .pricePerHour(pool.price())
                .build());
      }
    }
    return groups;
  }

  private static Node machine(String name, Pool pool, String zone) {
    Resources size =
        resources(pool.cpu(), pool.mib(), pool.gpus()).with(Resources.PODS, pool.pods());
    return Node.builder(name)
        .label(Labels.HOSTNAME, name)
        .label("pool", pool.name())
        .label(Labels.ZONE, zone)
        .label(NodePool.INSTANCE_TYPE, pool.type())
        .taints(pool.tainted() ? List.of(Taint.noSchedule("dedicated", pool.name())) : List.of())
        .allocatable(size)
        .volumeLimits(Map.of(DRIVER, DISKS_PER_NODE))
        .build();
  }

  private static Resources resources(long cpu, long mib, long gpus) {
    Resources basic = Resources.NONE.with(Resources.CPU, cpu).with(Resources.MEMORY, mib << 20);
    return gpus == 0 ? basic : basic.with(GPU, gpus);
  }

  private static long size(Pool pool, int nodes) {
    return Math.max(3, Math.round(nodes * pool.share()));
  }

  private Cluster build(int nodes) {
    objects.add(StorageClass.of(CLAIM.storageClass(), DRIVER));
    for (Pool pool : POOLS) {
      for (int i = 0; i < size(pool, nodes); i++) {
        String zone = ZONES.get(i % ZONES.size());
        hosts.add(
            new Host(
                machine(pool.name() + "-" + i, pool, zone),
                pool,
                zone,
                new HashMap<>(),
                new HashMap<>()));
      }
    }
    addDaemons("kube-proxy", 100, 64, 0, Map.of());
    addDaemons("cni", 25, 128, 61678, Map.of());
    addDaemons("csi-node", 30, 120, 0, Map.of());
    addDaemons("logs", 100, 256, 0, Map.of());
    addDaemons("node-exporter", 50, 64, 9100, Map.of());
    addDaemons("gpu-plugin", 50, 100, 0, Map.of("pool", "gpu"));
    List<Map.Entry<App, Integer>> sized = sizedApps("app-", nodes, 2);
    sized.sort(Comparator.comparingLong(each -> -each.getKey().needs().get(Resources.CPU)));
    sized.forEach(each -> deploy(each.getKey(), homes(each.getKey(), each.getValue())));
    return new Cluster(hosts.stream().map(Host::node).toList(), pods, objects.build(), List.of());
  }

  /** Returns apps with the numbers of replicas at which they ask for the load of each pool. */
  private List<Map.Entry<App, Integer>> sizedApps(String prefix, int nodes, int nodesPerApp) {
    List<Map.Entry<App, Integer>> sized = new ArrayList<>();
    for (Pool pool : POOLS) {
      List<App> apps =
          IntStream.range(0, (int) Math.max(1, Math.round(nodes * pool.share() / nodesPerApp)))
              .mapToObj(i -> app(prefix + pool.name() + "-" + i, pool))
              .toList();
      long size = size(pool, nodes);
      double scale =
          LOAD
              * (double) size
              * pool.cpu()
              / apps.stream()
                  .mapToDouble(app -> app.weight() * (double) app.needs().get(Resources.CPU))
                  .sum();
      for (App app : apps) {
        long most =
            app.exclusive().stream().anyMatch(mark -> !mark.equals(app.template().name()))
                ? size / 8 + 1
                : 5000;
        sized.add(
            Map.entry(app, (int) Math.max(1, Math.min(most, Math.round(app.weight() * scale)))));
      }
    }
    return sized;
  }

  private static PodSpec.Builder spec(Resources needs, int port) {
    return PodSpec.builder()
        .container(
            new Container(
                needs.only(name -> !name.equals(Resources.PODS)), Resources.NONE, false, null))
        .hostPorts(port == 0 ? List.of() : List.of(HostPort.tcp(port)));
  }

  private void addDaemons(String name, int cpu, int mib, int port, Map<String, String> selector) {
    Resources needs = resources(cpu, mib, 0).with(Resources.PODS, 1);
    Pod template =
        Pod.builder(name)
            .namespace("kube-system")
            .label("app", name)
            .controller(new Owner(Controller.DAEMON_SET, name))
            .spec(spec(needs, port).tolerate(Toleration.exists("")).nodeSelector(selector).build())
            .build();
    objects
        .add(new DaemonSet(template))
        .add(Controller.of(new Workload(Controller.DAEMON_SET, template, 0)));
    for (Host host : hosts) {
      if (template.spec().selects(host.node())) {
        host.take(needs);
        pods.add(running(template.named(name + "-" + host.node().name()), host));
      }
    }
  }

  private int pick(int... values) {
    return values[random.nextInt(values.length)];
  }

  private boolean chance(double share) {
    return random.nextDouble() < share;
  }

  private App app(String name, Pool pool) {
    long cpu =
        pick(50, 100, 100, 200, 250, 250, 500, 500, 750, 1000, 1500, 2000, 3000)
            * (pool.gpus() > 0 ? 6L : 1L);
    long mib =
        Math.max(
            64,
            (long) (random.nextDouble(.3, 1.6) * (double) cpu * pool.mib() / pool.cpu()) / 32 * 32);
    Resources needs =
        resources(cpu, mib, pool.gpus() > 0 && cpu > 2000 ? 1 : 0).with(Resources.PODS, 1);
    int port = chance(.03) ? pick(8080, 8443, 9000, 9090) : 0;
    List<String> exclusive = new ArrayList<>(port == 0 ? List.of() : List.of("port " + port));
    LabelSelector own = LabelSelector.of("app", name);
    List<String> pools = pool.tainted() ? List.of(pool.name()) : List.of("general", "small");
    List<Requirement> where =
        new ArrayList<>(List.of(new Requirement("pool", Requirement.Operator.IN, pools)));
    if (chance(.08)) {
      int first = random.nextInt(2);
      where.add(
          new Requirement(
              Labels.ZONE, Requirement.Operator.IN, ZONES.subList(first, first + pick(1, 2))));
    }
    PodSpec.Builder spec =
        spec(needs, port)
            .priority(pick(-5, -5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1000, 1000, 1000, 100_000))
            .tolerate(Toleration.equal("dedicated", pools.get(0)))
            .nodeAffinity(new NodeSelector(List.of(new NodeSelectorTerm(where, List.of()))));
    Pod.Builder pod = Pod.builder(name).namespace("team-" + random.nextInt(20)).label("app", name);
    double apart = random.nextDouble();
    if (apart < .02) {
      spec.awayFrom(PodAffinityTerm.of(own, Labels.ZONE));
    } else if (apart < .17) {
      spec.awayFrom(PodAffinityTerm.of(own, Labels.HOSTNAME));
      exclusive.add(name);
    } else if (apart < .37) {
      spec.preferredPods(List.of(new Weighted<>(-100, PodAffinityTerm.of(own, Labels.HOSTNAME))));
    }
    if (chance(.02)) {
      pod.label("noisy", "true");
      spec.awayFrom(
          new PodAffinityTerm(
              LabelSelector.of("noisy", "true"),
              Labels.HOSTNAME,
              List.of(),
              LabelSelector.EVERYTHING));
      exclusive.add("noisy");
    }
    boolean honors = chance(.5);
    int zoneSkew = pick(0, 0, 0, 0, 0, 0, 1, 1, 1, 2);
    int hostSkew = chance(.1) ? pick(1, 2) : 0;
    if (zoneSkew > 0) {
      spec.spread(SpreadConstraint.of(zoneSkew, Labels.ZONE, own).honoring(true, honors));
    }
    if (hostSkew > 0) {
      spec.spread(SpreadConstraint.of(hostSkew, Labels.HOSTNAME, own).honoring(true, honors));
    }
    if (chance(.25)) {
      spec.spread(new SpreadConstraint(1, Labels.HOSTNAME, own, false, 1, true, honors, List.of()));
    }
    boolean stateful = chance(.15);
    if (stateful) {
      spec.volume(new PodVolume.OwnClaim("data", CLAIM, false));
    }
    pod.controller(
        stateful
            ? new Owner(Controller.STATEFUL_SET, name)
            : new Owner(Controller.REPLICA_SET, name + "-1"));
    double weight = Math.min(100, Math.pow(1 - random.nextDouble(), -1 / 1.2));
    return new App(
        pod.spec(spec.build()).build(),
        stateful,
        needs,
        exclusive,
        zoneSkew,
        hostSkew,
        apart < .02,
        weight);
  }

  /** Returns a node for each replica, as far as the first that has none. */
  private List<Host> homes(App app, int replicas) {
    String name = app.template().name();
    List<Host> allowed =
        hosts.stream().filter(host -> app.template().spec().selects(host.node())).toList();
    Map<String, Integer> byZone = new HashMap<>();
    allowed.forEach(host -> byZone.put(host.zone(), 0));
    List<Host> homes = new ArrayList<>();
    while (homes.size() < replicas) {
      int zoneFloor = Collections.min(byZone.values());
      int hostFloor =
          app.hostSkew() == 0
              ? 0
              : allowed.stream().mapToInt(host -> host.count(name)).min().orElse(0);
      int start = random.nextInt(allowed.size());
      Host home =
          IntStream.range(0, allowed.size())
              .mapToObj(i -> allowed.get((start + i) % allowed.size()))
              .filter(host -> host.hasRoom(app.needs()))
              .filter(host -> app.exclusive().stream().allMatch(mark -> host.count(mark) == 0))
              .filter(host -> !app.stateful() || host.count(DISK) < DISKS_PER_NODE)
              .filter(host -> !app.onePerZone() || byZone.getOrDefault(host.zone(), 0) == 0)
              .filter(
                  host ->
                      app.zoneSkew() == 0
                          || byZone.getOrDefault(host.zone(), 0) - zoneFloor < app.zoneSkew())
              .filter(host -> app.hostSkew() == 0 || host.count(name) - hostFloor < app.hostSkew())
              .findFirst()
              .orElse(null);
      if (home == null) {
        break;
      }
      home.take(app.needs());
      Stream.concat(app.exclusive().stream(), Stream.of(name, app.stateful() ? DISK : name))
          .distinct()
          .forEach(mark -> home.marks().merge(mark, 1, Integer::sum));
      byZone.merge(home.zone(), 1, Integer::sum);
      homes.add(home);
    }
    return homes;
  }

  private void deploy(App app, List<Host> homes) {
    Pod template = app.template();
    String namespace = template.namespace();
    String name = template.name();
    Owner owner = requireNonNull(template.controller());
    LabelSelector own = LabelSelector.of("app", name);
    objects
        .add(
            Controller.of(
                new Workload(
                    app.stateful() ? Controller.STATEFUL_SET : Controller.DEPLOYMENT,
                    template,
                    homes.size())))
        .add(new PodSelection(namespace, owner, own));
    if (!app.stateful()) {
      objects.add(new Revision(namespace, owner.name(), name, 1));
    }
    for (int i = 0; i < homes.size(); i++) {
      Pod pod = template.named(name + "-" + i);
      pods.add(running(app.stateful() ? withDisk(pod, homes.get(i).zone()) : pod, homes.get(i)));
    }
    if (homes.size() > 1 && chance(.4)) {
      int percent =
          pick(-1, -1, -1, -1, -1, -1, 10, 10, 10, 25, 25, 25, 25, 25, 25, 50, 50, 50, 50, 0);
      Share most =
          percent < 0 || (percent == 0 && !shutBudgets) ? Share.of(1) : new Share(percent, true);
      objects
          .add(new DisruptionRule(namespace, name, most, true))
          .add(new DisruptionBudget(namespace, name, own, most.roundedUp(homes.size())));
    }
  }

  private Pod withDisk(Pod pod, String zone) {
    String claim = "data-" + pod.name();
    NodeSelector zonal =
        new NodeSelector(List.of(NodeSelectorTerm.of(Requirement.in(Labels.ZONE, zone))));
    objects
        .add(VolumeClaim.pending(pod.namespace(), claim, CLAIM).boundTo("pv-" + claim))
        .add(
            new PersistentVolume(
                "pv-" + claim,
                Labels.NONE,
                CLAIM,
                zonal,
                DRIVER,
                claim,
                false,
                pod.namespace() + "/" + claim,
                false));
    return pod.toBuilder()
        .editSpec(spec -> spec.volumes(List.of(new PodVolume.Claim(claim))))
        .build();
  }

  private static Pod running(Pod pod, Host host) {
    return pod.toBuilder()
        .nodeName(host.node().name())
        .status(PodStatus.of(PodStatus.Phase.RUNNING))
        .build();
  }
}
