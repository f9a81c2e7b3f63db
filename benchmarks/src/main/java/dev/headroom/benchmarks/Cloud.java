package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObjects;
import dev.headroom.core.DaemonSet;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Owner;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Services that buy their nodes from an invented catalogue, with a group for each type and zone.
 */
final class Cloud {
  private static final String ARCH = "kubernetes.io/arch";

  private static final int[] CPUS = {1, 2, 4, 8, 16, 32, 48, 64, 96, 128, 192};

  private Cloud() {}

  /**
   * 400 services. A quarter spread over zones, a fifth keep one replica per host, most need amd64.
   */
  static Workloads.ScaleUp services(int scale) {
    SplittableRandom random = new SplittableRandom(1);
    List<Pod> pods = new ArrayList<>();
    for (int i = 0; i < 400 * scale; i++) {
      String app = "svc-" + i;
      double cpu =
          draw(random, new double[] {50, 100, 250, 500, 1000, 2000, 4000}, 2, 4, 5, 5, 4, 2, 1);
      double memory =
          cpu * 1.024 * draw(random, new double[] {0.5, 1, 2, 4, 8, 16}, 1, 3, 4, 4, 2, 1);
      PodSpec.Builder spec =
          PodSpec.builder().requests("cpu", (int) cpu + "m", "memory", (int) memory + "Mi");
      int rule = random.nextInt(100);
      if (rule < 20) {
        Workloads.onePerHost(spec, app);
      } else if (rule < 45) {
        spec.spread(Workloads.overZones(app).withMinDomains(3));
      }
      if (random.nextInt(100) < 60) {
        spec.onNodesWith(ARCH, "amd64");
      }
      pods.addAll(
          Workloads.replicas(
              app, spec, (int) Math.min(3 / (1 - random.nextDouble()), rule < 20 ? 30 : 300)));
    }
    return new Workloads.ScaleUp(
        new Cluster(List.of(), pods, daemons(), List.of()), groups(new SplittableRandom(2)));
  }

  private static double draw(SplittableRandom random, double[] options, int... weights) {
    int left = random.nextInt(Arrays.stream(weights).sum());
    int index = 0;
    while (left >= weights[index]) {
      left -= weights[index++];
    }
    return options[index];
  }

  private static ClusterObjects daemons() {
    Pod agent =
        Pod.builder("agent")
            .controller(new Owner("DaemonSet", "agent"))
            .requests("cpu", "350m", "memory", "640Mi")
            .build();
    return ClusterObjects.of(new DaemonSet(agent));
  }

  /** 92 families of 11 sizes. A price goes with the size, by a rate that each family draws. */
  private static List<NodeGroup> groups(SplittableRandom random) {
    List<NodeGroup> groups = new ArrayList<>();
    for (int family = 0; family < 92; family++) {
      int gibibytesPerCpu = 2 << (family % 3);
      boolean arm = family % 4 == 0;
      double rate =
          (0.03 + 0.003 * gibibytesPerCpu) * (arm ? 0.85 : 1) * (1 + random.nextDouble(0.6));
      for (int cpus : CPUS) {
        Node.Builder machine =
            Node.builder("")
                .allocatable(
                    "cpu",
                    (997 * cpus - 70) + "m",
                    "memory",
                    (940 * gibibytesPerCpu * cpus - 500) + "Mi",
                    "pods",
                    String.valueOf(Math.min(700, 15 * cpus)))
                .label(ARCH, arm ? "arm64" : "amd64");
        for (String zone : Workloads.ZONES) {
          groups.add(
              NodeGroup.builder(
                      "f" + family + "-" + cpus + "-" + zone,
                      machine.label(Labels.ZONE, zone).build())
                  .pricePerHour(rate * cpus)
                  .build());
        }
      }
    }
    return groups;
  }
}
