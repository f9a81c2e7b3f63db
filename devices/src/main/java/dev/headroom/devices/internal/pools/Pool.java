package dev.headroom.devices.internal.pools;

import dev.headroom.core.Device;
import dev.headroom.core.ResourceSlice;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The newest slices of one driver's pool, with its devices numbered. Immutable. */
public final class Pool {
  /** The number of a pool that comes with a node, and that the catalog does not list. */
  static final int CARRIED = -1;

  /** The order in which the scheduler tries pools. */
  static final Comparator<Pool> ORDER =
      Comparator.comparing((Pool pool) -> pool.awaitsBinding)
          .thenComparing(Pool::driver)
          .thenComparing(Pool::name);

  /** Stands for the node that carries a pool, whatever its name. */
  private static final ResourceSlice.Reach OWN_NODE = new ResourceSlice.Reach("<own>", null);

  final int number;
  private final String driver;
  private final String name;
  private final List<Device> devices = new ArrayList<>();
  private final List<Span> spans = new ArrayList<>();
  private final Map<String, Integer> byName = new HashMap<>();
  private final Map<String, Map<String, BigDecimal>> counters = new HashMap<>();
  private final boolean sharing;
  private final boolean plain;
  private final boolean awaitsBinding;
  private final boolean complete;
  private final boolean valid;
  private final boolean oneNode;

  /** Takes the slices of one generation, in the order of their names. */
  Pool(int number, List<ResourceSlice> slices, Gates gates) {
    this.number = number;
    this.driver = slices.get(0).driver();
    // No real pool's name has a bracket, so a copy is never taken for its original.
    this.name = (number == CARRIED ? "<new>" : "") + slices.get(0).pool();
    this.sharing = gates.shares();
    int counterSets = 0;
    for (ResourceSlice slice : slices) {
      add(slice);
      counters.putAll(slice.counters());
      counterSets += slice.counters().size();
    }
    this.plain = devices.stream().allMatch(this::isPlain);
    this.awaitsBinding = devices.stream().anyMatch(Device::awaitsBinding);
    long reaches = spans.stream().map(Span::reach).distinct().count();
    this.oneNode = reaches == 1 && !spans.get(0).reach().nodeName().isEmpty();
    // Until 1.35, only the slices that a node reaches are counted.
    this.complete =
        number == CARRIED
            || (slices.size() == slices.get(0).sliceCount()
                && (gates.skipsFaultyPools()
                    || slices.stream().map(ResourceSlice::reach).distinct().count() == 1));
    this.valid =
        byName.size() == devices.size()
            && counterSets == counters.size()
            && (!gates.partitions() || devices.stream().allMatch(this::hasCountersFor));
  }

  private void add(ResourceSlice slice) {
    ResourceSlice.Reach common = number == CARRIED ? OWN_NODE : slice.reach();
    int first = devices.size();
    for (Device device : slice.devices()) {
      if (common == null && device.reach() != null) {
        spans.add(new Span(this, devices.size(), devices.size() + 1, device.reach()));
      }
      byName.put(device.name(), devices.size());
      devices.add(device);
    }
    if (common != null && (devices.size() > first || slice.counters().isEmpty())) {
      spans.add(new Span(this, first, devices.size(), common));
    }
  }

  private boolean hasCountersFor(Device device) {
    return device.consumes().entrySet().stream()
        .allMatch(
            set ->
                counters.containsKey(set.getKey())
                    && counters.get(set.getKey()).keySet().containsAll(set.getValue().keySet()));
  }

  public String driver() {
    return driver;
  }

  public String name() {
    return name;
  }

  public Device device(int index) {
    return devices.get(index);
  }

  int size() {
    return devices.size();
  }

  /** Returns a device's number, or -1. */
  int indexOf(String device) {
    return byName.getOrDefault(device, -1);
  }

  List<Span> spans() {
    return spans;
  }

  Map<String, Map<String, BigDecimal>> counters() {
    return counters;
  }

  /** Returns whether no other node reaches it, given one that has it in use. */
  boolean belongsTo(String node) {
    return number == CARRIED || (oneNode && spans.get(0).reach().nodeName().equals(node));
  }

  boolean sharesCountersAcrossNodes() {
    return !counters.isEmpty() && !oneNode;
  }

  public boolean isShareable(Device device) {
    return sharing && device.shareable();
  }

  /** Returns whether a device is taken whole, and takes nothing from the others. */
  public boolean isPlain(Device device) {
    return !isShareable(device) && device.consumes().isEmpty();
  }

  /** Returns whether all its devices are. */
  public boolean isPlain() {
    return plain;
  }

  public boolean isComplete() {
    return complete;
  }

  /** Returns false if it repeats a name, or a device consumes a counter that it lacks. */
  public boolean isValid() {
    return valid;
  }

  /** Returns a device's attribute by its name with a domain, or null. */
  public @Nullable Object attribute(int index, String qualified) {
    Map<String, Object> all = devices.get(index).attributes();
    Object value = all.get(qualified);
    return value == null
            && qualified.indexOf('/') == driver.length()
            && qualified.startsWith(driver)
        ? all.get(qualified.substring(driver.length() + 1))
        : value;
  }
}
