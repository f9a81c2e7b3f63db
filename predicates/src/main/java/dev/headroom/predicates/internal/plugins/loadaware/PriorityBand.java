package dev.headroom.predicates.internal.plugins.loadaware;

import dev.headroom.core.Pod;
import dev.headroom.core.Resources;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Koordinator's priority classes. Each asks for CPU and memory under names of its own. */
enum PriorityBand {
  PROD("koord-prod", 9000),
  MID("koord-mid", 7000),
  BATCH("koord-batch", 5000),
  FREE("koord-free", 3000);

  private static final List<PriorityBand> ALL = List.of(values());

  private final String label;
  private final int lowestPriority;

  PriorityBand(String label, int lowestPriority) {
    this.label = label;
    this.lowestPriority = lowestPriority;
  }

  static PriorityBand of(Pod pod) {
    String named = pod.labels().get("koordinator.sh/priority-class");
    int priority = pod.spec().priority();
    for (PriorityBand band : ALL) {
      if (named != null
          ? named.equals(band.label)
          : priority >= band.lowestPriority && priority < band.lowestPriority + 1000) {
        return band;
      }
    }
    return switch (Objects.requireNonNullElse(pod.labels().get("koordinator.sh/qosClass"), "")) {
      case "SYSTEM", "LSE", "LSR", "LS" -> PROD;
      case "BE" -> BATCH;
      default -> pod.spec().isBestEffort() ? BATCH : PROD;
    };
  }

  /** Returns the name under which a pod of this class asks for a resource, or null if it cannot. */
  @Nullable String nameOf(String resource) {
    boolean basic = resource.equals(Resources.CPU) || resource.equals(Resources.MEMORY);
    return switch (this) {
      case PROD -> resource;
      case MID -> basic ? "kubernetes.io/mid-" + resource : null;
      case BATCH -> basic ? "kubernetes.io/batch-" + resource : null;
      case FREE -> null;
    };
  }
}
