package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.Labels;
import dev.headroom.core.NodePool;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The labels to which Karpenter and its providers give a meaning. */
final class WellKnown {
  static final String ARCH = "kubernetes.io/arch";
  static final String OS = "kubernetes.io/os";
  static final String REGION = "topology.kubernetes.io/region";
  static final String ZONE_ID = "topology.k8s.aws/zone-id";
  static final String EBS_ZONE = "topology.ebs.csi.aws.com/zone";
  static final String WINDOWS_BUILD = "node.kubernetes.io/windows-build";
  static final String ON_DEMAND = "on-demand";
  static final String SPOT = "spot";
  static final String RESERVED = "reserved";

  static final String AWS = "karpenter.k8s.aws";
  static final String AUTO_MODE = "eks.amazonaws.com";

  /** How the keys that describe an EC2 instance type begin. */
  static final String EC2 = AWS + "/instance-";

  static final String TENANCY = EC2 + "tenancy";

  /** Older and drivers' own keys, each with the key whose value it has. */
  static final Map<String, String> ALIASES =
      Map.of(
          "beta.kubernetes.io/arch", ARCH,
          "beta.kubernetes.io/os", OS,
          "beta.kubernetes.io/instance-type", NodePool.INSTANCE_TYPE,
          "failure-domain.beta.kubernetes.io/zone", Labels.ZONE,
          "failure-domain.beta.kubernetes.io/region", REGION,
          "topology.gke.io/zone", Labels.ZONE,
          "topology.disk.csi.azure.com/zone", Labels.ZONE,
          "topology.ebs.csi.aws.com/zone", Labels.ZONE);

  private static final Pattern MACHINE =
      Pattern.compile(
          "(karpenter\\.[^/]+|eks\\.amazonaws\\.com)/(instance|sku|capacity-reservation)-.*");

  private static final Pattern ZONE = Pattern.compile("([a-z]+(-[a-z]+)+-?\\d+)-?[a-z]");

  private WellKnown() {}

  static String normalized(String key) {
    return ALIASES.getOrDefault(key, key);
  }

  /** Returns whether a label states a fact of the machine, which no pool is free to choose. */
  static boolean describesMachine(String key) {
    return key.equals(ARCH)
        || key.equals(NodePool.INSTANCE_TYPE)
        || (MACHINE.matcher(key).matches() && !key.equals(TENANCY));
  }

  /** Returns the region of a zone such as {@code us-east-1a} or {@code us-central1-a}. */
  static Optional<String> regionOf(String zone) {
    Matcher parts = ZONE.matcher(zone);
    return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
  }

  /** Returns the zones that an AWS region most likely has. */
  static List<String> usualZones(String region) {
    return List.of(region + "a", region + "b", region + "c");
  }

  /** Returns how a present node is paid for, by Karpenter's label or its cloud's own. */
  static String capacityTypeOf(Labels labels) {
    boolean spot =
        "SPOT".equals(labels.get("eks.amazonaws.com/capacityType"))
            || "true".equals(labels.get("cloud.google.com/gke-spot"))
            || SPOT.equals(labels.get("kubernetes.azure.com/scalesetpriority"));
    return labels.getOrDefault(NodePool.CAPACITY_TYPE, spot ? SPOT : ON_DEMAND);
  }
}
