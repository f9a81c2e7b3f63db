package dev.headroom.kubernetes.internal.decode.devices;

import dev.headroom.core.Device;
import dev.headroom.core.DeviceClass;
import dev.headroom.core.DeviceTaintRule;
import dev.headroom.core.ResourceSlice;
import dev.headroom.kubernetes.internal.decode.Decoded;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.SelectorDecoder;
import dev.headroom.kubernetes.internal.decode.Taints;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decodes ResourceSlices, DeviceClasses and DeviceTaintRules, of {@code v1} and its betas. */
public final class Slices {
  static final String VERSION = "resource.k8s.io/v1";
  static final String SELECTORS = "selectors!{cel!{expression}}";

  private static final String REACH = "nodeName allNodes nodeSelector" + SelectorDecoder.NODES;
  private static final String DEVICE =
      "attributes capacity consumesCounters!{counterSet counters} allowMultipleAllocations bindsToNode"
          + " bindingConditions nodeAllocatableResourceMappings"
          + (" " + Taints.TAINTS + " " + REACH);

  /** What a slice has, wherever it is. */
  public static final String CONTENT =
      "driver sharedCounters!{name counters} devices?{name " + DEVICE + " basic?{" + DEVICE + "}}";

  public static final Kind SLICE =
      Kind.of(
          VERSION,
          "ResourceSlice",
          "resourceslices",
          "spec?{pool!{name generation resourceSliceCount} perDeviceNodeSelection "
              + REACH
              + " "
              + CONTENT
              + "}",
          (slice, into) -> into.add(slice(slice)));

  public static final Kind CLASS =
      Kind.of(
          VERSION,
          "DeviceClass",
          "deviceclasses",
          "metadata{creationTimestamp} spec?{extendedResourceName " + SELECTORS + "}",
          (object, into) ->
              into.add(
                  new DeviceClass(
                      object.name(),
                      selectors(object.get("spec")),
                      object.get("spec").get("extendedResourceName").text(),
                      object.get("metadata").get("creationTimestamp").instant())));

  public static final Kind TAINT_RULE =
      Kind.of(
          VERSION,
          "DeviceTaintRule",
          "devicetaintrules",
          "spec?{deviceSelector?{driver pool device} taint?{key value effect}}",
          Slices::addRule);

  /** The API server's limits. */
  private static final int MAX_DEVICES = 128;

  private static final int MAX_SELECTORS = 32;
  private static final int MAX_EXPRESSION = 10 * 1024;
  private static final int MAX_ATTRIBUTES = 32;

  private Slices() {}

  public static ResourceSlice slice(Value slice) {
    Value spec = slice.get("spec");
    Value pool = spec.get("pool");
    boolean perDevice = spec.get("perDeviceNodeSelection").bool();
    Map<String, Map<String, BigDecimal>> counters = counters(spec.get("sharedCounters"), "name");
    return new ResourceSlice(
        slice.name(),
        spec.get("driver").required().sharedText(),
        pool.get("name").required().text(),
        pool.get("generation").longInteger(0),
        pool.get("resourceSliceCount").longInteger(1),
        perDevice || (!counters.isEmpty() && !hasReach(spec)) ? null : reach(spec),
        devices(spec, perDevice),
        counters);
  }

  /** Decodes a slice of a node that is yet to be made. A driver's slices are one pool. */
  public static ResourceSlice ofTemplate(Value spec) {
    String driver = spec.get("driver").required().sharedText();
    return new ResourceSlice(
        driver,
        driver,
        driver,
        0,
        1,
        ResourceSlice.Reach.ALL,
        devices(spec, false),
        counters(spec.get("sharedCounters"), "name"));
  }

  private static boolean hasReach(Value holder) {
    return !holder.get("nodeName").text().isEmpty()
        || holder.has("nodeSelector")
        || holder.get("allNodes").bool();
  }

  private static ResourceSlice.Reach reach(Value holder) {
    if (!hasReach(holder)) {
      throw holder.error("needs one of nodeName, nodeSelector and allNodes");
    }
    return new ResourceSlice.Reach(
        holder.get("nodeName").sharedText(), SelectorDecoder.nodes(holder.get("nodeSelector")));
  }

  private static List<Device> devices(Value spec, boolean perDevice) {
    return atMost(MAX_DEVICES, spec.get("devices")).list(each -> device(each, perDevice));
  }

