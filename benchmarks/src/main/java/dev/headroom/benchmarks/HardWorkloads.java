package dev.headroom.benchmarks;

import dev.headroom.core.Cluster;
import dev.headroom.core.Container;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Inputs that defeat the engine's sharing, to show that nothing then goes quadratic. */
final class HardWorkloads {
  private static final Node MACHINE =
      Node.builder("std").allocatable("cpu", "16", "memory", "64Gi").build();

  private HardWorkloads() {}

  static Workloads.ScaleUp named(String name, int scale) {
    return switch (name) {
      case "distinct-shapes" -> distinctShapes(scale);
      case "own-labels" -> ownLabels(scale);
      case "many-selectors" -> manySelectors(scale);
      case "many-groups" -> manyGroups(scale);
      default -> Workloads.scaleUp(name, scale);
    };
  }

  static Pod withOwnLabel(Pod pod) {
    return pod.toBuilder().label("statefulset.kubernetes.io/pod-name", pod.name()).build();
  }

  private static PodSpec.Builder anySize(SplittableRandom random) {
    return PodSpec.builder()
        .container(
            Container.of(
                Resources.NONE
                    .with(Resources.CPU, random.nextLong(100, 4000))
                    .with(Resources.MEMORY, random.nextLong(128L << 20, 16L << 30))));
  }

  /** 10,000 pods, no two of one size. */
  private static Workloads.ScaleUp distinctShapes(int scale) {
    SplittableRandom random = new SplittableRandom(1);
    return Workloads.onOneGroup(
        IntStream.range(0, 10_000 * scale)
            .mapToObj(i -> Workloads.service("job-" + i, anySize(random)))
            .toList(),
        MACHINE);
  }

  /** {@code antiaffinity}, with a label of its own on every running and pending pod. */
  private static Workloads.ScaleUp ownLabels(int scale) {
    Workloads.ScaleUp plain = Workloads.scaleUp("antiaffinity", scale);
    return new Workloads.ScaleUp(
        Cluster.of(
            plain.cluster().nodes(),
            plain.cluster().pods().stream().map(HardWorkloads::withOwnLabel).toList()),
        plain.groups());
  }

  /**
   * 1,000 services of 5 replicas, each with an anti-affinity selector of its own, beside 1,000 busy
   * nodes.
   */
  private static Workloads.ScaleUp manySelectors(int scale) {
    SplittableRandom random = new SplittableRandom(1);
    Cluster running = Workloads.running(1000 * scale);
    List<Pod> pods = new ArrayList<>(running.pods());
    for (int service = 0; service < 1000 * scale; service++) {
      PodSpec.Builder spec = anySize(random);
      Workloads.onePerHost(spec, "new-" + service);
      pods.addAll(Workloads.replicas("new-" + service, spec, 5));
    }
    return new Workloads.ScaleUp(
        Cluster.of(running.nodes(), pods), List.of(NodeGroup.builder("std", MACHINE).build()));
  }

  /** 100 groups in 20 pools of 5 sizes, and 200 services of 25 replicas that each select a pool. */
  private static Workloads.ScaleUp manyGroups(int scale) {
    SplittableRandom random = new SplittableRandom(1);
    List<NodeGroup> groups = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      int cores = 8 << (i / 20);
      Node template =
          Node.builder("group-" + i)
              .label("pool", "pool-" + i % 20)
              .allocatable("cpu", "" + cores, "memory", 4 * cores + "Gi")
              .build();
      groups.add(NodeGroup.builder(template.name(), template).build());
    }
    List<Pod> pods = new ArrayList<>();
    for (int service = 0; service < 200 * scale; service++) {
      pods.addAll(
          Workloads.replicas(
              "new-" + service, anySize(random).onNodesWith("pool", "pool-" + service % 20), 25));
    }
    return new Workloads.ScaleUp(Cluster.of(List.of(), pods), groups);
  }
}
