package dev.headroom.devices.internal.selectors;

import com.google.common.collect.ForwardingMap;
import dev.headroom.core.Device;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A device as selectors see it. */
final class DeviceVariable {
  /** An unknown domain reads as an empty one. */
  private static final class Domains extends ForwardingMap<String, Map<String, Object>> {
    private final Map<String, Map<String, Object>> known = new LinkedHashMap<>();

    void add(String driver, String name, Object value) {
      int slash = name.indexOf('/');
      known
          .computeIfAbsent(
              slash < 0 ? driver : name.substring(0, slash), unused -> new LinkedHashMap<>())
          .put(name.substring(slash + 1), value);
    }

    @Override
    protected Map<String, Map<String, Object>> delegate() {
      return known;
    }

    @Override
    public Map<String, Object> get(@Nullable Object domain) {
      return known.getOrDefault(domain, Map.of());
    }
  }

  private DeviceVariable() {}

  /** Throws an {@link IllegalArgumentException} if a version is none. */
  static Map<String, Object> of(String driver, Device device) {
    Domains attributes = new Domains();
    new TreeMap<>(device.attributes())
        .forEach(
            (name, value) ->
                attributes.add(
                    driver,
                    name,
                    value instanceof Device.Version version
                        ? Semver.parse(version.text())
                        : value));
    Domains capacity = new Domains();
    new TreeMap<>(device.capacity())
        .forEach(
            (name, each) -> capacity.add(driver, name, new KubernetesLibrary.Amount(each.value())));
    return Map.of(
        "driver",
        driver,
        "attributes",
        attributes,
        "capacity",
        capacity,
        "allowMultipleAllocations",
        device.shareable());
  }
}
