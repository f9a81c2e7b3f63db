package dev.headroom.kubernetes.internal.pools;

import dev.headroom.core.Labels;
import dev.headroom.core.NodePool;
import dev.headroom.core.Resources;
import dev.headroom.kubernetes.internal.syntax.Fields;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Decodes EC2's description of an instance type. Mirrors {@code computeRequirements} and {@code
 * computeCapacity} in Karpenter's AWS provider, for Amazon Linux with the default settings.
 */
final class Ec2Types {
  static final Fields FIELDS =
      Fields.of(
          "InstanceType SupportedUsageClasses Hypervisor VCpuInfo{DefaultVCpus} MemoryInfo"
              + " ProcessorInfo GpuInfo NeuronInfo InferenceAcceleratorInfo NitroEnclavesSupport"
              + " InstanceStorageInfo{TotalSizeInGB NvmeSupport} EbsInfo NetworkInfo");

  private static final Pattern NAME = Pattern.compile("([a-z]+)(?:-\\d+tb)?(\\d+).*\\..*");
  private static final Map<String, String> ARCHITECTURES =
      Map.of("x86_64", "amd64", "arm64", "arm64");
  private static final Map<String, String> GPUS =
      Map.of("NVIDIA", "nvidia.com/gpu", "AMD", "amd.com/gpu", "Habana", "habana.ai/gaudi");

  /** Graviton machines set this much memory aside for devices. */
  private static final int ARM_RESERVED_MIB = 64;

  private Ec2Types() {}

  /** Returns nothing for a machine that Kubernetes does not run on, such as a Mac. */
  static Optional<InstanceType> decode(Value type) {
    String name = type.get("InstanceType").required().text();
    return type.get("ProcessorInfo").get("SupportedArchitectures").required().texts().stream()
        .map(ARCHITECTURES::get)
        .filter(Objects::nonNull)
        .findFirst()
        .map(
            arch -> {
              Resources capacity = capacity(type, arch);
              return new InstanceType(
                  name,
                  labels(type, name).with(WellKnown.ARCH, arch),
                  capacity.minus(Kubelet.DEFAULT.overhead(capacity)));
            });
  }

  private static Resources capacity(Value type, String arch) {
    long mebibytes =
        count(type.get("MemoryInfo").get("SizeInMiB").required())
            - (arch.equals("arm64") ? ARM_RESERVED_MIB : 0);
    mebibytes -= (long) Math.ceil((mebibytes << 20) * NodePool.MEMORY_OVERHEAD / (1 << 20));
    Resources capacity =
        Resources.NONE
            .with(Resources.CPU, count(type.get("VCpuInfo").get("DefaultVCpus").required()) * 1000)
            .with(Resources.MEMORY, mebibytes << 20)
            .with(Resources.EPHEMERAL_STORAGE, NodeClass.DEFAULT_DISK)
            .with(Resources.PODS, pods(type.get("NetworkInfo").required()));
    for (Value gpu : type.get("GpuInfo").get("Gpus").list()) {
      String resource = GPUS.get(gpu.get("Manufacturer").text());
      capacity = resource == null ? capacity : plus(capacity, resource, count(gpu.get("Count")));
    }
    for (Value device : type.get("NeuronInfo").get("NeuronDevices").list()) {
      long devices = count(device.get("Count"));
      long cores = devices * count(device.get("CoreInfo").get("Count"));
      capacity = plus(capacity, "aws.amazon.com/neuron", devices);
      capacity = plus(capacity, "aws.amazon.com/neuroncore", cores);
    }
    Value fabric = type.get("NetworkInfo").get("EfaInfo").get("MaximumEfaInterfaces");
    return plus(capacity, "vpc.amazonaws.com/efa", count(fabric));
  }

  private static Resources plus(Resources resources, String name, long amount) {
    return amount == 0 ? resources : resources.with(name, resources.get(name) + amount);
  }

  /** Each pod takes an address, but for two on the host's network and one for each interface. */
  private static long pods(Value network) {
    List<Value> cards = network.get("NetworkCards").list();
    int index = network.get("DefaultNetworkCardIndex").integer(0, 0, Math.max(0, cards.size() - 1));
    Value card = cards.isEmpty() ? network : cards.get(index);
    return count(card.get("MaximumNetworkInterfaces").required())
            * (count(network.get("Ipv4AddressesPerInterface").required()) - 1)
        + 2;
  }

