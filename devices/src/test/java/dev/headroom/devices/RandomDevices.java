package dev.headroom.devices;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import dev.headroom.core.Device;
import dev.headroom.core.DeviceClaim;
import dev.headroom.core.DeviceClaim.Alternative;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeSelector;
import dev.headroom.core.Pod;
import dev.headroom.core.PodResourceClaims;
import dev.headroom.core.Requirement;
import dev.headroom.core.ResourceClaim;
import dev.headroom.core.ResourceClaimTemplate;
import dev.headroom.core.ResourceSlice;
import dev.headroom.core.ResourceSlice.Reach;
import dev.headroom.core.Taint;
import dev.headroom.core.Toleration;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A small random cluster with devices of every sort, and pods that claim them. A seed decides. */
final class RandomDevices {
  /** Each selector, and what it means. */
  static final Map<String, Predicate<Device>> SELECTORS =
      new TreeMap<>(
          Map.of(
              "device.attributes['gpu.example.com'].model == 'a'",
                  device -> device.attributes().get("model").equals("a"),
              "device.attributes['gpu.example.com'].model != 'a'",
                  device -> !device.attributes().get("model").equals("a"),
              "device.attributes['gpu.example.com'].?numa.orValue(0) < 1",
                  device -> (Long) device.attributes().getOrDefault("numa", 0L) < 1));

  final Random random;
  final List<Node> nodes = new ArrayList<>();
  final List<ClusterObject> objects = new ArrayList<>(List.of(Gpus.CLASS, Gpus.NEWER));
  private final boolean plain;

  RandomDevices(long seed) {
    random = new Random(seed);
    plain = chance(0.4);
    for (int i = random.nextInt(4); i >= 0; i--) {
      Node.Builder node =
          Node.builder("n" + i)
              .allocatable("cpu", pick("3", "8"), "pods", "9")
              .label(Labels.ZONE, pick("a", "b"));
      nodes.add((chance(0.2) ? node.allocatable("example.com/gpu", "2") : node).build());
      objects.add(slice("n" + i, new Reach("n" + i, null)));
    }
    if (chance(0.3)) {
      objects.add(
          slice(
              "far",
              pick(Reach.ALL, new Reach("", NodeSelector.of(Requirement.in(Labels.ZONE, "a"))))));
    }
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  @SafeVarargs
  final <T> T pick(T... options) {
    return options[random.nextInt(options.length)];
  }

  ResourceSlice slice(String pool, Reach reach) {
    boolean partitioned = !plain && chance(0.4);
    List<Device> devices = new ArrayList<>();
    for (int i = random.nextInt(7); i > 0; i--) {
      Map<String, Object> attributes = new HashMap<>(Map.of("model", pick("a", "b")));
      if (chance(0.9)) {
        attributes.put("numa", (long) random.nextInt(3));
      }
      devices.add(
          new Device(
              "gpu-" + i,
              attributes,
              Map.of("memory", Device.Capacity.of(pick("2", "4"))),
              chance(0.1) ? List.of(Taint.noSchedule("sick", "")) : List.of(),
              partitioned && chance(0.8) ? Map.of("card", Map.of("cores", amount(3))) : Map.of(),
              !plain && chance(0.3),
              null,
              false,
              false));
    }
    return new ResourceSlice(
        pool,
        Gpus.DRIVER,
        pool,
        1,
        1,
        reach,
        devices,
        partitioned ? Map.of("card", Map.of("cores", BigDecimal.valueOf(5))) : Map.of());
  }

  private BigDecimal amount(int most) {
    return BigDecimal.valueOf(1 + random.nextInt(most));
  }

  /** No constraint meets a request for all devices, so no search ends in an error. */
  DeviceClaim claim() {
    boolean constrained = chance(0.4);
    List<DeviceClaim.Request> requests = new ArrayList<>();
    for (int request = pick(1, 1, 2, 3); request > 0; request--) {
      int choices = pick(1, 1, 1, 2, 3);
      List<Alternative> alternatives = new ArrayList<>();
      for (int i = 0; i < choices; i++) {
        alternatives.add(
            new Alternative(
                choices == 1 ? "" : "a" + i,
                "gpu",
                chance(0.5) ? List.of(pick(SELECTORS.keySet().toArray(String[]::new))) : List.of(),
                !constrained && chance(0.1) ? Alternative.ALL : pick(1, 1, 1, 2, 3),
                choices == 1 && chance(0.08),
                chance(0.3) ? List.of(Toleration.exists("sick")) : List.of(),
                chance(0.4) ? Map.of("memory", amount(3)) : Map.of()));
      }
      requests.add(new DeviceClaim.Request("r" + request, alternatives));
    }
    return new DeviceClaim(
        requests,
        constrained
            ? List.of(
                new DeviceClaim.Constraint(
                    pick(List.of(), List.of("r1"), List.of("r1/a0", "r2")),
                    Gpus.DRIVER + "/numa",
                    chance(0.3)))
            : List.of());
  }

  /** Adds the claims and templates of a pod, and returns it. */
  Pod pod(String name) {
    List<PodResourceClaims.Entry> entries = new ArrayList<>();
    boolean extended = chance(0.2);
    for (int i = extended ? pick(0, 0, 1) : pick(1, 1, 1, 2); i > 0; i--) {
      boolean shared = chance(0.2);
      objects.add(
          shared
              ? ResourceClaim.pending("default", name + i, claim())
              : new ResourceClaimTemplate("default", name + i, claim()));
      entries.add(new PodResourceClaims.Entry(shared ? "" : name + i, shared ? name + i : ""));
    }
    return Pod.builder(name)
        .requests("cpu", "1", "example.com/gpu", extended ? pick("1", "2") : "0")
        .editSpec(spec -> spec.trait(new PodResourceClaims(entries, "")))
        .build();
  }

  Cluster cluster() {
    return Cluster.of(nodes, List.of(), objects.toArray(ClusterObject[]::new));
  }
}
