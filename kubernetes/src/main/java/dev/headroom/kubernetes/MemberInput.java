package dev.headroom.kubernetes;

import dev.headroom.core.Cluster;
import dev.headroom.estimator.fleet.Closure;
import dev.headroom.estimator.fleet.ResourceSummary;
import dev.headroom.kubernetes.internal.decode.nodes.KarmadaClusters;
import dev.headroom.kubernetes.internal.decode.nodes.KarmadaClusters.Summarized;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What some inputs say about the members of a fleet.
 *
 * @param summaries those of the Karmada {@code Cluster} objects, by name
 * @param cluster the nodes, pods and other objects, of which there may be none
 */
public record MemberInput(Map<String, ResourceSummary> summaries, Cluster cluster) {
  /**
   * Reads Karmada {@code Cluster} objects, a cluster's own state, or both, in one pass.
   *
   * @throws InvalidInputException if an input is unreadable or wrong
   */
  public static MemberInput read(List<Input> inputs) {
    return read(inputs, VersionChoice.DETECTED);
  }

  /** As {@link #read(List)}, with a chosen version or gates. */
  public static MemberInput read(List<Input> inputs, VersionChoice choice) {
    Cluster cluster = KubernetesReader.readCluster(inputs, choice, List.of(KarmadaClusters.KIND));
    Map<String, ResourceSummary> summaries = new TreeMap<>();
    cluster
        .objects()
        .list(Summarized.class)
        .forEach(each -> summaries.put(each.name(), each.summary()));
    return new MemberInput(Collections.unmodifiableMap(summaries), cluster);
  }

  /**
   * Returns, by name, the Karmada {@code Cluster} objects that take no new replicas: those that are
   * being deleted, have a Ready condition that is not True, or have a NoSchedule or NoExecute
   * taint.
   */
  public Map<String, Closure> closures() {
    Map<String, Closure> closures = new TreeMap<>();
    for (Summarized each : cluster.objects().list(Summarized.class)) {
      Closure closure = each.closure();
      if (closure != null) {
        closures.put(each.name(), closure);
      }
    }
    return Collections.unmodifiableMap(closures);
  }
}
