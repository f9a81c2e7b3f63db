package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.NodeGroup;
import dev.headroom.core.NodePool;
import dev.headroom.core.Requirement;
import dev.headroom.core.Resources;
import dev.headroom.core.Taint;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.Taints;
import dev.headroom.kubernetes.internal.syntax.Value;
import dev.headroom.kubernetes.internal.syntax.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes node groups of one of those in eksctl's ClusterConfig. Its Auto Scaling group keeps its
 * zones level, so each zone becomes a group with an even share of the sizes.
 */
public final class Eksctl {
  private static final String GROUP =
      "{name instanceType instanceTypes instanceSelector spot minSize maxSize desiredCapacity"
          + " instancesDistribution{instanceTypes onDemandPercentageAboveBaseCapacity} labels taints"
          + " availabilityZones maxPodsPerNode volumeSize amiFamily "
          + Kubelet.FIELDS.replace("kubelet?", "kubeletExtraConfig")
          + "}";

  public static final Kind KIND =
      Kind.of(
          "eksctl.io/v1alpha5",
          "ClusterConfig",
          "",
          "metadata{region} availabilityZones vpc{subnets}"
              + (" nodeGroups?" + GROUP + " managedNodeGroups?" + GROUP),
          (config, into) -> {});

  private static final String NAME_LABEL = "alpha.eksctl.io/nodegroup-name";
  private static final String MANAGED_LABEL = "eks.amazonaws.com/nodegroup";
  private static final String DEFAULT_TYPE = "m5.large";
  private static final int DEFAULT_SIZE = 2;
  private static final int DEFAULT_GIBIBYTES = 80;

  private static final NodePool.Disruption UNRESTRICTED =
      new NodePool.Disruption(
          NodePool.ConsolidationPolicy.WHEN_EMPTY_OR_UNDERUTILIZED, Duration.ZERO, List.of());

  private final Value config;
  private final Value group;
  private final boolean managed;

  private Eksctl(Value config, Value group, boolean managed) {
    this.config = config;
    this.group = group;
    this.managed = managed;
  }

  /** Returns the groups of a ClusterConfig. */
  public static List<Eksctl> in(Value config) {
    List<Eksctl> all = config.get("nodeGroups").list(each -> new Eksctl(config, each, false));
    all.addAll(config.get("managedNodeGroups").list(each -> new Eksctl(config, each, true)));
    if (all.isEmpty()) {
      config.warn("has no nodeGroups or managedNodeGroups");
    }
    return all;
  }

  public Value name() {
    return group.get("name").required();
  }

  /**
   * Returns one group for each zone.
   *
   * @param measured whether the catalogue's types were taken from nodes, settings and all
   */
  List<NodeGroup> groups(Catalogue catalogue, boolean measured, List<Node> nodes) {
    String name = name().text();
    LabelSelector members = LabelSelector.of(managed ? MANAGED_LABEL : NAME_LABEL, name);
    List<Node> present = nodes.stream().filter(node -> members.matches(node.labels())).toList();
    List<InstanceType> types = types(catalogue);
    Node template = template(types, measured ? nodeClass().asMeasured() : nodeClass());
    List<String> zones = zones(present.isEmpty() ? nodes : present);
    int least =
        size(
            "minSize",
            size("desiredCapacity", Math.min(DEFAULT_SIZE, size("maxSize", DEFAULT_SIZE))));
    int most = size("maxSize", size("desiredCapacity", least));
    if (most < least) {
      throw group.get("maxSize").error("is below the minimum size of " + least);
    }
    int[] now =
        zones.stream()
            .mapToInt(
                zone -> (int) present.stream().filter(node -> zone.equals(zoneOf(node))).count())
            .toArray();
    int[] maxima = levelled(now, most - present.size());
    int[] minima = levelled(new int[zones.size()], least);
    List<NodeGroup> groups = new ArrayList<>();
    NodePool pool = zones.size() > 1 ? new NodePool(name, Resources.NONE, UNRESTRICTED) : null;
    for (int i = 0; i < zones.size(); i++) {
      String zone = zones.get(i);
      Catalogue.Market market =
          new Catalogue.Market(zone, isSpot() ? WellKnown.SPOT : WellKnown.ON_DEMAND);
      groups.add(
          NodeGroup.builder(pool == null ? name : name + "-" + zone, placed(template, zone))
              .members(pool == null ? members : members.and(Requirement.in(Labels.ZONE, zone)))
              .minSize(pool == null ? least : Math.min(minima[i], maxima[i]))
              .maxSize(pool == null ? most : maxima[i])
              .pricePerHour(dearest(types, catalogue, market))
              .pool(pool)
              .build());
    }
    if (groups.stream().anyMatch(each -> each.pricePerHour() == null)) {
      group.warn("has no price, since the catalogue lacks one for its instance types");
    }
    return groups;
  }

  /** Adds some nodes to zones' sizes, always to the smallest. */
  private static int[] levelled(int[] sizes, int more) {
    int[] result = sizes.clone();
    for (int left = more; left > 0; left--) {
      int smallest =
          IntStream.range(0, result.length)
              .boxed()
              .min(Comparator.comparingInt(i -> result[i]))
              .orElseThrow();
      result[smallest]++;
    }
    return result;
  }

  private int size(String field, int fallback) {
    return group.get(field).integer(fallback, 0, 100_000);
  }

