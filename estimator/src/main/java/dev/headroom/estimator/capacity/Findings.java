package dev.headroom.estimator.capacity;

import dev.headroom.core.Workload;
import dev.headroom.estimator.WorkloadId;
import dev.headroom.estimator.capacity.CapacityReport.Risk;
import dev.headroom.predicates.Reasons;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the parts of one report have found so far. */
final class Findings {
  final List<Risk> risks = new ArrayList<>();
  final Set<String> warnings = new LinkedHashSet<>();
  final Set<String> unsimulated = new LinkedHashSet<>();

  /** Returns whether a workload is meant to keep running, with a controller that sees to it. */
  static boolean isLasting(WorkloadId id) {
    return !id.owner().kind().equals("Job") && !id.owner().kind().equals(Workload.BARE_POD);
  }

  static String binding(Map<String, Integer> reasons) {
    return reasons.isEmpty()
        ? "there is no node"
        : String.join(", together with ", Reasons.of(reasons).binding());
  }

  List<Risk> worstFirst() {
    return risks.stream()
        .sorted(
            Comparator.comparing(Risk::kind)
                .thenComparing(risk -> !risk.severe())
                .thenComparingInt(risk -> -risk.pods())
                .thenComparing(Risk::subject))
        .toList();
  }
}