  private static Device device(Value named, boolean perDevice) {
    Value device = named.has("basic") ? named.get("basic") : named;
    Map<String, Object> attributes = new HashMap<>();
    for (Value attribute : atMost(MAX_ATTRIBUTES, device.get("attributes")).fields()) {
      Object value = attribute(attribute);
      if (value != null) {
        attributes.put(attribute.intern(attribute.key()), value);
      }
    }
    Map<String, Device.Capacity> capacity = new HashMap<>();
    for (Value each : atMost(MAX_ATTRIBUTES, device.get("capacity")).fields()) {
      capacity.put(each.intern(each.key()), each.intern(capacity(each)));
    }
    if (device.has("nodeAllocatableResourceMappings")) {
      device
          .get("nodeAllocatableResourceMappings")
          .unsimulated("devices that take a node's CPU or memory are not simulated");
    }
    return named.intern(
        new Device(
            named.get("name").required().sharedText(),
            attributes,
            capacity,
            device.get("taints").list().stream().filter(Slices::repels).map(Taints::taint).toList(),
            counters(device.get("consumesCounters"), "counterSet"),
            device.get("allowMultipleAllocations").bool(),
            perDevice ? reach(device) : null,
            device.get("bindsToNode").bool(),
            !device.get("bindingConditions").list().isEmpty()));
  }

  private static @Nullable Object attribute(Value attribute) {
    if (attribute.has("string")) {
      return attribute.get("string").sharedText();
    } else if (attribute.has("int")) {
      return attribute.get("int").longInteger(0);
    } else if (attribute.has("bool")) {
      return attribute.get("bool").bool();
    } else if (attribute.has("version")) {
      return attribute.intern(new Device.Version(attribute.get("version").text()));
    } else if (Stream.of("strings", "ints", "bools", "versions").anyMatch(attribute::has)) {
      attribute.unsimulated("an attribute that is a list is not simulated, and counts as absent");
      return null;
    }
    throw attribute.error("needs one of string, int, bool and version, as in {string: a100}");
  }

  private static Device.Capacity capacity(Value capacity) {
    BigDecimal value = amount(capacity.get("value"));
    Value policy = capacity.get("requestPolicy");
    Value range = policy.get("validRange");
    return new Device.Capacity(
        value,
        policy.has("default") ? amount(policy.get("default")) : value,
        policy.get("validValues").list(Slices::amount).stream().sorted().toList(),
        range.isPresent()
            ? new Device.Range(
                amount(range.get("min")), optional(range.get("max")), optional(range.get("step")))
            : null);
  }

  private static Map<String, Map<String, BigDecimal>> counters(Value sets, String nameField) {
    Map<String, Map<String, BigDecimal>> all = new HashMap<>();
    for (Value set : sets.list()) {
      Map<String, BigDecimal> amounts = new HashMap<>();
      set.get("counters")
          .fields()
          .forEach(
              counter -> amounts.put(counter.intern(counter.key()), amount(counter.get("value"))));
      if (all.put(set.get(nameField).required().sharedText(), set.intern(Map.copyOf(amounts)))
          != null) {
        throw set.get(nameField).error("is given twice");
      }
    }
    return all;
  }

  /** Any other effect only informs. */
  private static boolean repels(Value taint) {
    String effect = taint.get("effect").required().text();
    return effect.equals("NoSchedule") || effect.equals("NoExecute");
  }

  private static void addRule(Value rule, Decoded into) {
    Value selector = rule.get("spec").get("deviceSelector");
    Value taint = rule.get("spec").get("taint");
    if (selector.isPresent() && repels(taint)) {
      into.add(
          new DeviceTaintRule(
              rule.name(),
              selector.get("driver").text(),
              selector.get("pool").text(),
              selector.get("device").text(),
              Taints.taint(taint)));
    }
  }

  static List<String> selectors(Value holder) {
    return atMost(MAX_SELECTORS, holder.get("selectors"))
        .list(
            selector -> {
              Value expression = selector.get("cel").get("expression").required();
              if (expression.text().length() > MAX_EXPRESSION) {
                throw expression.error(
                    "has more than the limit of " + MAX_EXPRESSION + " characters");
              }
              return expression.sharedText();
            });
  }

  static Value atMost(int most, Value items) {
    if (items.size() > most) {
      throw items.error("has " + items.size() + " entries, but the limit is " + most);
    }
    return items;
  }

  static BigDecimal amount(Value quantity) {
    return quantity.quantity().decimal();
  }

  private static @Nullable BigDecimal optional(Value quantity) {
    return quantity.isPresent() ? amount(quantity) : null;
  }
}
