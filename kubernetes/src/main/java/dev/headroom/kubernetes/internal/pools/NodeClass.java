package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.ClusterObject;
import dev.headroom.core.Labels;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What an EC2NodeClass says of its nodes' size and place. Mirrors {@code NewInstanceType} in the
 * AWS provider.
 *
 * @param family the family of its machine images, in lower case
 * @param diskBytes the size of the volume that holds pods' data; 0 for the default
 * @param localDisks whether the instance store holds pods' data instead, where there is one
 * @param zoneIds the zones of its subnets, each with its ID; empty if they are not known
 */
public record NodeClass(
    String name,
    String family,
    Kubelet kubelet,
    long diskBytes,
    boolean localDisks,
    Map<String, String> zoneIds)
    implements ClusterObject {
  public static final Kind KIND =
      Kind.of(
          WellKnown.AWS + "/v1",
          "EC2NodeClass",
          "ec2nodeclasses",
          "status{subnets{zone zoneID}} spec{amiFamily amiSelectorTerms{alias} instanceStorePolicy"
              + (" blockDeviceMappings{deviceName rootVolume ebs{volumeSize}} " + Kubelet.FIELDS)
              + "}",
          (object, into) -> into.add(decode(object)));

  static final NodeClass DEFAULT = new NodeClass("", "", Kubelet.DEFAULT, 0, false, Map.of());

  static final long DEFAULT_DISK = 20L << 30;
  private static final long WINDOWS_DISK = 50L << 30;
  private static final int WINDOWS_PODS = 110;
  private static final Map<String, String> WINDOWS_BUILDS =
      Map.of("windows2019", "10.0.17763", "windows2022", "10.0.20348", "windows2025", "10.0.26100");

  public static NodeClass decode(Value object) {
    Value spec = object.get("spec");
    String alias =
        spec.get("amiSelectorTerms").list().stream()
            .map(term -> term.get("alias").text().replaceFirst("@.*", ""))
            .findFirst()
            .orElse("");
    String family = spec.get("amiFamily").text(alias).toLowerCase(Locale.ROOT);
    Map<String, String> zoneIds = new TreeMap<>();
    for (Value subnet : object.get("status").get("subnets").list()) {
      zoneIds.put(subnet.get("zone").required().text(), subnet.get("zoneID").text());
    }
    return new NodeClass(
        object.name(),
        family,
        Kubelet.decode(spec.get("kubelet")),
        diskBytes(spec.get("blockDeviceMappings").list(), family),
        spec.get("instanceStorePolicy").text().equals("RAID0"),
        zoneIds);
  }

  private static long diskBytes(List<Value> devices, String family) {
    String usual =
        family.startsWith("windows")
            ? "/dev/sda1"
            : family.equals("bottlerocket") ? "/dev/xvdb" : "/dev/xvda";
    Stream<Value> data =
        family.equals("custom")
            ? devices.stream().skip(Math.max(0, devices.size() - 1))
            : devices.stream().filter(device -> device.get("deviceName").text().equals(usual));
    return Stream.concat(devices.stream().filter(device -> device.get("rootVolume").bool()), data)
        .map(device -> device.get("ebs").get("volumeSize"))
        .filter(Value::isPresent)
        .mapToLong(size -> size.quantity().value())
        .findFirst()
        .orElse(0);
  }

  NodeClass with(Kubelet own) {
    return new NodeClass(name, family, own, diskBytes, localDisks, zoneIds);
  }

  /** Returns this class for types that were measured on nodes, which have their settings. */
  NodeClass asMeasured() {
    return new NodeClass(name, family, Kubelet.DEFAULT, 0, false, zoneIds);
  }

  boolean isWindows() {
    return family.startsWith("windows");
  }

  /** Returns the labels that the machine image gives a node; none if the image is not known. */
  Labels labels() {
    Labels os = Labels.of(WellKnown.OS, isWindows() ? "windows" : "linux");
    String build = WINDOWS_BUILDS.get(family);
    return family.isEmpty()
        ? Labels.NONE
        : build == null ? os : os.with(WellKnown.WINDOWS_BUILD, build);
  }

  /**
   * Returns what a type has allocatable with these settings. A catalogue gives that for the default
   * ones, so only the difference between the two is taken off.
   */
  Resources allocatable(InstanceType type) {
    if (kubelet.equals(Kubelet.DEFAULT) && diskBytes == 0 && !localDisks && !isWindows()) {
      return type.allocatable();
    }
    Resources stated = type.allocatable();
    long usualPods = stated.get(Resources.PODS);
    long pods = kubelet.maxPods() > 0 ? kubelet.maxPods() : isWindows() ? WINDOWS_PODS : usualPods;
    if (kubelet.podsPerCore() > 0 && !family.equals("bottlerocket")) {
      pods = Math.min(pods, kubelet.podsPerCore() * type.cpus());
    }
    Resources machine = stated.with(Resources.CPU, type.cpus() * 1000);
    Resources usual = Kubelet.DEFAULT.overhead(machine);
    Resources capacity = stated.plus(usual.only(name -> !name.equals(Resources.EPHEMERAL_STORAGE)));
    long disk = disk(type);
    if (disk > 0) {
      capacity = capacity.with(Resources.EPHEMERAL_STORAGE, disk);
    }
    // Amazon Linux reserves memory for as many pods as the network allows, whatever maxPods is.
    boolean reservesByPods = isWindows() || family.equals("bottlerocket");
    Resources overhead =
        kubelet.overhead(
            capacity
                .with(Resources.CPU, machine.get(Resources.CPU))
                .with(Resources.PODS, reservesByPods ? pods : usualPods));
    return capacity.minus(overhead).with(Resources.PODS, pods);
  }

  private long disk(InstanceType type) {
    String local = type.labels().getOrDefault(WellKnown.EC2 + "local-nvme", "");
    if (localDisks && local.matches("\\d{1,9}")) {
      return Long.parseLong(local) * 1_000_000_000;
    }
    if (diskBytes > 0 || isWindows()) {
      return diskBytes > 0 ? diskBytes : WINDOWS_DISK;
    }
    // By default 1Gi is reserved, and a tenth is the eviction threshold.
    long stated = type.allocatable().get(Resources.EPHEMERAL_STORAGE);
    return stated == 0 ? 0 : (stated + (1L << 30)) / 9 * 10;
  }
}
