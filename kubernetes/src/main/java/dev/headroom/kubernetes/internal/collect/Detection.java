package dev.headroom.kubernetes.internal.collect;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.Features;
import dev.headroom.core.Node;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import dev.headroom.predicates.internal.contract.Kept;
import java.util.Collection;
import java.util.Map;

/**
 * Settles a cluster's features, for files and for the watch alike.
 *
 * @param chosen the minor version that the caller chose, or 0
 */
public record Detection(int chosen, Map<String, Boolean> gates, Kept kept) {
  /** How many versions a kubelet may be behind its control plane. */
  private static final int SKEW = 3;

  public Detection(int chosen, Map<String, Boolean> gates) {
    this(chosen, gates, Kept.NOTHING);
  }

  /** Marks a cluster that runs a newer version than is simulated, whichever is followed. */
  public record Newer() implements ClusterObject {
    @Override
    public String name() {
      return "";
    }
  }

  /**
   * Returns the features.
   *
   * @param server the API server's minor version, or 0 if it is unknown
   * @param kubelet the newest kubelet's, likewise
   * @throws IllegalArgumentException if the version has locked a gate to the other value
   */
  public Features features(int server, int kubelet, Warnings warnings) {
    int found = chosen > 0 ? chosen : server > 0 ? server : kubelet;
    int minor = Math.max(Features.OLDEST, Math.min(found, Features.NEWEST));
    String runs =
        (server > 0 ? "the cluster" : "the newest kubelet") + " runs Kubernetes 1." + found;
    if (found > minor) {
      warnings.addUnsimulated(
          runs + ", which is newer than Headroom knows; answers follow 1." + minor);
    } else if (found > 0 && found + (server > 0 ? 0 : SKEW) < minor) {
      warnings.add(runs + ", which is older than Headroom knows; answers follow 1." + minor);
    }
    Features features = new Features(minor, gates);
    features.unsimulated().forEach(warnings::addUnsimulated);
    return features;
  }

  public static int newestKubelet(Collection<Node> nodes) {
    int newest = 0;
    for (Node node : nodes) {
      newest = Math.max(newest, node.kubeletMinor());
    }
    return newest;
  }
}