  private static Labels labels(Value type, String name) {
    Map<String, String> facts = new HashMap<>();
    Matcher parts = NAME.matcher(name);
    if (parts.matches()) {
      facts.put("category", parts.group(1));
      facts.put("generation", parts.group(2));
    }
    facts.put("family", name.replaceFirst("\\..*", ""));
    facts.put("size", name.replaceFirst(".*\\.", ""));
    facts.put("capability-flex", String.valueOf(name.contains("-flex")));
    facts.put("cpu", type.get("VCpuInfo").get("DefaultVCpus").text());
    facts.put("memory", type.get("MemoryInfo").get("SizeInMiB").text());
    facts.put("hypervisor", type.get("Hypervisor").text());
    facts.put("cpu-manufacturer", word(type.get("ProcessorInfo").get("Manufacturer")));
    Double gigahertz = type.get("ProcessorInfo").get("SustainedClockSpeedInGhz").decimal();
    facts.put(
        "cpu-sustained-clock-speed-mhz",
        String.valueOf(gigahertz == null ? 0 : Math.round(gigahertz * 1000)));
    facts.put(
        "encryption-in-transit-supported",
        String.valueOf(type.get("NetworkInfo").get("EncryptionInTransitSupported").bool()));
    facts.put(
        "nitro-enclaves-supported",
        String.valueOf(type.get("NitroEnclavesSupport").text().equals("supported")));
    addDisksAndNetwork(type, facts);
    addDevices(type, facts);
    Map<String, String> labels = new HashMap<>();
    facts.values().removeIf(String::isEmpty);
    facts.forEach((key, value) -> labels.put(type.intern(WellKnown.EC2 + key), value));
    return Labels.copyOf(labels);
  }

  private static void addDisksAndNetwork(Value type, Map<String, String> facts) {
    Value store = type.get("InstanceStorageInfo");
    if (!store.get("NvmeSupport").text().equals("unsupported")) {
      facts.put("local-nvme", store.get("TotalSizeInGB").text());
    }
    Value ebs = type.get("EbsInfo");
    if (ebs.get("EbsOptimizedSupport").text().equals("default")) {
      facts.put("ebs-bandwidth", ebs.get("EbsOptimizedInfo").get("MaximumBandwidthInMbps").text());
    }
    // The provider has a table of its own for this, made from the same baselines.
    type.get("NetworkInfo").get("NetworkCards").list().stream()
        .map(card -> card.get("BaselineBandwidthInGbps").decimal())
        .filter(Objects::nonNull)
        .reduce(Double::sum)
        .ifPresent(sum -> facts.put("network-bandwidth", String.valueOf(Math.round(sum * 1000))));
  }

  private static void addDevices(Value type, Map<String, String> facts) {
    List<Value> gpus = type.get("GpuInfo").get("Gpus").list();
    if (gpus.size() == 1) {
      addDevice("gpu-", gpus.get(0), facts);
      facts.put("gpu-memory", gpus.get(0).get("MemoryInfo").get("SizeInMiB").text());
    }
    List<Value> accelerators =
        type.has("NeuronInfo")
            ? type.get("NeuronInfo").get("NeuronDevices").list()
            : type.get("InferenceAcceleratorInfo").get("Accelerators").list();
    if (accelerators.size() == 1) {
      addDevice("accelerator-", accelerators.get(0), facts);
    }
  }

  private static void addDevice(String prefix, Value device, Map<String, String> facts) {
    facts.put(prefix + "name", word(device.get("Name")));
    facts.put(prefix + "count", device.get("Count").text());
    facts.put(
        prefix + "manufacturer",
        device.has("Manufacturer") ? word(device.get("Manufacturer")) : "aws");
  }

  private static String word(Value text) {
    return text.text().toLowerCase(Locale.ROOT).replace(' ', '-');
  }

  private static long count(Value count) {
    return count.integer(0, 0, Integer.MAX_VALUE);
  }
}
