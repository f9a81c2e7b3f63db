package dev.headroom.kubernetes;

import dev.headroom.core.Cluster;
import dev.headroom.estimator.fleet.ResourceSummary;
import dev.headroom.kubernetes.internal.decode.KarmadaClusters;
import dev.headroom.kubernetes.internal.decode.KarmadaClusters.Summarized;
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
    Cluster cluster = KubernetesReader.readCluster(inputs, List.of(KarmadaClusters.KIND));
    Map<String, ResourceSummary> summaries = new TreeMap<>();
    cluster
        .objects()
        .list(Summarized.class)
        .forEach(each -> summaries.put(each.name(), each.summary()));
    return new MemberInput(Collections.unmodifiableMap(summaries), cluster);
  }
}
