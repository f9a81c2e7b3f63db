package dev.headroom.kubernetes.internal.collect;

import dev.headroom.core.Cluster;
import dev.headroom.core.ClusterObject;
import java.util.List;
import java.util.stream.Stream;

/** What the readings of a cluster could not simulate. It travels among the cluster's objects. */
public record Omissions(List<String> warnings) implements ClusterObject {
  @Override
  public String name() {
    return "";
  }

  public static List<String> of(Cluster cluster) {
    return cluster.objects().find(Omissions.class, "").map(Omissions::warnings).orElse(List.of());
  }

  public static Cluster added(Cluster cluster, List<String> more) {
    if (more.isEmpty()) {
      return cluster;
    }
    Omissions all = new Omissions(Stream.concat(of(cluster).stream(), more.stream()).toList());
    return new Cluster(
        cluster.nodes(),
        cluster.pods(),
        cluster.objects().toBuilder().add(all).build(),
        cluster.warnings());
  }
}