  private List<InstanceType> types(Catalogue catalogue) {
    Value listed =
        managed
            ? group.get("instanceTypes")
            : group.get("instancesDistribution").get("instanceTypes");
    if (listed.size() == 0 && group.has("instanceSelector")) {
      throw group
          .get("instanceSelector")
          .error("is not read; eksctl --dry-run prints the types that it selects");
    }
    Value single =
        group.has("instanceType") ? group.get("instanceType") : Values.text(group, DEFAULT_TYPE);
    List<InstanceType> types = new ArrayList<>();
    for (Value name : listed.size() > 0 ? listed.list() : List.of(single)) {
      InstanceType type = catalogue.type(name.text());
      if (type == null) {
        throw name.error(
            "the instance type " + name.text() + " is not known; give a catalogue that has it");
      }
      types.add(type);
    }
    return types;
  }

  /** Of several types the cloud chooses, so a node is sure only of what they all have. */
  private Node template(List<InstanceType> types, NodeClass nodeClass) {
    Resources allocatable = nodeClass.allocatable(types.get(0));
    Labels common = types.get(0).labels();
    for (InstanceType type : types) {
      allocatable = allocatable.minus(allocatable.minus(nodeClass.allocatable(type)));
      Labels before = common;
      common = before.only(key -> Objects.equals(before.get(key), type.labels().get(key)));
    }
    // Only Karpenter gives nodes its own labels.
    Labels labels =
        common
            .only(key -> !key.startsWith(WellKnown.AWS))
            .withAll(nodeClass.labels())
            .withAll(group.get("labels").labels())
            .with(NAME_LABEL, name().text())
            .with("alpha.eksctl.io/cluster-name", config.name())
            .withAll(
                managed
                    ? Labels.of(
                        MANAGED_LABEL,
                        name().text(),
                        "eks.amazonaws.com/capacityType",
                        isSpot() ? "SPOT" : "ON_DEMAND")
                    : Labels.of("node-lifecycle", isSpot() ? WellKnown.SPOT : WellKnown.ON_DEMAND));
    return Node.builder(name().text())
        .labels(labels)
        .allocatable(allocatable)
        .taints(taints())
        .build();
  }

  private static Node placed(Node template, String zone) {
    Node.Builder node = template.toBuilder();
    WellKnown.regionOf(zone).ifPresent(region -> node.label(WellKnown.REGION, region));
    return zone.isEmpty()
        ? template
        : node.label(Labels.ZONE, zone).label(WellKnown.EBS_ZONE, zone).build();
  }

  private NodeClass nodeClass() {
    Value extra = group.get("kubeletExtraConfig");
    Value pods = group.get("maxPodsPerNode");
    Kubelet kubelet =
        Kubelet.decode(pods.isPresent() ? Values.with(extra, pods, "maxPods") : extra);
    long disk = (long) group.get("volumeSize").integer(DEFAULT_GIBIBYTES, 1, 1 << 16) << 30;
    String family =
        group
            .get("amiFamily")
            .text("AmazonLinux2023")
            .toLowerCase(Locale.ROOT)
            .replaceFirst("server(\\d+).*", "$1");
    return new NodeClass("", family, kubelet, disk, false, Map.of());
  }

  private boolean isSpot() {
    Value share = group.get("instancesDistribution").get("onDemandPercentageAboveBaseCapacity");
    return group.get("spot").bool() || share.integer(100, 0, 100) == 0;
  }

  /** An older form maps each key to {@code value:Effect}. */
  private List<Taint> taints() {
    Value written = group.get("taints");
    if (!written.isMapping()) {
      return written.list(Taints::taint);
    }
    List<Taint> taints = new ArrayList<>();
    for (Value each : written.fields()) {
      int colon = each.text().lastIndexOf(':');
      Map<String, Value> fields =
          Map.of(
              "key", Values.text(each, each.key()),
              "value", Values.text(each, each.text().substring(0, Math.max(0, colon))),
              "effect", Values.text(each, each.text().substring(colon + 1)));
      taints.add(Taints.taint(Values.mapping(each, fields)));
    }
    return taints;
  }

  private List<String> zones(List<Node> nodes) {
    List<String> ofSubnets =
        config.get("vpc").get("subnets").fields().stream()
            .flatMap(subnets -> subnets.fields().stream())
            .map(subnet -> subnet.get("az").text(subnet.key()))
            .filter(zone -> WellKnown.regionOf(zone).isPresent())
            .toList();
    List<String> ofNodes =
        nodes.stream().map(Eksctl::zoneOf).filter(zone -> !zone.isEmpty()).sorted().toList();
    for (List<String> zones :
        List.of(
            group.get("availabilityZones").texts(),
            config.get("availabilityZones").texts(),
            ofSubnets,
            ofNodes)) {
      if (!zones.isEmpty()) {
        return zones.stream().distinct().toList();
      }
    }
    String region = config.get("metadata").get("region").text();
    if (region.isEmpty() || !nodes.isEmpty()) {
      return List.of(Catalogue.ANY_ZONE);
    }
    config.warn("names no zones, so they are taken to be " + region + "a, b and c");
    return WellKnown.usualZones(region);
  }

  private static String zoneOf(Node node) {
    return node.labels().getOrDefault(Labels.ZONE, "");
  }

  private static @Nullable Double dearest(
      List<InstanceType> types, Catalogue catalogue, Catalogue.Market market) {
    double most = 0;
    for (InstanceType type : types) {
      Double price = catalogue.price(type.name(), market);
      if (price == null) {
        return null;
      }
      most = Math.max(most, price);
    }
    return most;
  }
}
