package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The kubelet's settings that bear on what is allocatable. Mirrors the overhead in the AWS
 * provider's {@code instancetype/types.go}.
 *
 * @param maxPods 0 for the default
 * @param podsPerCore 0 for no limit
 * @param evictionHard thresholds by resource
 * @param unsimulated the fields that hold expressions, which are left at their defaults
 */
public record Kubelet(
    int maxPods,
    int podsPerCore,
    Resources kubeReserved,
    Resources systemReserved,
    Map<String, Threshold> evictionHard,
    List<String> unsimulated) {
  static final String FIELDS =
      "kubelet?{maxPods podsPerCore kubeReserved systemReserved evictionHard -evictionSoft}";

  static final Kubelet DEFAULT =
      new Kubelet(0, 0, Resources.NONE, Resources.NONE, Map.of(), List.of());

  private static final Map<String, String> SIGNALS =
      Map.of("memory.available", Resources.MEMORY, "nodefs.available", Resources.EPHEMERAL_STORAGE);

  /** An amount, or a share of the capacity. */
  record Threshold(long bytes, double percent) {
    long of(long capacity) {
      return bytes + (long) Math.ceil(capacity / 100.0 * percent);
    }
  }

  static Kubelet decode(Value kubelet) {
    Map<String, Threshold> thresholds = new HashMap<>();
    SIGNALS.forEach(
        (signal, resource) -> {
          if (kubelet.get("evictionHard").has(signal)) {
            thresholds.put(resource, threshold(kubelet.get("evictionHard").get(signal)));
          }
        });
    List<String> expressions = new ArrayList<>();
    Value maxPods = kubelet.get("maxPods");
    if (isExpression(maxPods)) {
      expressions.add(maxPods.key());
    }
    return new Kubelet(
        isExpression(maxPods) ? 0 : maxPods.integer(0, 0, Integer.MAX_VALUE),
        kubelet.get("podsPerCore").integer(0, 0, Integer.MAX_VALUE),
        reserved(kubelet.get("kubeReserved"), expressions),
        reserved(kubelet.get("systemReserved"), expressions),
        thresholds,
        expressions);
  }

  private static boolean isExpression(Value value) {
    return value.text().matches("(?s).*([(*/?]|vcpus|memory_mib|max_pods|_eni).*");
  }

  private static Resources reserved(Value written, List<String> expressions) {
    Resources reserved = Resources.NONE;
    for (Value each : written.fields()) {
      if (isExpression(each)) {
        expressions.add(written.key() + "." + each.key());
      } else {
        reserved = reserved.with(each.key(), each.quantity());
      }
    }
    return reserved;
  }

  private static Threshold threshold(Value written) {
    String text = written.text();
    if (!text.endsWith("%")) {
      return new Threshold(written.quantity().value(), 0);
    }
    if (!text.matches("(100(\\.0+)?|\\d{1,2}(\\.\\d{1,9})?)%")) {
      throw written.error("must be a quantity, or a share such as 5%");
    }
    // To the kubelet, 100% means no threshold.
    return new Threshold(0, Double.parseDouble(text.replace("%", "")) % 100);
  }

  /**
   * Returns what is kept from pods.
   *
   * @param capacity with, as its {@code pods}, the number that the default reservation goes by
   */
  Resources overhead(Resources capacity) {
    Resources reserved =
        Resources.NONE
            .with(Resources.CPU, reservedCpu(capacity.get(Resources.CPU)))
            .with(Resources.MEMORY, (11 * capacity.get(Resources.PODS) + 255) << 20)
            .with(Resources.EPHEMERAL_STORAGE, 1L << 30)
            .withAll(kubeReserved);
    Resources evicting =
        Resources.NONE
            .with(
                Resources.MEMORY, evicted(Resources.MEMORY, capacity, new Threshold(100 << 20, 0)))
            .with(
                Resources.EPHEMERAL_STORAGE,
                evicted(Resources.EPHEMERAL_STORAGE, capacity, new Threshold(0, 10)));
    return reserved.plus(systemReserved).plus(evicting).only(capacity::has);
  }

  private long evicted(String resource, Resources capacity, Threshold usual) {
    return evictionHard.getOrDefault(resource, usual).of(capacity.get(resource));
  }

  /** 6% of the first core, 1% of the second, 0.5% of the next two, and 0.25% of the rest. */
  private static long reservedCpu(long millis) {
    return Math.min(millis, 1000) * 6 / 100
        + Math.min(Math.max(millis - 1000, 0), 1000) / 100
        + Math.min(Math.max(millis - 2000, 0), 2000) / 200
        + Math.max(millis - 4000, 0) / 400;
  }
}
